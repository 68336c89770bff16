"""Runs the user's Bazel in their workspace, and reads what it reports."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import UserError

#: Bazel takes these only before its command.
_STARTUP_OPTION = re.compile(
    r"--(bazelrc|output_base|output_user_root|install_base|server_javabase|"
    r"host_jvm_args|digest_function|max_idle_secs|\w+_timeout_secs|io_nice_level|"
    r"(no)?(?P<switch>batch|(home|system|workspace)_rc|ignore_all_rc_files|"
    r"autodetect_server_javabase|block_for_lock))(?P<value>=.*)?",
    re.S,
)

#: Each is turned off, unless the user's own arguments have it.
_REMOTE_SERVICES = ("--bes_backend", "--remote_cache", "--remote_executor")

#: Ends the name of each file that describe.bzl writes.
_DESCRIPTION = ".endian.json"


@dataclasses.dataclass(frozen=True)
class Report:
    """What one command printed, and its build events."""

    text: str
    events: Sequence[Mapping[str, Any]]

    def _each(self, kind: str) -> list[Any]:
        return [event[kind] for event in self.events if kind in event]

    @functools.cached_property
    def execution_root(self) -> Path:
        return Path(self._each("workspaceInfo")[0]["localExecRoot"])

    def option(self, name: str) -> list[str]:
        """Each value that an option was given, in a bazelrc or as an argument."""
        words = (
            word for each in self._each("optionsParsed") for word in each["cmdLine"]
        )
        spelled = (f"{name}=no" if w == f"--no{name[2:]}" else w for w in words)
        found = (re.fullmatch(f"{name}(?:[= ](.*))?", word, re.S) for word in spelled)
        return [match[1] or "" for match in found if match]

    def descriptions(self) -> list[Any]:
        files = (
            f for each in self._each("namedSetOfFiles") for f in each.get("files", ())
        )
        paths = {
            self.execution_root.joinpath(*file["pathPrefix"], file["name"])
            for file in files
            if file["name"].endswith(_DESCRIPTION)
        }
        return [json.loads(os.fsdecode(path.read_bytes())) for path in sorted(paths)]


class BazelError(UserError):
    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


@dataclasses.dataclass(frozen=True)
class Bazel:
    workspace: Path
    startup_options: Sequence[str]
    options: Sequence[str]
    #: Variables for Bazel's client and server, over our own.
    environment: Mapping[str, str]

    @classmethod
    def of(cls, workspace: Path, arguments: Sequence[str]) -> Bazel:
        """With the user's `arguments`. It writes nothing into the workspace."""
        startup, options = [], ["--lockfile_mode=off"]
        words = iter(arguments)
        for word in words:
            if not (match := _STARTUP_OPTION.fullmatch(word)):
                options.append(word)
            elif match["switch"] or match["value"]:
                startup.append(word)
            else:
                startup.append(f"{word}={next(words, '')}")
        given = {word.partition("=")[0] for word in options}
        options += (f"{name}=" for name in _REMOTE_SERVICES if name not in given)
        options.append("--experimental_convenience_symlinks=ignore")
        if not (workspace / "MODULE.bazel").exists():
            options.append("--noenable_bzlmod")  # Bazel 7 would write that file.
        return cls(workspace, startup, options, {})

    def with_options(self, *options: str) -> Bazel:
        return dataclasses.replace(self, options=[*self.options, *options])

    def _call(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        program = shutil.which("bazel") or shutil.which("bazelisk")
        if not program:
            raise UserError(f"{self.workspace} needs Bazel, and PATH has no 'bazel'")
        return subprocess.run(
            [program, *self.startup_options, *words],
            cwd=self.workspace,
            env={**os.environ, **self.environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            check=False,
        )

    def version(self) -> int:
        """The major one."""
        match = re.search(rb"(?m)^Build label: (\d+)", self._call("version").stdout)
        if not match:
            raise UserError("'bazel version' names no release; see above")
        return int(match[1])

    def run(self, purpose: str, command: str, *words: str) -> Report:
        """`purpose` completes "Bazel cannot", for the error."""
        with tempfile.NamedTemporaryFile(encoding="utf-8", mode="r") as log:
            to_log = f"--build_event_json_file={log.name}"
            result = self._call(command, *self.options, to_log, *words)
            events = [json.loads(line) for line in log]
        report = Report(os.fsdecode(result.stdout), events)
        if result.returncode:
            raise BazelError(f"Bazel cannot {purpose}, as shown above", report)
        return report
