# Compares tests that use only upstream's tools on s390x and x86-64, in four shards.
# mlir-endian's docs/guides/pull-requests.md says what to set.

name: Big-endian
on: [push, pull_request]

permissions:
  contents: read

env:
  TESTS: test
  PLATFORM: s390x
  ENDIAN_REPOSITORY: your-org/mlir-endian
  ENDIAN_REF: your-tag
  BUNDLE: bundle.tar.xz

jobs:
  bundle:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - id: cache
        uses: actions/cache@v6
        with:
          path: ${{ env.BUNDLE }}
          key: mlir-endian-${{ env.ENDIAN_REF }}-${{ env.PLATFORM }}
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v7
        with:
          repository: ${{ env.ENDIAN_REPOSITORY }}
          ref: ${{ env.ENDIAN_REF }}
          path: mlir-endian
          # The job's own token can read only this repository and public ones.
          token: ${{ secrets.ENDIAN_TOKEN || github.token }}
          persist-credentials: false
      - name: Install Python
        if: steps.cache.outputs.cache-hit != 'true'
        run: apt-get update && apt-get install -y python3
      - name: Build the bundle
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          mlir-endian/utils/mlir-endian setup "native${PLATFORM#s390x}" "$PLATFORM"
          mlir-endian/utils/mlir-endian bundle --platform "$PLATFORM" -o "$BUNDLE"
      - uses: actions/upload-artifact@v7
        with:
          name: bundle
          path: ${{ env.BUNDLE }}
          compression-level: 0
          retention-days: 1

  test:
    needs: bundle
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: bundle
      - name: Unpack the bundle
        run: |
          mkdir "$RUNNER_TEMP/endian"
          tar -xf "$BUNDLE" -C "$RUNNER_TEMP/endian" --strip-components=1
      - name: Compare s390x with x86-64
        run: |
          "$RUNNER_TEMP/endian/bin/mlir-endian" lit --platform "$PLATFORM" --compare \
            "$TESTS" -v --timeout=600 --num-shards=4 --run-shard="$SHARD" \
            --xunit-xml-output="junit-$SHARD.xml"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: junit-${{ matrix.shard }}
          path: junit-*.xml
