"""The tests of a workspace, as `mlir-endian build` lists them in a side's folder."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from .. import whole_file
from ..platform import description

_FILE = description.IN_FOLDER.with_name("bazel-tests.json")


@dataclasses.dataclass(frozen=True)
class TestTarget:
    label: str
    #: Whether it starts lit. Any other is a program.
    is_lit: bool
    #: Its runfiles, from the side's folder.
    runfiles: str
    #: The folder of those in which it starts.
    workspace: str
    #: Its own path from there, and its arguments.
    argv: Sequence[str]
    #: None for each variable that it takes from whoever runs it.
    environment: Mapping[str, str | None]
    #: The folders of the runfiles in which Python looks for modules.
    imports: Sequence[str]

    @property
    def path(self) -> Path:
        """Names it within the side's folder: tests/a for //tests:a."""
        repository, _, rest = self.label.lstrip("@").partition("//")
        return Path(repository and f"external/{repository}", *rest.split(":", 1))


@dataclasses.dataclass(frozen=True)
class Listing:
    tests: Sequence[TestTarget]
    #: How many tests were left out, for each reason.
    left_out: Mapping[str, int]
    #: The real paths of the sources that are programs of the wrong processor.
    host_programs: Sequence[str]

    @classmethod
    def read(cls, folder: Path) -> Listing:
        fields = json.loads((folder / _FILE).read_bytes())
        return cls(
            **fields | {"tests": [TestTarget(**each) for each in fields["tests"]]}
        )

    def write(self, folder: Path) -> None:
        fields = vars(self) | {"tests": list(map(vars, self.tests))}
        whole_file.write(folder / _FILE, json.dumps(fields, indent=1).encode())


def is_built_in(folder: Path) -> bool:
    """Whether a side's folder is that of a workspace."""
    return (folder / _FILE).exists()
