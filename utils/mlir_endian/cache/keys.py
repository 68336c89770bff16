"""Describes all that a test may depend on, as far as that is known before it runs."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..execution import scratch, tools
from ..execution.machine import Machine
from ..execution.sandbox import LITS_OWN, TEMPORARY_VARIABLES
from .snapshots import Folder

#: No tool reads these as it runs.
_FOR_THE_LINKER = (".a", ".o")

#: What a test has that says only how this run was ordered and divided.
_ABOUT_THIS_RUN = ("previous_failure", "previous_elapsed", "batch")


def _plain(value: Any, describe_object: Callable[[Any], object] = type) -> object:
    """`value` in a form and an order that hold from run to run."""
    dataclass = getattr(value, "__dataclass_params__", None)
    if dataclass and dataclass.frozen:
        value = vars(value)
    if isinstance(value, dict):
        return sorted(
            (str(name), _plain(item, describe_object))
            for name, item in value.items()
            if name not in TEMPORARY_VARIABLES
        )
    if isinstance(value, (set, frozenset)):
        return sorted(map(str, value))
    if isinstance(value, (list, tuple)):
        return [_plain(item, describe_object) for item in value]
    is_data = isinstance(value, (str, bytes, int, float, os.PathLike, re.Pattern))
    return value if is_data else describe_object(value)


def _describe_format(test_format: Any) -> object:
    """An object that is no format usually shows its address, and so never matches."""
    if not hasattr(test_format, "execute"):
        return repr(test_format)
    return type(test_format), _plain(vars(test_format), _describe_format)


def _describe_test(test: Any) -> object:
    own = {k: v for k, v in vars(test).items() if k not in _ABOUT_THIS_RUN}
    config = test.config
    test_format = getattr(config.test_format, "inner", config.test_format)
    settings = {k: v for k, v in vars(config).items() if k != "test_format"}
    return _plain([own, test.getExecPath(), settings]), _describe_format(test_format)


@functools.cache
def _describe_host() -> object:
    file = Path("/proc/cpuinfo")
    text = file.read_text(errors="replace") if file.exists() else ""
    processor = sorted(set(re.findall(r"(?im)^(?:flags|features|model name).*", text)))
    umask = os.umask(0)
    os.umask(umask)
    return processor, sys.version, umask, os.geteuid()


@functools.cache
def _list_build_folder(folder: str) -> list[str]:
    if Path(folder).is_relative_to(scratch.root()) or not os.path.isdir(folder):
        return []
    return sorted(set(os.listdir(folder)) - set(LITS_OWN))


def _as_in_any_run(description: object) -> str:
    """The run's folder, and each folder in it, ends in eight random characters."""
    run_folder = re.escape(str(scratch.root()))
    pattern = rf"{run_folder}(?:(/[^/\s]+-)\w{{8}}\b)?"
    return re.sub(pattern, r"<run>\1", ascii(description))


def subject_of(test: Any, machines: Sequence[Machine]) -> object:
    """Which test it is, and how it is run. No edit or rebuild changes this."""
    options = dataclasses.replace(machines[0].options, platform="", reference="")
    return [
        [test.getFullName(), test.getFilePath()],
        [(each.platform.name, each.platform.file) for each in machines],
        [options.to_flags("diff"), options.list_repaired],
    ]


def describe(
    test: Any, test_on_reference: Any, lit_config: Any, machines: Sequence[Machine]
) -> str:
    """All but the content of files. `test_on_reference` may be None."""
    params = {k: v for k, v in lit_config.params.items() if "endian_" not in k}
    # A run's working folder has links to what these have.
    places = (test.path_in_suite[:n] for n in range(len(test.path_in_suite)))
    return _as_in_any_run(
        [
            _describe_test(test),
            test_on_reference and _describe_test(test_on_reference),
            _plain([params, lit_config.useValgrind, lit_config.maxIndividualTestTime]),
            _describe_host(),
            [each.platform for each in machines],
            [_list_build_folder(test.suite.getExecPath(place)) for place in places],
        ]
    )


def _folders_of(machine: Machine) -> list[Path]:
    platform = machine.platform
    folders = [*tools.tool_dirs(platform), *platform.host_tool_dirs]
    if platform.library_dir:
        folders.append(platform.library_dir)
    if platform.endian_prefix:
        folders += map(platform.endian_file, ("lib", "libexec/mlir-endian"))
    return folders


def tool_folders(config: Any, machines: Sequence[Machine]) -> list[Folder]:
    """The folders in which a test finds programs and libraries."""

    def listed_in(variable: str) -> list[str]:
        folders = config.environment.get(variable, "").split(os.pathsep)
        run_folder = str(scratch.root())
        return [f for f in folders if os.path.isabs(f) and not f.startswith(run_folder)]

    built = [str(folder) for each in machines for folder in _folders_of(each)]
    built += listed_in("LD_LIBRARY_PATH")
    return [
        *(Folder(folder, suffixes=_FOR_THE_LINKER) for folder in built),
        *(Folder(folder, has_contents=False) for folder in listed_in("PATH")),
    ]


@functools.cache
def other_programs(machine: Machine) -> list[str]:
    """Its emulator, and those of its tools that are in none of its folders."""
    folders = _folders_of(machine)
    files = [*filter(None, machine.tools.values()), *machine.host_files.values()]
    starter = [shutil.which(word) or word for word in machine.platform.starter[:1]]
    return starter + [str(file) for file in files if file.parent not in folders]


def source_folder(test: Any, root: str, outputs: set[str]) -> Folder:
    """All below `root` but the tests themselves, and what the run writes there."""
    suite = test.suite
    ignored = outputs | ({suite.exec_root} - {suite.source_root})
    return Folder(
        root,
        is_deep=True,
        suffixes=tuple(sorted(suite.config.suffixes)),
        inputs=frozenset(suite.config.excludes),
        ignored=frozenset(os.path.realpath(path) for path in ignored),
    )
