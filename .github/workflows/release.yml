name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # With changesets waiting, this opens a pull request that raises versions. With none, it publishes what npm lacks.
  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: ./.github/actions/set-up
      - name: Let npm read its token from the environment
        run: |
          registry=$(npm config get registry)
          echo "${registry#*:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
      - uses: changesets/action@v2
        with:
          version-script: pnpm release:version
          publish-script: pnpm release:publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
