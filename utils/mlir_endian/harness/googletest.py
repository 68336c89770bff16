"""Finds GoogleTest's programs and their cases."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import lit.formats

from ..errors import UserError
from ..execution import sandbox
from ..execution.machine import Machine
from ..platform import elf, programs
from . import lit_patches, records
from .program_tests import ProgramCall, ProgramFormat, ProgramTest

_HELP_TEXT = b"This program contains tests written using"
_FILTER = "--gtest_filter="
_SECONDS_TO_LIST = 600


def is_program(file: Path) -> bool:
    if not programs.processor_of(file) or ".so" in file.suffixes:
        return False
    libraries = elf.dependencies(file).libraries
    is_linked = any(re.match(r"lib(llvm_)?(gtest|gmock)", each) for each in libraries)
    return is_linked or elf.section_contains(file, ".rodata", _HELP_TEXT)


def _list_cases(
    machine: Machine, argv: Sequence[str], env: Mapping[str, str], folder: str
) -> list[str]:
    """Empty if the program does not answer. It then runs whole, and shows why."""
    words = [*argv[1:], "--gtest_list_tests"]
    try:
        answer = sandbox.ask_tool(
            machine, argv[0], words, env, _SECONDS_TO_LIST, Path(folder)
        )
    except (UserError, OSError):
        return []
    cases, group = [], ""
    for line in os.fsdecode(answer.streams["stdout"]).splitlines():
        name = line.partition("  #")[0].strip()
        if not line.startswith("  "):
            group = name if re.fullmatch(r"\S+\.", name) else ""
        elif group and name:
            cases.append(group + name)
    return cases if answer.status == 0 else []


def split_into_cases(
    call: ProgramCall, config: Any, lit_config: Any
) -> list[ProgramCall]:
    """One call for each case that `call` would run, or else `call` itself."""
    filters = [word for word in call.argv if word.startswith(_FILTER)]
    if filters and re.fullmatch(r"[\w/]+\.[\w/]+", filters[-1].removeprefix(_FILTER)):
        # gtest_discover_tests makes a CTest test of each case.
        cases = [filters[-1].removeprefix(_FILTER)]
    else:
        environment = dict(config.environment)
        folder = call.folder or os.path.dirname(call.argv[0])
        if listed := call.ctest_test:
            (folder,) = listed.get("WORKING_DIRECTORY") or (folder,)
            environment.update(e.partition("=")[::2] for e in listed.get("ENVIRONMENT"))
        machine = records.machine_being_loaded(config, lit_config)
        cases = _list_cases(machine, call.argv, environment, folder)
    argv = tuple(word for word in call.argv if word not in filters)
    calls = [dataclasses.replace(call, argv=argv, cases=(case,)) for case in cases]
    return calls or [call]


class SuiteFormat(ProgramFormat):
    """Takes the place of lit's GoogleTest format, which still finds the programs."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def getTestsInDirectory(
        self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[ProgramTest]:
        arguments = suite, path, lit_config, config
        for program in lit_patches.googletest_programs(self._finder, *arguments):
            whole = ProgramCall(tuple(self._finder.prepareCmd([program])))
            name = os.path.relpath(program, suite.source_root)
            for call in split_into_cases(whole, config, lit_config):
                yield ProgramTest(suite, [name, *call.cases], config, call)

    def getTestsForPath(self, *_: object) -> Iterator[ProgramTest]:
        return iter(())


def take_over(config: Any) -> None:
    """lit's own format runs shards of cases, and gives each shard one result."""
    if isinstance(config.test_format, lit.formats.GoogleTest):
        config.test_format = SuiteFormat(config.test_format)
