"""A CMake build folder: configures it, builds it, and asks what is in it."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import whole_file
from ..errors import UserError
from .steps import attempt, call, say

_QUERY = ".cmake/api/v1/query/codemodel-v2"
_REPLY = ".cmake/api/v1/reply"
_CACHE = "CMakeCache.txt"
_TARGET_LIST = "CMakeFiles/TargetDirectories.txt"

#: What a configuration leaves, and what a later one by hand writes anew.
_CONFIGURATION = (_CACHE, _TARGET_LIST, _REPLY, "build.ninja", "Makefile")

#: Says how the folder was configured, and is there only if that succeeded.
STAMP = "configured-with.json"

#: CMake reads these when it makes a cache, and never again.
_VARIABLES = re.compile(
    r"CC|CXX|(C|CXX|LD)FLAGS|CMAKE_(?!BUILD_PARALLEL_LEVEL|COLOR_DIAGNOSTICS)\w+"
)

_LINKED = ("EXECUTABLE", "SHARED_LIBRARY", "MODULE_LIBRARY")


#: CMake quotes a name that has a colon, and a value that ends in a space.
_CACHE_ENTRY = re.compile(
    r"""^((?://.*\n)*)(?!#|//)"?(.+?)"?:([A-Z]+)=(?:'(.*[ \t])'|(.*))$""", re.M
)


@dataclasses.dataclass(frozen=True)
class CacheVariable:
    name: str
    kind: str
    value: str
    comment: str


class ConfigureError(UserError):
    def __init__(self, build: Build, log: Path, output: str) -> None:
        super().__init__(
            f"CMake cannot configure for '{build.name}'; the whole log is {log}"
        )
        self.build, self.output = build, output


def defines(settings: Mapping[str, object]) -> list[str]:
    return [f"-D{name}={value}" for name, value in settings.items()]


def definitions(arguments: Sequence[str]) -> dict[str, str]:
    """What the -D options among `arguments` say."""
    found = {}
    for before, word in zip(["", *arguments], arguments):
        option = f"-D{word}" if before == "-D" else word
        if match := re.fullmatch(r"-D([^:=]+)(?::\w+)?=(.*)", option, re.S):
            found[match[1]] = match[2]
    return found


def variables() -> dict[str, str]:
    """Those of our environment that act like arguments."""
    return {k: v for k, v in sorted(os.environ.items()) if _VARIABLES.fullmatch(k)}


def times_of(files: Iterable[Path]) -> dict[str, int]:
    """When each of those that exist was last written."""
    return {str(file): file.stat().st_mtime_ns for file in files if file.exists()}


def _values_of(option: str, arguments: Sequence[str]) -> list[str]:
    values = []
    for before, word in zip(["", *arguments], arguments):
        if before == option:
            values.append(word)
        elif word.startswith(f"{option}="):
            values.append(word.partition("=")[2])
    return values


def user_settings(source: Path, arguments: Sequence[str]) -> dict[str, str]:
    """The settings that CMake takes from the environment, a preset and options."""
    settings = variables()
    for preset in _values_of("--preset", arguments):
        view = ["--preset", preset, "-N", "--log-level=VERBOSE"]
        shown = call(["cmake", "-S", source, *view], quiet=True)
        settings.update(re.findall(r'(?m)^  (\w+)(?::\w+)?="(.*)"$', shown))
    for file in _values_of("--toolchain", arguments):
        settings["CMAKE_TOOLCHAIN_FILE"] = file
    return {**settings, **definitions(arguments)}


@dataclasses.dataclass(frozen=True)
class Build:
    folder: Path
    #: The platform that it is for, as messages call it.
    name: str
    #: Variables for CMake and for all that it starts, over our own.
    environment: Mapping[str, str] = dataclasses.field(default_factory=dict)
    #: Takes the build's output, which is then shown only after a failure.
    log: Path | None = None

    def _stamp(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / STAMP).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _file_times(self) -> dict[str, int]:
        return times_of(self.folder / name for name in _CONFIGURATION)

    def _write_stamp(self, stamp: Mapping[str, object]) -> None:
        text = json.dumps({**stamp, "files": self._file_times()}, indent=1)
        whole_file.write(self.folder / STAMP, text.encode())

    def is_untouched(self) -> bool:
        """Whether the configuration is as we left it."""
        return self._stamp().get("files") == self._file_times()

    def _inputs(
        self, source: Path, settings: Mapping[str, object], arguments: Sequence[str]
    ) -> dict[str, object]:
        return {
            "source": str(source),
            "folder": str(self.folder),
            "settings": defines(settings),
            "arguments": list(arguments),
            "variables": variables(),
        }

    def is_configured(
        self, source: Path, settings: Mapping[str, object], arguments: Sequence[str]
    ) -> bool:
        stamp, inputs = self._stamp(), self._inputs(source, settings, arguments)
        is_same = all(stamp.get(key) == value for key, value in inputs.items())
        return is_same and (self.folder / _CACHE).exists()

    def forget(self) -> None:
        """Drops the configuration. What has been compiled is kept."""
        for name in (STAMP, _CACHE, _TARGET_LIST):
            (self.folder / name).unlink(missing_ok=True)
        for sample in self.compiler_samples():
            sample.unlink()
        shutil.rmtree(self.folder / _REPLY, ignore_errors=True)

    def configure(
        self,
        source: Path,
        settings: Mapping[str, object],
        arguments: Sequence[str] = (),
    ) -> None:
        """Configures from our `settings` and the user's `arguments` alone.

        Nothing is kept from an earlier cache. Asking for the same again does nothing.
        """
        if self.is_configured(source, settings, arguments):
            return
        say(f"configuring {self.folder}")
        self.forget()
        (self.folder / _QUERY).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / _QUERY).touch()
        log = self.log
        if log is None:
            log = self.folder / "configure.log"
            log.unlink(missing_ok=True)
        # Unlike -G, this gives way to the user's generator and to a preset's.
        default = {"CMAKE_GENERATOR": "Ninja"} if shutil.which("ninja") else {}
        command = ["cmake", "-S", str(source), "-B", str(self.folder)]
        command += ["--no-warn-unused-cli", *arguments, *defines(settings)]
        env = {**default, **os.environ, **self.environment}
        status, output = attempt(command, log=log, env=env)
        if status:
            sys.stderr.write(output[max(0, output.find("CMake Error")) :])
            raise ConfigureError(self, log, output)
        self._write_stamp(self._inputs(source, settings, arguments))

    def trace_searches(self) -> str:
        """Repeats a configure that has failed, to hear what it could not find."""
        command = ["cmake", "--debug-find", str(self.folder)]
        env = {**os.environ, **self.environment}
        return attempt(command, log=Path(os.devnull), env=env)[1]

    def build(self, targets: Sequence[str], **variables: str) -> None:
        say(f"building {self.folder}")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count())
        command = ["cmake", "--build", str(self.folder), "--parallel", jobs]
        if targets:
            command += ["--target", *targets]
        env = {**os.environ, **self.environment, **variables}
        if self.log:
            call(command, env=env)
            return
        env.setdefault("NINJA_STATUS", f"[{self.name.replace('%', '%%')} %f/%t] ")
        if subprocess.call(command, stdout=sys.stderr, env=env):
            raise UserError(
                f"the build for '{self.name}' failed, as shown above; mend "
                "that, or leave that part out with --target or one of the project's "
                "options. The same command then goes on from where it stopped"
            )

    def accept_regeneration(self) -> None:
        """A build runs CMake again after an edit of the project, which is no harm."""
        if stamp := self._stamp():
            self._write_stamp(stamp)

    def compiler_samples(self) -> list[Path]:
        """The programs that CMake has linked to learn about the compilers."""
        return list(self.folder.glob("CMakeFiles/*/CMakeDetermineCompilerABI_*.bin"))

    def cache_entries(self) -> list[CacheVariable]:
        text = (self.folder / _CACHE).read_text(errors="surrogateescape")
        return [
            CacheVariable(name, kind, quoted or plain, comment.replace("\n//", ""))
            for comment, name, kind, quoted, plain in _CACHE_ENTRY.findall(text)
        ]

    def cache(self) -> dict[str, str]:
        return {entry.name: entry.value for entry in self.cache_entries()}

    def target_folders(self) -> dict[str, str]:
        """The build folder of each of its own targets, whoever configured it."""
        file = self.folder / _TARGET_LIST
        text = os.fsdecode(file.read_bytes()) if file.is_file() else ""
        found = re.findall(r"(?m)^(.*)/CMakeFiles/([^/]+)\.dir$", text)
        return {name: folder for folder, name in found}

    def has_target(self, name: str) -> bool:
        return name in self.target_folders()

    def targets(self, name: str = "*") -> list[dict[str, Any]]:
        """Its own, as CMake's file API describes them."""
        files = (self.folder / _REPLY).glob(f"target-{name}-*.json")
        described = (json.loads(file.read_bytes()) for file in files)
        return [target for target in described if not target.get("imported")]

    def _files(self, name: str, kinds: Sequence[str]) -> set[Path]:
        return {
            self.folder / artifact["path"]
            for target in self.targets(name)
            if target["type"] in kinds
            for artifact in target.get("artifacts", ())
        }

    def linked_files(self) -> set[Path]:
        """Its programs and shared libraries, built or not."""
        return self._files("*", _LINKED)

    def program_folders(self, name: str = "*") -> list[Path]:
        return sorted({file.parent for file in self._files(name, ["EXECUTABLE"])})
