#!/bin/sh
# The executable of each test that lit.bzl makes.
runner=$TEST_SRCDIR/$MLIR_ENDIAN_RUNNER
if [ ! -f "$runner" ]; then
  manifest=${RUNFILES_MANIFEST_FILE:-$TEST_SRCDIR/MANIFEST}
  runner=$(grep -F "$MLIR_ENDIAN_RUNNER " "$manifest" | cut -d' ' -f2-)
fi
exec "${PYTHON:-python3}" -B "$runner" "$@"
