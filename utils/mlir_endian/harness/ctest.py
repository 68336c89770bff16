"""Reads CTest's listing of a build, and has CTest run one of its tests.

CTest gets a test file with that test alone, and so applies its properties itself.
"""

from __future__ import annotations

import contextlib
import dataclasses
import fcntl
import json
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.Test

from ..errors import UserError
from ..platform.platforms import Platform

#: A test's TIMEOUT is meant for a real processor.
_SLOWDOWN_OF_EMULATION = 20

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


def _read_test(listed: dict[str, Any], ctest: str, platform: Platform) -> CTestTest:
    properties = {}
    for each in listed.get("properties", ()):
        name, value = each["name"], each["value"]
        if name == "TIMEOUT" and platform.emulator:
            value *= _SLOWDOWN_OF_EMULATION
        if name == "WORKING_DIRECTORY":
            value = os.path.join(platform.build_dir or "", value)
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


def list_tests(platform: Platform) -> list[CTestTest]:
    """Those of the platform's build folder."""
    build = platform.build_dir
    if not build or not (build / "CTestTestfile.cmake").is_file():
        return []
    cache = (build / "CMakeCache.txt").read_text(errors="surrogateescape")
    (ctest,) = re.findall(r"(?m)^CMAKE_CTEST_COMMAND:\w+=(.*)$", cache)
    listing = subprocess.run(
        [ctest, "--show-only=json-v1"], cwd=build, capture_output=True, check=False
    )
    if listing.returncode:
        complaint = " ".join(listing.stderr.decode(errors="replace").split())
        raise UserError(f"CTest cannot list the tests of {build}: {complaint}")
    listed = json.loads(listing.stdout)["tests"]
    tests = [_read_test(each, ctest, platform) for each in listed]
    return [dataclasses.replace(t, companions=_companions(t, tests)) for t in tests]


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
def prepared(
    test: CTestTest, command: Sequence[str], folder: Path
) -> Iterator[list[str]]:
    """Gives the command line that runs `test`, with `command` in place of its own."""
    folder.mkdir()
    text = "".join(_declaration(each, each.command) for each in test.companions)
    text += _declaration(test, command)
    (folder / "CTestTestfile.cmake").write_bytes(text.encode(errors="surrogateescape"))
    # Tests that share something take turns, in all of a run's workers.
    with (folder.parents[2] / "ctest.lock").open("w") as lock:
        if any(_SHARING.fullmatch(name) for name, _ in test.properties):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield [test.ctest, "--test-dir", str(folder), "--verbose", "--parallel", "1"]


def code_of(test: CTestTest, code: Any, output: str) -> Any:
    """lit's result code, given the one that `ctest`'s exit status led to."""
    line = re.search(rf"Test +#\d+: {re.escape(test.name)} \.* *\*\*\*(.*)", output)
    if line and line[1].startswith(("Skipped", "Not Run (Disabled)")):
        return lit.Test.UNSUPPORTED
    if line and line[1].startswith("Timeout"):
        return lit.Test.TIMEOUT
    return code
