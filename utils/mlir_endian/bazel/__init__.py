"""The entry point of tests that Bazel runs."""

from ..bazel_options import take_lit_arguments

__all__ = ["take_lit_arguments"]
