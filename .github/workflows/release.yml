# docs/releasing.md explains this. npm trusts it by its file's name.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  # With changesets waiting, this opens a pull request of new versions. Once that is merged, there is a version to release.
  version:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    outputs:
      tag: ${{ steps.unreleased.outputs.tag }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm run pnpm -- install --frozen-lockfile
      # Version 2 of this action needs Changesets 3, which does not run on Node 20.
      - id: changesets
        uses: changesets/action@v1.9.0
        with:
          version: npm run pnpm -- exec changeset version
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - id: unreleased
        if: steps.changesets.outputs.hasChangesets == 'false'
        run: |
          tag="v$(jq -r .version packages/core/package.json)"
          found="$(git ls-remote --tags origin "$tag")"
          if [ -z "$found" ]; then echo "tag=$tag" >> "$GITHUB_OUTPUT"; fi

  pack:
    needs: version
    if: needs.version.outputs.tag
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: conda create --yes --prefix "$RUNNER_TEMP/zig" --override-channels --channel conda-forge zig=0.15.2
      - run: npm run build
      - run: node packages/native/scripts/build.mjs --zig
        env:
          ZIG: ${{ runner.temp }}/zig/bin/zig
      - run: npm test
      - run: npm run test:slow -- packaging
      - run: npm run pack
      - uses: actions/upload-artifact@v7
        with:
          name: tarballs
          path: dist/*.tgz
          if-no-files-found: error

  # Nothing is compiled here. Each binary must work on its own kind of machine before anything is published.
  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    defaults:
      run:
        shell: bash
        working-directory: app
    steps:
      - uses: actions/checkout@v7
        with:
          path: source
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
          path: app
      - run: |
          echo '{}' > package.json
          npm install ./*.tgz
          cp ../source/packages/native/scripts/try.mjs .
          node try.mjs
      - if: runner.os == 'Linux'
        run: docker run --rm --volume "$PWD:/app" node:20-alpine node /app/try.mjs

  # The only job that npm will trust. It installs nothing, so no dependency's code runs in it.
  publish:
    needs: [version, try]
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v7
      # Trusted publishing needs npm 11.5.1, which Node 24 has.
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: tarballs
          path: dist
      - run: node scripts/publish.mjs dist
      - run: gh release create "$TAG" --target "$GITHUB_SHA" --notes "Each package's CHANGELOG.md lists its changes."
        env:
          TAG: ${{ needs.version.outputs.tag }}
          GH_TOKEN: ${{ github.token }}
