"""`diff` and `run --gdb` with a newer LLVM, which `utils/run-tests` names."""

import os

from . import test_causes, test_diff, test_reduce, test_source

PLATFORM = os.environ["ENDIAN_TEST_PLATFORM"]


class S390xTest(test_diff.S390xTest):
    platform = PLATFORM


class ProgramsTest(test_causes.ProgramsTest):
    platform, runner = PLATFORM, "mlir-runner"


class SourceTest(test_source.SourceTest):
    platform, bugs = PLATFORM, ("low-half",)


class DebuggerTest(test_source.DebuggerTest):
    platform = PLATFORM


class ReduceTest(test_reduce.ReduceTest):
    platform = PLATFORM
