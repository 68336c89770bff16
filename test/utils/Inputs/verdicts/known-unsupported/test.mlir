// WITH: --compare --known known.txt
// WANT: PASS, status 0
// The entry's other test did not run, so the entry is not stale.
// RUN: mlir-opt %s
