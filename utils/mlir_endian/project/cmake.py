"""A CMake build folder: configures it, builds it, and asks what is in it."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import UserError
from .steps import say

_API = Path(".cmake", "api", "v1")


def defines(settings: Mapping[str, object]) -> list[str]:
    """A setting of None is taken out of the cache."""
    return [f"-U{k}" if v is None else f"-D{k}={v}" for k, v in settings.items()]


def definitions(arguments: Sequence[str]) -> dict[str, str]:
    """What the -D options among `arguments` say."""
    words = re.sub(r"(^|\0)-D\0", r"\1-D", "\0".join(arguments)).split("\0")
    matches = (re.fullmatch(r"-D([^:=]+)(?::\w+)?=(.*)", word, re.S) for word in words)
    return {match[1]: match[2] for match in matches if match}


@dataclasses.dataclass(frozen=True)
class Build:
    folder: Path
    #: The platform that it is for, as messages call it.
    name: str

    def configure(self, source: Path, arguments: Sequence[str]) -> None:
        """Does nothing if the last time had the same arguments."""
        command = ["cmake", "-S", str(source), "-B", str(self.folder)]
        command += ["--no-warn-unused-cli", *arguments]
        # Written last, so that an interrupted configuration starts again.
        stamp, text = self.folder / "configured-with.txt", ascii(command)
        if stamp.is_file() and stamp.read_text() == text:
            return
        has_generator = (
            os.environ.get("CMAKE_GENERATOR")
            or any(word.startswith("-G") for word in arguments)
            or (self.folder / "CMakeCache.txt").exists()
        )
        if not has_generator and shutil.which("ninja"):
            command.append("-GNinja")
        say(f"configuring {self.folder}")
        stamp.unlink(missing_ok=True)
        (self.folder / _API / "query").mkdir(parents=True, exist_ok=True)
        (self.folder / _API / "query" / "codemodel-v2").touch()
        log = self.folder / "configure.log"
        with log.open("wb") as file:
            status = subprocess.call(command, stdout=file, stderr=file)
        if status:
            output = log.read_text(errors="replace")
            sys.stderr.write(output[max(0, output.find("CMake Error")) :])
            raise UserError(
                f"CMake cannot configure the project for '{self.name}'; add "
                f"the arguments that it asks for, and run this again. See {log}"
            )
        stamp.write_text(text)

    def build(self, targets: Sequence[str], **variables: str) -> None:
        say(f"building {self.folder}")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count())
        command = ["cmake", "--build", str(self.folder), "--parallel", jobs]
        command += ["--target", *targets] * bool(targets)
        variables["NINJA_STATUS"] = f"[{self.name.replace('%', '%%')} %f/%t] "
        if subprocess.call(command, stdout=sys.stderr, env={**variables, **os.environ}):
            raise UserError(
                f"the build for '{self.name}' failed, as shown above; mend "
                "that, or leave that part out with --target or one of the project's "
                "options. The same command then goes on from where it stopped"
            )

    def cache(self) -> dict[str, str]:
        text = (self.folder / "CMakeCache.txt").read_text(errors="surrogateescape")
        return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.M))

    def _descriptions(self, name: str) -> Iterator[Path]:
        """Of targets, from CMake's file API. An imported target has none."""
        return (self.folder / _API / "reply").glob(f"target-{name}-*.json")

    def has_target(self, name: str) -> bool:
        return any(self._descriptions(name))

    def targets(self, name: str = "*") -> list[dict[str, Any]]:
        return [json.loads(file.read_bytes()) for file in self._descriptions(name)]

    def program_folders(self, name: str = "*") -> list[Path]:
        return sorted(
            {
                (self.folder / artifact["path"]).parent
                for target in self.targets(name)
                if target["type"] == "EXECUTABLE"
                for artifact in target.get("artifacts", ())
            }
        )
