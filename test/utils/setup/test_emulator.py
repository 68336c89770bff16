"""The emulator that set-up provides, and what reaches a test that runs a JIT."""

import shlex

from mlir_endian.platform import platforms

from ..support import CommandTest

FLOAT_TEST = """
// RUN: mlir-cpu-runner %s --entry-point-result=i32 2>&1 \\
// RUN:   | FileCheck %s --implicit-check-not=relocation
// CHECK: 2401
llvm.mlir.global internal @n(3.0 : f64) : f64
llvm.func @main() -> i32 {
  %a = llvm.mlir.addressof @n : !llvm.ptr
  %n = llvm.load volatile %a : !llvm.ptr -> f64
  %x = llvm.mlir.constant(800.5 : f64) : f64
  %y = llvm.fmul %x, %n : f64
  %r = llvm.fptosi %y : f64 to i32
  llvm.return %r : i32
}
"""


class EmulatorTest(CommandTest):
    def test_a_float_constant_runs_with_no_noise(self):
        self.write("suite/float.mlir", FLOAT_TEST)
        result = self.endian("lit", "--platform=s390x", "--compare", "suite", "-v")
        self.assertIn("Passed: 1", result.stdout)

    def test_doctor_finds_both_faults(self):
        # This does what qemu 7.2 does, which not every machine can install.
        qemu = shlex.join(platforms.load("s390x").emulator)
        script = f"""#!/bin/sh
            case $* in *entry-point-result=i32) ;; *) exec {qemu} "$@" ;; esac
            source=$(cat)
            case $source in
            *800.5*) kill -KILL $$ ;;
            *intr.floor*) echo -7 ;;
            *) echo "$source" | {qemu} "$@" ;;
            esac"""
        self.write("qemu", script).chmod(0o755)
        self.write("p.ini", "[platform]\ninherit = s390x\nemulator = $ORIGIN/qemu")
        self.assertRegex(
            self.endian("doctor", "--platform=p.ini", status=1).stdout,
            "problem +emulated-constants: .*\n +to mend: .*newer emulator.*\n"
            " +problem +emulated-rounding: ",
        )

    def test_a_timeout_needs_no_psutil(self):
        self.write("modules/psutil.py", "raise ImportError")
        # The inner command holds the pipe, so lit ends only if that is killed too.
        self.write("suite/endless.mlir", "// RUN: sh -c 'sleep 100000; true' | cat\n")
        result = self.endian(
            *("lit", "suite", "--timeout=1"),
            env={"PYTHONPATH": str(self.folder / "modules")},
            status=1,
        )
        self.assertIn("Timed Out: 1", result.stdout)
