name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        node: [20, 24]
    # Debian has Chromium, Redis and LIBSVM as ordinary packages.
    container: node:${{ matrix.node }}-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
        env:
          # The repository doesn't hold the public data sets.
          SVM_SHARED: none
