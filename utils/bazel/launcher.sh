#!/bin/sh
# The executable of each test that lit.bzl makes.
runner=$TEST_SRCDIR/$MLIR_ENDIAN_RUNNER
if [ ! -f "$runner" ]; then
  while read -r name path; do
    [ "$name" != "$MLIR_ENDIAN_RUNNER" ] || runner=$path
  done <"${RUNFILES_MANIFEST_FILE:-$TEST_SRCDIR/MANIFEST}"
fi
exec "${PYTHON:-python3}" -B "$runner" "$@"
