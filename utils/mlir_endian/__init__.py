"""Runs MLIR tools and lit suites on big- and little-endian platforms."""
