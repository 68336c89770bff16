"""Runs each row of pipelines.tsv with the given tool, and says how it ended."""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def outcome(tool: list[str], pipeline: str, wanted: str) -> str:
    text = (HERE / "input.mlir").read_text()
    for passes in pipeline.split("|"):
        option = f"--pass-pipeline=builtin.module({','.join(passes.split())})"
        run = subprocess.run(
            [*tool, option], input=text, capture_output=True, text=True, check=False
        )
        if run.returncode:
            is_asked = "Patterns.so may take or make" in run.stderr and not run.stdout
            return "stopped" if is_asked else f"failed with {run.stderr}"
        text = run.stdout
    shown = re.search(r't.out = "(.*?)"', text) or re.search(r'"0x.{8}(.*)"', text)
    return "right" if shown and shown[1] == wanted else "wrong"


for row in (HERE / "pipelines.tsv").read_text().splitlines()[1:]:
    pipeline, _, wanted, *_ = row.split("\t")
    print(f"{outcome(sys.argv[1:], pipeline, wanted)}: {pipeline}")
