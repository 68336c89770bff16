"""Runs tools under gdb, for `diff`, `run --gdb` and backtraces."""
