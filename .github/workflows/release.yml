# Makes the files of a release and tries them. A tag also gets a draft release,
# which a maintainer then publishes.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    # The image's Miniconda fetches LLVM and the CUDA Toolkit.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      # The Action and the hook look for a release under the version in CMakeLists.txt.
      - if: github.ref_type == 'tag'
        run: |
          grep -qF "project(launchlint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt ||
            { echo "::error::CMakeLists.txt does not have the version of the tag $GITHUB_REF_NAME"; exit 1; }
      - run: scripts/release
      - run: scripts/try-release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/
          if-no-files-found: error

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
