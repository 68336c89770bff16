"""Explains a test, by running its first command that differs as the test ran it."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..comparison import Difference
from ..errors import UserError
from ..execution import sandbox
from ..execution.recording import Recording
from ..execution.sandbox import Request, Run
from ..options import Options
from ..platform import pair, programs
from ..platform.platforms import Platform
from . import causes
from .explanation import DebuggerProvider, Explanation, explain_command, files_read
from .runner import StartingState

if TYPE_CHECKING:
    from ..harness.evaluation import Evaluation


@dataclasses.dataclass(frozen=True)
class TestSummary:
    """What there is to say of a test that has no command to explain."""

    #: "same", "different" or "unstable".
    verdict: str
    #: lit's verdict.
    test: str
    cause: str
    kind: str | None = None
    advice: str | None = None


def is_test(path: Path) -> bool:
    """Whether `path` names a test rather than a tool."""
    if path.is_file():
        is_script = os.access(path, os.X_OK) and programs.is_script(path)
        return not is_script and not programs.processor_of(path)
    if len(path.parts) == 1:
        return False
    # A test is named by a path in a build folder, although no file is there.
    has_config = (any(each.glob("lit.site.cfg*")) for each in path.absolute().parents)
    return bool(pair.folder_around(path)) or any(has_config)


def _enter(difference: Difference) -> StartingState:
    """Gives this process the folder and the input that the reference's run had."""
    recording = difference.reference.recording
    invocation = difference.reference.invocation

    def lay_out(run: Run) -> Path:
        recording.restore(invocation)
        return Path(invocation.folder)

    # The folder that this process is in is a recording's, so later runs leave it.
    with sandbox.start(recording.machine, Request(results=True)) as run:
        os.chdir(lay_out(run))
    with recording.stdin_of(invocation).open("rb") as stdin:
        os.dup2(stdin.fileno(), 0)
    return StartingState(invocation.environment, Path(invocation.folder), lay_out)


def _as_source(word: str, platforms: Sequence[Platform]) -> str:
    """The file itself, if both builds link to it, as Bazel's runfiles do."""
    below = word.removeprefix(f"{sandbox.current().build_link}/")
    builds = [each.build_dir for each in platforms if each.build_dir and below != word]
    files = {(build / below).resolve() for build in builds}
    return str(files.pop()) if len(files) == 1 and len(builds) > 1 else word


def _as_copy(word: str) -> str:
    """The private copy, if an earlier command of the test has changed the file."""
    copy = f"{sandbox.current().overlay}{os.path.realpath(word)}"
    return copy if os.path.isfile(copy) else word


def _replay(
    difference: Difference, on_target: Recording, provide_debugger: DebuggerProvider
) -> Explanation:
    on_reference = difference.reference.recording
    invocation = difference.reference.invocation
    # The test's config may have brought the tool.
    platforms = [
        each.platform_with(invocation.name) for each in (on_reference, on_target)
    ]
    options = on_target.machine.options
    if invocation.kind == "stock":
        options = dataclasses.replace(options, stock=True)
    state = _enter(difference)
    given = (_as_copy(_as_source(word, platforms)) for word in invocation.words)
    words = [invocation.name, *given]
    found = explain_command(platforms, words, options, provide_debugger, state)
    found.command = difference.reference.command
    found.inputs |= files_read(on_reference.all_events + on_target.all_events)
    return found


def _summarize(path: str, evaluation: Evaluation) -> TestSummary:
    verdict = evaluation.verdict
    code, output = verdict.code.name, verdict.output.strip()
    if code == "UNSTABLE":
        return TestSummary("unstable", code, verdict.reason)
    if verdict.differs or evaluation.judgement.differences:
        return TestSummary("different", code, output)
    if not verdict.compared:
        reason = verdict.reason or output.partition("\n")[0]
        raise UserError(
            f"'{path}' is {code}, and was not compared: {reason.rstrip('.')}; see "
            "'mlir-endian lit -a'. For your own tools, name the test in their build"
        )
    if evaluation.blob_guess == "little":
        cause = causes.blob_order(evaluation.blob_orders)
        kind = cause.kind
        return TestSummary("different", code, cause.text, kind.name, kind.advice)
    return TestSummary("same", code, f"all its commands agree, and the test is {code}")


def explain_test(
    path: str,
    parameters: Sequence[str],
    options: Options,
    provide_debugger: DebuggerProvider,
) -> Explanation | TestSummary:
    """`parameters` are lit's. Call `harness.use_lit_of` first."""
    from ..harness import driver

    arguments = [f"--param={each}" for each in parameters]
    evaluation = driver.evaluate_one(options, [*arguments, path])
    differences = evaluation.judgement.differences
    if differences and evaluation.verdict.code.name != "UNSTABLE":
        recording = evaluation.target.recording
        # The command may need what only the test gives it, such as a pipe.
        with contextlib.suppress(UserError):
            return _replay(differences[0], recording, provide_debugger)
    return _summarize(path, evaluation)
