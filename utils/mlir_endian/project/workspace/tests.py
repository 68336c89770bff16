"""Works out how Bazel would run each test of a workspace."""

from __future__ import annotations

import ast
import collections
import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...bazel.runfiles import read_manifest
from ...bazel.targets import Listing, TestTarget
from ...platform import programs
from .client import Bazel, Report
from .outputs import Outputs
from .toolchain import literal

#: A script that does nothing but start lit, as Python prints it without comments.
_STARTS_LIT = re.compile(
    r"(('{3}|\"{3}).*?\2\n)?((import (lit\S*|sys)|from lit\S* import main)\n)+"
    r"(if __name__ == '__main__':\n +)?(sys\.exit\()?(lit\.)?(main\.)?main\(\)\)?",
    re.S,
)


def _arguments(bazel: Bazel, labels: Sequence[str]) -> dict[str, list[str]]:
    """Each test's command, without --test_arg. Only Bazel can expand a test's args."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as query:
        query.write(f"mnemonic(TestRunner, set({' '.join(map(literal, labels))}))")
        query.flush()
        words = [
            "--output=jsonproto",
            "--noinclude_artifacts",
            f"--query_file={query.name}",
            "--noshow_progress",
        ]
        report = bazel.run("list the commands of the tests", "aquery", *words)
    graph, added = json.loads(report.text), len(report.option("--test_arg"))
    names = {target["id"]: target["label"] for target in graph.get("targets", ())}
    return {
        names[action["targetId"]].lstrip("@"): action["arguments"][: -added or None]
        for action in graph.get("actions", ())
    }


def _starts_lit(file: Path) -> bool:
    try:
        return bool(_STARTS_LIT.fullmatch(ast.unparse(ast.parse(file.read_bytes()))))
    except (SyntaxError, ValueError):
        return False


class TestFinder:
    def __init__(self, bazel: Bazel, built: Report, options: Report) -> None:
        """`options` is a report with the options that `bazel test` would have."""
        self._bazel, self._root, self._options = bazel, built.execution_root, options
        self._starters: dict[str, Path | None] = {}

    @property
    def lit_folder(self) -> Path | None:
        """Has the `lit` package that the workspace's own tests use."""
        folders = (file.resolve().parent for file in self._starters.values() if file)
        return next(
            (f for f in folders if (f / "lit" / "TestRunner.py").exists()), None
        )

    def _is_lit(self, described: Mapping[str, Any]) -> bool:
        if not (main := described["main"]):
            return False
        if main not in self._starters:
            files = read_manifest(self._root / described["manifest"])
            name = (
                main[3:]
                if main.startswith("../")
                else f"{described['workspace']}/{main}"
            )
            file = Path(files.get(name, ""))
            self._starters[main] = (
                file if file.is_file() and _starts_lit(file) else None
            )
        return bool(self._starters[main])

    def _reason_to_leave_out(self, described: Mapping[str, Any]) -> str:
        is_program = programs.processor_of(self._root / described["executable"])
        if not is_program and not self._is_lit(described):
            return f"{described['kind']} targets, which are neither lit nor a program"
        return ""

    def _target(
        self, described: Mapping[str, Any], command: Sequence[str], outputs: Outputs
    ) -> TestTarget:
        own, workspace = described["runfile"], described["workspace"]
        # Bazel's own script comes first, and that of --run_under.
        start = next(n for n, w in enumerate(command) if w.removeprefix("./") == own)
        environment: dict[str, str | None] = {}
        for option in ("--action_env", "--test_env"):
            for each in self._options.option(option):
                name, has_value, value = each.partition("=")
                environment[name] = value if has_value else None
        environment |= described["environment"] | dict.fromkeys(described["inherited"])
        return TestTarget(
            label=re.sub(r"^@+//", "//", described["label"]),
            is_lit=self._is_lit(described),
            runfiles=outputs.take_runfiles(described["manifest"], own),
            workspace=workspace,
            argv=[own, *command[start + 1 :], *self._options.option("--test_arg")],
            environment=environment,
            imports=described["imports"],
        )

    def find(self, tests: Sequence[Mapping[str, Any]], outputs: Outputs) -> Listing:
        """`tests` are as describe.bzl has them. Their runfiles go to `outputs`."""
        reasons = list(map(self._reason_to_leave_out, tests))
        kept = [test for test, reason in zip(tests, reasons) if not reason]
        commands = _arguments(self._bazel, [t["label"] for t in kept]) if kept else {}
        targets = [
            self._target(t, commands[t["label"].lstrip("@")], outputs) for t in kept
        ]
        left_out = collections.Counter(filter(None, reasons))
        return Listing(targets, left_out, sorted(outputs.host_programs))
