name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  # One binary of @svm/native for each platform, tested where it was built.
  native:
    strategy:
      matrix:
        include:
          # An old glibc, and the C++ library linked in, let the Linux binaries load on most distributions.
          - { os: ubuntu-latest, container: "node:20-bullseye", flags: -static-libstdc++ -static-libgcc }
          - { os: ubuntu-24.04-arm, container: "node:20-bullseye", flags: -static-libstdc++ -static-libgcc }
          - { os: macos-15 }
          - { os: macos-15-intel }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run pnpm -- install --frozen-lockfile
      - run: node packages/native/scripts/build.mjs ${{ matrix.flags }}
      - run: npm test -- packages/native test/backends.test.ts
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.os }}
          path: packages/native/prebuilds/
          if-no-files-found: error

  # With changesets waiting, this opens a pull request of new versions. Once that is merged, it publishes them.
  release:
    needs: native
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
      # npm signs each package's provenance with this token.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          pattern: native-*
          merge-multiple: true
          path: packages/native/prebuilds
      - run: npm test
      - run: npm run test:slow -- packaging
      - uses: changesets/action@v1
        with:
          version: npm run pnpm -- exec changeset version
          publish: npm run pnpm -- exec changeset publish
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: "true"
