"""Reads CTest's listing of a build, and has CTest run one of its tests.

CTest gets a test file with that test alone, and so applies its properties itself.
"""

from __future__ import annotations

import contextlib
import dataclasses
import fcntl
import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.Test

from ..errors import UserError
from ..execution import scratch
from ..platform.platforms import Platform

#: A test's TIMEOUT is meant for a real processor, and for no recording.
_SLOWDOWN = 20

#: These differ from test to test, and change nothing about how one runs.
_LABELS = ("COST", "DEF_SOURCE_LINE", "LABELS", "_BACKTRACE_TRIPLES")

#: With one of these, a test may share files or a device with others.
_SHARING = re.compile(r"DEPENDS|FIXTURES_\w+|RESOURCE_LOCK|RUN_SERIAL")


@dataclasses.dataclass(frozen=True)
class CTestTest:
    name: str
    #: Empty if its program has not been built.
    command: tuple[str, ...]
    #: Each value is a list, as in CMake.
    properties: tuple[tuple[str, tuple[str, ...]], ...]
    #: The `ctest` of the CMake that configured the build.
    ctest: str
    #: The fixtures and other tests that have to run with it.
    companions: tuple[CTestTest, ...] = ()

    def get(self, name: str) -> tuple[str, ...]:
        return dict(self.properties).get(name, ())


def _read_test(
    listed: dict[str, Any], ctest: str, folder: Path, platform: Platform
) -> CTestTest:
    properties = {}
    for each in listed.get("properties", ()):
        name, value = each["name"], each["value"]
        if name == "TIMEOUT":
            value *= _SLOWDOWN
        if name == "WORKING_DIRECTORY":
            value = os.path.join(folder, value)
        items = value if isinstance(value, list) else [value]
        if name not in _LABELS and not any(isinstance(item, dict) for item in items):
            properties[name] = tuple(map(str, items))
    command = _without_emulator(listed.get("command", []), platform)
    if command and os.path.isabs(command[0]) and not os.path.exists(command[0]):
        command = ()
    return CTestTest(listed["name"], command, tuple(properties.items()), ctest)


def _without_emulator(command: list[str], platform: Platform) -> tuple[str, ...]:
    """CMake puts one before a target's program, which we start in our own way."""
    if command[: len(platform.starter)] == list(platform.starter):
        return tuple(command[len(platform.starter) :])
    return tuple(command)


def _companions(test: CTestTest, tests: Sequence[CTestTest]) -> tuple[CTestTest, ...]:
    """In the listing's order, which is one that CTest may run them in."""
    needed = [test]
    for each in needed:
        fixtures, earlier = set(each.get("FIXTURES_REQUIRED")), each.get("DEPENDS")
        for other in tests if fixtures or earlier else ():
            roles = other.get("FIXTURES_SETUP") + other.get("FIXTURES_CLEANUP")
            is_earlier = other.name in earlier and not each.get("FIXTURES_CLEANUP")
            if (is_earlier or fixtures.intersection(roles)) and other not in needed:
                needed.append(other)
    return tuple(each for each in needed[1:] if each.command)


def _list_folder(folder: Path, platform: Platform) -> list[CTestTest]:
    cache = Path(platform.build_dir or "", "CMakeCache.txt")
    text = cache.read_text(errors="surrogateescape")
    (ctest,) = re.findall(r"(?m)^CMAKE_CTEST_COMMAND:\w+=(.*)$", text)
    listing = subprocess.run(
        [ctest, "--show-only=json-v1"], cwd=folder, capture_output=True, check=False
    )
    if listing.returncode:
        complaint = " ".join(listing.stderr.decode(errors="replace").split())
        raise UserError(f"CTest cannot list the tests of {folder}: {complaint}")
    listed = json.loads(listing.stdout)["tests"]
    tests = [_read_test(each, ctest, folder, platform) for each in listed]
    return [dataclasses.replace(t, companions=_companions(t, tests)) for t in tests]


def list_tests(platform: Platform) -> list[CTestTest]:
    """Those of the platform's build. `enable_testing` may stand in a subfolder."""
    tests = []
    for folder, below, files in os.walk(platform.build_dir or ""):
        below[:] = sorted(
            name
            for name in below
            if name != "CMakeFiles"
            and not Path(folder, name, "CMakeCache.txt").exists()
        )
        if "CTestTestfile.cmake" in files:
            tests += _list_folder(Path(folder), platform)
            below.clear()
    return tests


def _quote(text: str) -> str:
    return '"' + re.sub(r'["$\\]', r"\\\g<0>", text) + '"'


def _declaration(test: CTestTest, command: Sequence[str]) -> str:
    words = []
    for name, items in test.properties:
        words += [name, ";".join(item.replace(";", "\\;") for item in items)]
    return (
        f"add_test({' '.join(map(_quote, [test.name, *command]))})\n"
        f"set_tests_properties({_quote(test.name)} PROPERTIES "
        f"{' '.join(map(_quote, words))})\n"
    )


@contextlib.contextmanager
def _turn_of(test: CTestTest) -> Iterator[None]:
    """Keeps apart, in all of lit's workers, what CTest would not run at one time."""
    shares = any(_SHARING.fullmatch(name) for name, _ in test.properties)
    # The cases of one program were one test, and may use the same files.
    own = hashlib.sha256(ascii(test.name).encode()).hexdigest()
    with (
        (scratch.root() / "ctest.lock").open("w") as all_tests,
        (scratch.root() / f"ctest-{own}.lock").open("w") as its_cases,
    ):
        fcntl.flock(all_tests, fcntl.LOCK_EX if shares else fcntl.LOCK_SH)
        fcntl.flock(its_cases, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def prepared(
    test: CTestTest, command: Sequence[str], folder: Path, respell: Callable[[str], str]
) -> Iterator[list[str]]:
    """Gives the command line that runs `test`, with `command` in place of its own.

    Each word of a command goes through `respell`.
    """
    declared = [*((each, each.command) for each in test.companions), (test, command)]
    text = "".join(_declaration(t, [*map(respell, words)]) for t, words in declared)
    folder.mkdir()
    (folder / "CTestTestfile.cmake").write_bytes(text.encode(errors="surrogateescape"))
    with _turn_of(test):
        yield [test.ctest, "--test-dir", str(folder), "--verbose", "--parallel", "1"]


def code_of(test: CTestTest, code: Any, output: str) -> Any:
    """lit's result code. `code` is that of the whole `ctest`, with the companions."""
    lines = re.findall(rf"Test +#\d+: {re.escape(test.name)} \.*[ *]+(.*)", output)
    said = lines[-1] if lines and code is not lit.Test.TIMEOUT else ""
    if said.startswith("Passed"):
        return lit.Test.PASS
    if said.startswith(("Skipped", "Not Run (Disabled)")):
        return lit.Test.UNSUPPORTED
    return lit.Test.TIMEOUT if said.startswith("Timeout") else code
