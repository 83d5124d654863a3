name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # Clippy's lints change with the toolchain, so this is the workspace's rust-version.
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/run
