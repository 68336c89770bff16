"""Starts a Bazel test. Runfiles link here, and so lead to the rest of mlir-endian."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # A remote worker has a copy instead of a link, and sets PYTHONPATH.
    sys.path.append(str(Path(__file__).resolve().parents[1]))
    from mlir_endian.bazel.runner import main

    sys.exit(main(sys.argv[1:]))
