"""The record that we keep on lit's configs, tests and results, in their `.endian`."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path
from typing import Any

from ..execution import sandbox, scratch
from ..execution.machine import Machine
from ..options import PARAM_PREFIX, Options

#: This parameter is set while configs are loaded a second time, for the reference.
FOR_REFERENCE_PARAM = f"{PARAM_PREFIX}for_reference"

#: This one is set while the config of one of Bazel's targets is loaded.
BAZEL_PARAM = f"{PARAM_PREFIX}bazel"


def bazel_temporary() -> Path:
    """TEST_TMPDIR, as a config sees it. Each run then has a folder of its own."""
    return scratch.root() / "test-tmpdir"


@dataclasses.dataclass
class ConfigRecord:
    options: Options
    target: Machine
    #: None unless tests are compared.
    reference: Machine | None
    #: Whether it is that of one of Bazel's targets, whose runfiles have its tools.
    is_bazels: bool = False
    #: The real paths of such runfiles that are programs of the wrong processor.
    host_programs: frozenset[str] = frozenset()
    #: The folder below which a command line can name the suite's tests.
    folder: Path | None = None
    #: Whether the config read `sys.byteorder` or `platform.machine()`.
    asks_processor: bool = False
    #: For a suite that was never built: its variables' values, by how their names end.
    defaults: dict[str, str] = dataclasses.field(default_factory=dict)

    @property
    def machines(self) -> list[Machine]:
        return [self.target, self.reference] if self.reference else [self.target]

    @property
    def build_link(self) -> Path | None:
        """Where a run finds its side's build, if each side has one."""
        has_two = self.reference and all(m.platform.build_dir for m in self.machines)
        return sandbox.current().build_link if has_two else None

    def with_build_link(self, text: str) -> str:
        """Gives both builds one path, since a tool may put an input's into bytecode."""
        if not (link := self.build_link):
            return text
        builds = "|".join(re.escape(str(m.platform.build_dir)) for m in self.machines)
        # A path with `..` may leave the build, which it cannot do by way of the link.
        return re.sub(rf"(?:{builds})(?![\w.+-]|\S*/\.\.)", str(link), text)


@dataclasses.dataclass
class TestRecord:
    #: For a test with no config, the folder that the command line named.
    named_folder: Path | None = None
    #: Whether the reference has a config of its own, which was searched for the test.
    has_own_reference: bool = False
    #: The test as that config has it, or None if it is left out there.
    on_reference: Any = None
    #: For one of Bazel's: its target, and the path that names it in the build folder.
    label: str = ""
    path: Path | None = None


@dataclasses.dataclass
class ResultRecord:
    ran_tools: bool = False
    #: Whether its tools' results were compared with the reference's.
    compared: bool = False
    cached: bool = False
    #: Whether Python ran in it with this machine's byte order, and not the target's.
    host_python: bool = False
    #: Whether it is wrong without the repairs.
    needs_repairs: bool = False
    #: The order of blobs in memory that it needed, for each program or plugin.
    blob_orders: dict[str, str] = dataclasses.field(default_factory=dict)
    #: Why it is not a plain pass, in one line.
    reason: str = ""
    #: The command that explains its difference.
    advice: str = ""
    #: Whether it differs in a way that a known difference may excuse.
    may_be_known: bool = False


def is_configured(config: Any) -> bool:
    return "endian" in vars(config)


def of_config(config: Any) -> ConfigRecord:
    record: ConfigRecord = config.endian
    return record


def of_test(test: Any) -> TestRecord:
    record: TestRecord = vars(test).setdefault("endian", TestRecord())
    return record


def of_result(result: Any) -> ResultRecord:
    record: ResultRecord = vars(result).setdefault("endian", ResultRecord())
    return record


def machine_being_loaded(config: Any, lit_config: Any) -> Machine:
    """The side whose tests are being searched for."""
    record = of_config(config)
    if record.reference and FOR_REFERENCE_PARAM in lit_config.params:
        return record.reference
    return record.target


def path_of(test: Any) -> Path:
    """The path by which a command line names a test. It need not exist."""
    folder = of_config(test.config).folder or test.suite.source_root
    return of_test(test).path or Path(folder, *test.path_in_suite)


def suite_folder(test: Any) -> str:
    """Where the sources of a test's suite start."""
    return str(of_test(test).named_folder or test.suite.source_root)
