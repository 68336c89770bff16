"""Decides a test's verdict. docs/reference/verdicts.md has these rules as a table."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import lit.Test
from lit.Test import FAIL, FLAKYPASS, PASS, TIMEOUT, UNRESOLVED, UNSUPPORTED

from ..comparison import Difference, Judgement

if TYPE_CHECKING:
    from .known import KnownDifference

REPAIRED = lit.Test.ResultCode("REPAIRED", "Repaired", False)
HOST_ONLY = lit.Test.ResultCode("HOST_ONLY", "Passed Without the Platform", False)
KNOWN = lit.Test.ResultCode("KNOWN", "Known to Differ", False)
UNSTABLE = lit.Test.ResultCode("UNSTABLE", "Not Wholly Compared", False)
DIVERGED = lit.Test.ResultCode("DIVERGED", "Diverged", True)
STALE = lit.Test.ResultCode("STALE", "Stale", True)

#: The verdicts of a test that did on the platform what it should.
PASSING = (PASS, FLAKYPASS, REPAIRED, UNSTABLE)

#: A command that says what a test expects.
_CHECK = re.compile(r"(?<![\w.-])(?:FileCheck|diff|cmp|[ef]?grep)\s[^|;&]*")

#: lit's note of a RUN line's place, a redirection, and what only starts a command.
_NOT_A_WORD = re.compile(r"%dbg\(.*?\)|\s\d?[<>]+(&\d|\s+\S+)|\bnot (--crash )?")

#: How `Outcome.script` spells the folder of `%t`.
_TESTS_FOLDER = "<test>"


@dataclasses.dataclass(frozen=True)
class Outcome:
    """How a test ended on one platform."""

    platform: str
    #: lit's result code, before XFAIL is applied.
    code: Any
    output: str = ""
    ran_tools: bool = False
    #: Programs that it must not run, or that it needed and lacked. Each fails it.
    errors: Sequence[str] = ()
    #: Why a pass may not show all that happened.
    doubts: Sequence[str] = ()
    expected_to_fail: bool = False
    #: The folder of ours that had no room left, if any.
    full_folder: str = ""
    #: Its RUN lines after substitution, with each path spelled as on any platform.
    script: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return self.code in (PASS, FLAKYPASS, REPAIRED)

    @property
    def ran(self) -> bool:
        return self.passed or self.code in (FAIL, TIMEOUT)


@dataclasses.dataclass(frozen=True)
class Markers:
    """What XFAIL, UNSUPPORTED and REQUIRES say of a test on the target."""

    xfail: bool = False
    #: Such a test runs only if it is excluded for its byte order alone.
    unsupported: bool = False
    #: Whether they are there for byte order, and the repairs are on.
    may_be_repaired: bool = False


@dataclasses.dataclass(frozen=True)
class Verdict:
    code: Any
    output: str
    reason: str = ""
    compared: bool = False
    #: Whether the platforms differ, whatever then became of the code.
    differs: bool = False
    may_be_known: bool = False


def decide(
    target: Outcome,
    reference: Outcome | None,
    judgement: Judgement,
    markers: Markers,
    known: KnownDifference | None,
) -> Verdict:
    """`reference` is None if it was not run. `judgement` compares the two outputs."""
    verdict = _decide_unmarked(target, reference, judgement, known)
    full_folder = target.full_folder or (reference and reference.full_folder)
    if full_folder and (verdict.code.isFailure or verdict.differs):
        reason = f"{full_folder} ran out of space; set TMPDIR to a folder with more"
        return Verdict(UNRESOLVED, f"{reason}\n{target.output}", reason)
    if not target.ran or not (markers.xfail or markers.unsupported):
        return verdict

    if target.passed and markers.xfail and not markers.may_be_repaired:
        code = lit.Test.XPASS
    elif verdict.code.isFailure and markers.unsupported:
        code = UNSUPPORTED
    elif verdict.code.isFailure and verdict.code is not TIMEOUT:
        code = lit.Test.XFAIL
    elif verdict.code in (PASS, FLAKYPASS) and markers.may_be_repaired:
        code = REPAIRED
    else:
        code = verdict.code
    return dataclasses.replace(verdict, code=code)


def _decide_unmarked(
    target: Outcome,
    reference: Outcome | None,
    judgement: Judgement,
    known: KnownDifference | None,
) -> Verdict:
    """The first rule that fits gives the verdict."""
    if target.passed and not target.ran_tools:
        reason = f"it ran no tool of '{target.platform}'"
        return Verdict(HOST_ONLY, target.output, reason)
    if reference is None:
        return _alone(target)
    if not reference.ran:
        return _alone(target, f"it does not run on '{reference.platform}'")
    if reference.expected_to_fail and not reference.passed:
        return _alone(target, f"it is expected to fail on '{reference.platform}'")
    if reference.errors and target.passed:
        advice = "give --reference a platform that has it"
        return Verdict(UNRESOLVED, f"{reference.errors[0]}; {advice}\n")

    if reference.passed:
        preface = f"The test passes on {reference.platform}.\n"
    else:
        preface = f"The test fails on {reference.platform} too.\n"
    if target.errors or reference.errors or not target.ran_tools:
        return Verdict(target.code, preface + target.output)
    if target.code is TIMEOUT and not (known and reference.passed):
        return Verdict(TIMEOUT, preface + target.output, compared=True)
    if reference.code is TIMEOUT:
        output = f"The test times out on {reference.platform}:\n{reference.output}"
        return Verdict(TIMEOUT, output)

    differences = judgement.differences
    if not target.passed and not reference.passed:
        # The differences may be false. Once a pipeline's last command has failed,
        # lit drains the pipes, and the tools get what is left.
        report = _describe(differences, target, reference)
        return Verdict(target.code, preface + report + target.output, compared=True)
    if not target.passed or not reference.passed:
        passing, failing = (target, reference) if target.passed else (reference, target)
        report = _describe(differences, target, reference)
        report += f"The test passes on {passing.platform}, "
        report += f"but not on {failing.platform}:\n{failing.output}"
        return _diverged(report, f"fails on {failing.platform}", reference, known)
    if unexpected := [d for d in differences if not _is_expected(d, target, reference)]:
        first = unexpected[0]
        what = "a file" if "'" in first.stream else first.stream
        reason = f"differs in {what} of {first.reference.invocation.name}"
        report = _describe(unexpected, target, reference)
        return _diverged(report, reason, reference, known)
    if differences:
        reason = "not compared: it expects another result for each byte order"
        return Verdict(UNSTABLE, f"{reason}\n{target.output}", reason)
    doubts = [*judgement.doubts, *reference.doubts, *target.doubts]
    if doubts:
        return dataclasses.replace(_unstable(target, doubts), compared=True)
    return Verdict(target.code, target.output, compared=True)


def _alone(target: Outcome, why_not_compared: str = "") -> Verdict:
    if target.passed and target.doubts:
        return _unstable(target, target.doubts)
    if why_not_compared:
        output = f"Not compared: {why_not_compared}.\n{target.output}"
        return Verdict(target.code, output, f"not compared: {why_not_compared}")
    return Verdict(target.code, target.output)


def _unstable(target: Outcome, doubts: Sequence[str]) -> Verdict:
    doubts = list(dict.fromkeys(doubts))
    return Verdict(UNSTABLE, "\n".join([*doubts, target.output]), "; ".join(doubts))


def _diverged(
    report: str, reason: str, reference: Outcome, known: KnownDifference | None
) -> Verdict:
    code = DIVERGED
    if known and reference.passed:
        code, reason = KNOWN, known.reason
        report = f"Known ({known.place}): {known.reason}\n{report}"
    elif known:
        code = FAIL
        report = f"{known.place} does not excuse a failure on the reference.\n{report}"
    return Verdict(
        code, report, reason, compared=True, differs=True, may_be_known=reference.passed
    )


def _describe(
    differences: Sequence[Difference], target: Outcome, reference: Outcome
) -> str:
    names = reference.platform, target.platform
    return "".join(each.describe(names) for each in differences)


def _is_expected(difference: Difference, target: Outcome, reference: Outcome) -> bool:
    """Whether the test checks this command's result in another way on each platform."""
    lines = zip(reference.script, target.script)
    checked_apart = [line for line, other in lines if _checks(line) != _checks(other)]
    if not checked_apart:
        return False
    words = difference.reference.words
    its_lines = [line for line in reference.script if words in _commands(line)]
    # A script may have started it, and a line may leave its result for a later one.
    return not its_lines or any(
        line in checked_apart or _TESTS_FOLDER in line for line in its_lines
    )


def _commands(line: str) -> list[tuple[str, ...]]:
    """The words of each command in a RUN line, with the tool by its name alone."""
    commands = []
    for text in re.split(r"\|+|&&|;", _NOT_A_WORD.sub(" ", line)):
        with contextlib.suppress(ValueError):
            if words := shlex.split(text):
                commands.append((os.path.basename(words[0]), *words[1:]))
    return commands


def _checks(line: str) -> list[list[str]]:
    return [command.split() for command in _CHECK.findall(line)]
