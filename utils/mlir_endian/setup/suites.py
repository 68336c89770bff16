"""Runs one of our own suites through `mlir-endian lit`, for doctor and the demo."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..platform import locations


def run(suite: Path, flags: Sequence[str]) -> dict[str, Any]:
    """The entry of each test in lit's JSON report, by the name of its file."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [locations.COMMAND, "lit", *flags, suite, f"--output={report}"]
        said = subprocess.run(
            [sys.executable, *map(str, command)],
            env={**os.environ, "MLIR_ENDIAN_OFFLINE": "1", "LIT_OPTS": ""},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        ).stderr
        if not report.is_file():
            raise UserError(f"the tests in {suite} did not run: {said.strip()}")
        tests = json.loads(report.read_bytes())["tests"]
    return {re.split("/| :: ", test["name"])[-1]: test for test in tests}
