# Builds a CMake project for s390x and x86-64, and compares its lit tests on the two.
# mlir-endian's docs/guides/pull-requests.md says what to set.

name: Big-endian
on: [push, pull_request]

permissions:
  contents: read

env:
  PLATFORM: s390x
  ENDIAN_REPOSITORY: your-org/mlir-endian
  ENDIAN_REF: your-tag

jobs:
  compare:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - run: apt-get update && apt-get install -y ca-certificates ccache git python3
      - uses: actions/checkout@v7
        with:
          path: project
      - uses: actions/checkout@v7
        with:
          repository: ${{ env.ENDIAN_REPOSITORY }}
          ref: ${{ env.ENDIAN_REF }}
          path: mlir-endian
          # The job's own token can read only this repository and public ones.
          token: ${{ secrets.ENDIAN_TOKEN || github.token }}
          persist-credentials: false
      - uses: actions/cache@v6
        with:
          path: cache
          key: endian-${{ env.PLATFORM }}-${{ github.sha }}
          restore-keys: endian-${{ env.PLATFORM }}-
      - name: Build for both processors
        run: |
          export CCACHE_DIR="$PWD/cache/compiler"
          mlir-endian/utils/mlir-endian setup "native${PLATFORM#s390x}" "$PLATFORM"
          mlir-endian/utils/mlir-endian build --platform "$PLATFORM" -B out project \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
      - name: Get the verdicts
        run: |
          mlir-endian/utils/mlir-endian lit --compare "out/$PLATFORM/test" -v \
            --cache cache/verdicts --timeout=600 --xunit-xml-output=junit.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: junit
          path: junit.xml
