name: Set up
description: Installs Node, the pinned pnpm and the workspace's dependencies
inputs:
  node-version:
    description: The Node release to use
    default: '24'
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false
    - shell: bash
      run: npm install --global "pnpm@$(node -p 'require("./package.json").config.pnpm')"
    - shell: bash
      run: pnpm install --frozen-lockfile
