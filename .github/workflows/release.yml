# A tag such as v1.2.3 publishes the packages. Started by hand, this only makes the tarballs.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  prebuild:
    strategy:
      fail-fast: false
      matrix:
        # The Linux images are the oldest on offer, since an addon needs the glibc it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: KhronosGroup/OpenCL-Headers
          ref: v2024.10.24
          path: .tools/opencl-headers
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: pnpm install --frozen-lockfile --ignore-scripts
      - name: Build the addon
        run: node packages/opencl/scripts/build-addon.js --prebuild
        env:
          OPENCL_HEADERS: ${{ github.workspace }}/.tools/opencl-headers
          MACOSX_DEPLOYMENT_TARGET: '11.0'
      - name: Check that it loads
        working-directory: packages/opencl/prebuilds
        run: node --eval "require('./' + process.platform + '-' + process.arch + '/halocline_opencl.node')"
      - uses: actions/upload-artifact@v4
        with:
          name: prebuild-${{ matrix.os }}
          path: packages/opencl/prebuilds
          if-no-files-found: error

  test:
    uses: ./.github/workflows/ci.yml

  pack:
    needs: prebuild
    # Packing builds this platform's addon afresh, so the image is that of its prebuild.
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          pattern: prebuild-*
          merge-multiple: true
          path: packages/opencl/prebuilds
      - run: scripts/pack out/tarballs
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: out/tarballs

  publish:
    if: github.event_name == 'push'
    needs: [test, pack]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: npm
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: tarballs
      - name: Publish the tag's version
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for tarball in ./*-"${GITHUB_REF_NAME#v}".tgz; do
            npm publish "$tarball" --access public
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
