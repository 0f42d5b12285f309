name: CI

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        node: ['22.19', '24']
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      # The runner's image has git, jq, Python, Chromium and PowerShell.
      - run: scripts/test

  # The scenarios and the install tests need Linux.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/set-up
      - run: pnpm build
      - run: pnpm test --project unit
      - run: node lib/bin.js list

  # Most other unit tests start POSIX programs or name POSIX paths.
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/set-up
      - run: pnpm build
      - run: pnpm typecheck
      - run: pnpm test --project unit packages/hook-protocol packages/invariant
      - run: pnpm test --project unit packages/executor-command --testNamePattern "PowerShell|Windows"
      - run: node lib/bin.js list
