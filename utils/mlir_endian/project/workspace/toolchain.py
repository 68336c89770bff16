"""Writes the Bazel packages that give each side its platform and its toolchains.

They lie outside the workspace, and Bazel finds them through --package_path.
"""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ... import whole_file
from ...errors import UserError
from ...execution import rules
from ...platform import locations
from ...platform.platforms import Platform
from ..steps import attempt, call
from .client import Bazel, BazelError, Report

PACKAGE = "_mlir_endian"

_OLDEST_BAZEL = 7

_STARLARK = locations.SOURCE_ROOT / "utils" / "bazel" / "workspace"

#: Those of a toolchain's flags that name no file and no processor.
_PORTABLE_FLAG = re.compile(r"-(std=|[DUOg]|Wno-|f(?!module))")

_BINUTILS = ("ar", "cpp", "dwp", "gcov", "ld", "nm", "objcopy", "objdump", "strip")


def literal(value: object) -> str:
    """In Starlark, whose strings are bytes."""
    return json.dumps(value, ensure_ascii=False)


@dataclasses.dataclass(frozen=True)
class Packages:
    """The folder that goes on the package path."""

    root: Path
    workspace: Path

    @classmethod
    def of(cls, workspace: Path) -> Packages:
        """In the cache, since //... would find them in a -B within the workspace."""
        # Bazel loads them all, so none may be left from other Starlark than this.
        texts = [file.read_bytes() for file in sorted(_STARLARK.iterdir())]
        key = hashlib.sha256(b"".join([bytes(workspace), *texts])).hexdigest()[:12]
        return cls(locations.cache_root() / "bazel" / key, workspace)

    def write(self, name: str, text: str) -> Path:
        file = self.root / PACKAGE / name
        whole_file.update(file, os.fsencode(text))
        # Bazel would take even a needless chmod for a change.
        if text.startswith("#!") and not os.access(file, os.X_OK):
            file.chmod(0o755)
        return file

    def write_package(self, folder: str, macro: str, **arguments: object) -> None:
        """Its BUILD file calls `macro`, which is such as "toolchain.bzl%side"."""
        file, _, name = macro.partition("%")
        listed = "".join(f"    {k} = {literal(v)},\n" for k, v in arguments.items())
        self.write(
            f"{folder}/BUILD",
            f'load("//{PACKAGE}:{file}", "{name}")\n'
            'package(default_visibility = ["//visibility:public"])\n'
            f"{name}(\n{listed})\n",
        )


@dataclasses.dataclass(frozen=True)
class Usual:
    """The platform and the compiler that the workspace would use by itself."""

    platform: str
    #: Such as "fastbuild".
    mode: str
    #: "clang", or else some name for GCC.
    kind: str
    program: str
    #: For each mode, since a transition may choose another.
    c_flags: Mapping[str, Sequence[str]]
    cxx_flags: Mapping[str, Sequence[str]]
    link_flags: Sequence[str]
    #: Unlike a build's, it has the options that a bazelrc gives to tests.
    report: Report


def _refuse_forced_toolchain(report: Report) -> None:
    option = "--incompatible_enable_cc_toolchain_resolution"
    if report.option(option)[-1:] in (["0"], ["false"], ["no"]):
        forced = report.option("--crosstool_top") or ["this machine's"]
        raise UserError(
            f"the workspace turns off {option}, and so forces the C++ toolchain "
            f"{forced[-1]}; add that option to your arguments"
        )


def _starlark_for(version: int) -> dict[str, str]:
    """The text of each file. One such as rules-9.bzl is for Bazel 9 and later."""
    if version < _OLDEST_BAZEL:
        raise UserError(f"'build' needs Bazel {_OLDEST_BAZEL} or later, not {version}")
    texts = {}
    for file in sorted(_STARLARK.iterdir()):
        name, _, since = file.stem.partition("-")
        if int(since or 0) <= version:
            texts[name + file.suffix] = file.read_text(encoding="utf-8")
    return texts


def prepare(bazel: Bazel, packages: Packages) -> Usual:
    """Writes what the sides share, and asks what the workspace would use by itself."""
    texts = _starlark_for(bazel.version())
    python = texts.pop("python.bzl")
    for name, text in texts.items():
        packages.write(name, text)
    packages.write_package(".", "toolchain.bzl%shared")
    usual = _probe(bazel, packages)
    # Without modules, a label has one @, and a repository's name no +.
    has_modules = usual.platform.startswith("@@")
    packages.write("python.bzl", python if has_modules else python.replace("+//", "//"))
    packages.write_package("python", "python.bzl%python", interpreter=sys.executable)
    return usual


def _probe(bazel: Bazel, packages: Packages) -> Usual:
    shown = packages.root / PACKAGE / "probe.cquery"
    words = ["--output=starlark", f"--starlark:file={shown}", f"//{PACKAGE}:probe"]
    try:
        report = bazel.run("find the workspace's own C++ toolchain", "cquery", *words)
    except BazelError as error:
        _refuse_forced_toolchain(error.report)
        raise
    _refuse_forced_toolchain(report)
    return Usual(**json.loads(report.text), report=report)


@dataclasses.dataclass(frozen=True)
class Toolchain:
    packages: Packages
    platform: Platform
    usual: Usual

    @property
    def _name(self) -> str:
        return re.sub(r"[^\w-]", "_", self.platform.name)

    @property
    def _prefix(self) -> str:
        return f"{rules.gnu_triple(self.platform)}-" if self.platform.emulator else ""

    @property
    def _is_clang(self) -> bool:
        return "clang" in self.usual.kind

    @property
    def suffix(self) -> str:
        """Keeps its outputs apart from those of the user's own builds."""
        return f"endian-{self._name}"

    @property
    def options(self) -> list[str]:
        """What makes Bazel use it."""
        package = f"//{PACKAGE}/{self._name}"
        options = [
            f"--platforms={package}:platform",
            f"--extra_toolchains={package}:all",
        ]
        options += [f"--platform_suffix={self.suffix}", "--dynamic_mode=off"]
        # Many a select() still asks for this, and not for the platform.
        return [*options, "--cpu=s390x"] if self.platform.emulator else options

    def _find(self, name: str, first: Sequence[str] = ()) -> str:
        folders = os.pathsep.join([*first, *os.get_exec_path()])
        if found := shutil.which(name, path=folders):
            return found
        raise UserError(f"the build for '{self.platform.name}' needs {name} on PATH")

    def _compiler(self) -> list[str]:
        """The workspace's own or its cross compiler, unless Bazel downloads that."""
        own, flags = Path(self.usual.program), rules.compiler_flags(self.platform)
        if not own.is_absolute():
            own = Path(self._find("clang" if self._is_clang else "gcc"))
        if not self.platform.emulator:
            return [str(own), *flags]
        if self._is_clang:
            return [str(own), f"--target={rules.gnu_triple(self.platform)}", *flags]
        version = "".join(re.findall(r"gcc(-[\d.]+)$", own.name))
        # It may lie in the folder of a cache's links.
        return [self._find(f"{self._prefix}gcc{version}", [str(own.parent)]), *flags]

    def _write_script(self, name: str, lines: Sequence[str]) -> Path:
        variables = self.platform.library_variables({}).items()
        exports = [f"export {key}={shlex.quote(value)}" for key, value in variables]
        text = "".join(f"{line}\n" for line in ["#!/bin/sh", *exports, *lines])
        return self.packages.write(f"{self._name}/{name}", text)

    def _flags(self) -> dict[str, dict[str, list[str]]]:
        """Those for all languages, and those that C++ adds."""
        # For `diff`. Tables of lines cost little, and the mode's own -g wins.
        debug = ["-g1", f"-fdebug-prefix-map=/proc/self/cwd={self.packages.workspace}"]
        shared, added = {}, {}
        for mode, flags in self.usual.c_flags.items():
            shared[mode] = [*debug, *filter(_PORTABLE_FLAG.match, flags)]
            cxx_flags = filter(_PORTABLE_FLAG.match, self.usual.cxx_flags[mode])
            added[mode] = [flag for flag in cxx_flags if flag not in flags]
        return {"c_flags": shared, "cxx_flags": added}

    def write(self) -> Path:
        """Returns the compiler, which is a script."""
        tools = {name: shutil.which(self._prefix + name) for name in _BINUTILS}
        config = {
            "parent": self.usual.platform,
            "constraints": ["@@platforms//cpu:s390x"] if self.platform.emulator else [],
            "triple": self.platform.triple,
            "cpu": self.platform.triple.partition("-")[0],
            "compiler": "clang" if self._is_clang else "gcc",
            "tools": {"gcc": "compile"}
            | {k: v or "/bin/false" for k, v in tools.items()},
            **self._flags(),
        }
        self.packages.write_package(self._name, "toolchain.bzl%side", **config)
        if not (self.packages.root / PACKAGE / self._name / "link").exists():
            self.write_linker([])
        compiler = self._compiler()
        # Bazel sees a change of this script, but none of a file that it names.
        version = call([compiler[0], "--version"], quiet=True).partition("\n")[0]
        compiles = (
            f'case " $* " in *" -"[cES]" "*) exec {shlex.join(compiler)} "$@" ;; esac'
        )
        return self._write_script(
            "compile", [f"# {version}", compiles, 'exec "${0%/*}/link" "$@"']
        )

    def write_linker(self, launcher: Sequence[str]) -> None:
        """A change of `launcher` makes Bazel link anew, and compile nothing."""
        words, last = [*launcher, *self._compiler(), "-Wl,--no-as-needed"], ""
        has_gold = shutil.which(f"{self._prefix}ld.gold")
        if has_gold and any(
            flag.startswith("-fuse-ld=") for flag in self.usual.link_flags
        ):
            words.append("-fuse-ld=gold")
        # Many a bazelrc asks for LLD, which knows s390x only from version 18.
        has_lld = self.platform.emulator and shutil.which("ld.lld")
        if (
            has_lld
            and attempt(["ld.lld", "-melf64_s390", "-v"], log=Path(os.devnull))[0]
        ):
            last = " -fuse-ld=gold" if has_gold else " -fuse-ld=bfd"
        if self.platform.packages and not self.platform.sysroot:
            folders = self.platform.library_variables({})["LD_LIBRARY_PATH"]
            words += ["-Xlinker", f"-rpath={folders}", "-Wl,--disable-new-dtags"]
        self._write_script(
            "link", [f'exec {shlex.join(words)} "$@" -lstdc++ -lm{last}']
        )
