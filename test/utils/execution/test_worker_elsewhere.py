"""A warm worker on the processors that start a program in their own way."""

import dataclasses
import subprocess

from mlir_endian.platform import built_in, platforms
from mlir_endian.setup import provision

from ..support import ROOT
from . import test_worker

WARM = ROOT / "tools/warm"


class PowerPCTest(test_worker.WorkerTest):
    name = "ppc64"
    # doctor does not know of the worker that is built here.
    test_a_tool_that_cannot_be_served_runs_cold_and_doctor_says_why = None

    @classmethod
    def load_platform(cls):
        """Our build would need an MLIR for it, and the worker needs none."""
        provision.set_up([cls.name])
        platform = platforms.load(cls.name)
        (cls.built / "lib").mkdir()
        parts = ("Process", "ProcessorTime", "Protocol", "Snapshot", "Worker")
        subprocess.run(
            [
                f"{built_in.WITHOUT_MLIR[cls.name]}-linux-gnu-g++",
                *(WARM / f"{part}.cpp" for part in parts),
                *("-shared", "-fPIC", "-static-libstdc++", "-static-libgcc"),
                f"-Wl,-z,now,-z,initfirst,--version-script={WARM}/Worker.exports",
                f"-o{cls.built}/lib/EndianWarm.so",
            ],
            check=True,
        )
        return dataclasses.replace(platform, endian_prefix=cls.built)


class SPARCTest(PowerPCTest):
    name = "sparc64"
