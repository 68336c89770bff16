"""Builds a Bazel workspace, unedited, for a platform and for its reference.

client      runs Bazel
toolchain   gives each side a platform and a C++ toolchain
repairs     compiles ours against the workspace's MLIR, and adds them to its links
outputs     copies what was built into the side's folder
tests       lists the tests there, for the harness
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ...errors import UserError
from ...execution import plain_start
from ...platform import description
from ...platform.platforms import Platform
from .. import own_mlir, record
from ..building import BuildRequest
from ..steps import locked, say
from . import outputs, repairs, toolchain
from .client import Bazel
from .tests import TestFinder
from .toolchain import PACKAGE, Packages, Toolchain, Usual

_MARKERS = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")

_TEST_FILTERS = tuple(
    f"--test_{kind}_filters" for kind in ("lang", "size", "tag", "timeout")
)

_MOST_ATTEMPTS = 3

_DESCRIBE = f"--aspects=//{PACKAGE}:describe.bzl%describe"


def is_meant(source: Path, names: Sequence[str]) -> bool:
    """Where a project has CMake too, only a label as a target chooses Bazel."""
    has_label = any(re.search(r"^-?[@:]|//|\.\.\.$", name) for name in names)
    is_workspace = any((source / name).is_file() for name in _MARKERS)
    return is_workspace and (has_label or not (source / "CMakeLists.txt").exists())


@dataclasses.dataclass
class _Side:
    toolchain: Toolchain
    folder: Path
    bazel: Bazel
    patterns: Sequence[str]
    #: The files that the last `make` left, by their paths in `folder`.
    products: set[str] = dataclasses.field(default_factory=set)

    @property
    def platform(self) -> Platform:
        return self.toolchain.platform

    def find_own_mlir(self) -> list[str]:
        """The labels of the libraries that compile MLIR's core. This builds nothing."""
        self.toolchain.write()
        words = [_DESCRIBE, "--output_groups=endian"]
        report = self.bazel.run(
            "analyse the targets", "build", *words, "--", *self.patterns
        )
        return sorted(
            {label for each in report.descriptions() for label in each["mlir"]}
        )

    def make(self, own_labels: Sequence[str], reference: Path) -> bool:
        """Builds the targets, and makes the folder a platform. True if any was new."""
        say(f"building {self.folder}")
        compiler = self.toolchain.write()
        if own_labels:
            folder = self.folder / own_mlir.FOLDER
            launcher = repairs.launcher_for_own(
                self.bazel, self.toolchain, compiler, own_labels, folder
            )
        else:
            launcher = repairs.launcher_for_platform(self.platform)
        self.toolchain.write_linker(launcher)
        words = [_DESCRIBE, "--output_groups=+endian"]
        purpose = f"build for '{self.platform.name}'"
        report = self.bazel.run(purpose, "build", *words, "--", *self.patterns)

        taken = outputs.Outputs(self.toolchain, self.folder, report.execution_root)
        described = report.descriptions()
        tests = [each for each in described if each["kind"].endswith("_test")]
        for each in (each for each in described if not each["kind"].endswith("_test")):
            for file in each["files"]:
                taken.take(file)
            if each["manifest"]:
                taken.take_runfiles(each["manifest"], each["runfile"])
        executables = (report.execution_root / test["executable"] for test in tests)
        record.check_processor(self.platform, executables)
        finder = TestFinder(self.bazel, report, self.toolchain.usual.report)
        listing = finder.find(tests, taken)
        taken.link_programs({Path(test["runfile"]).name for test in tests})
        self._describe(reference, finder.lit_folder)
        listing.write(self.folder)
        self.products = taken.names
        return taken.has_changed

    def _describe(self, reference: Path, lit_folder: Path | None) -> None:
        # The workspace's FileCheck and the like, as the reference has them.
        usual = {f.name for d in self.platform.host_tool_dirs for f in d.iterdir()}
        own = (reference / outputs.BIN).iterdir()
        host_tools = self.folder / "host-bin"
        outputs.link_all(host_tools, {f.name: str(f) for f in own if f.name in usual})
        file = self.folder / description.IN_FOLDER
        fields = {
            "name": self.platform.name,
            "inherit": self.platform.file,
            "build_dir": os.path.relpath(self.folder, file.parent),
            "packages": self.platform.packages,
            "reference": reference,
            "tool_dirs": self.folder / outputs.BIN,
            "host_tool_dirs": host_tools,
            "lit_dir": lit_folder,
        }
        description.write(file, fields)


def _bazel_for(request: BuildRequest, target: Platform, packages: Packages) -> Bazel:
    """The user's Bazel, with what both sides need. They share one server."""
    bazel = Bazel.of(request.source, request.arguments).with_options(
        f"--package_path=%workspace%:{packages.root}",
        "--build_runfile_manifests",
        "--nobuild_runfile_links",
        "--ui_event_filters=-info",
        "--show_result=0",
        "--strip=never",
        # A sandbox has a /tmp of its own, and our files may lie in the real one.
        "--sandbox_add_mount_pair=/tmp",
    )
    # Only the server's own environment reaches an action that is given none.
    variables = plain_start.environment(target, packages.root / "start")
    # With other startup options, Bazel replaces a server that lacks it, and back.
    mark = hashlib.sha256(ascii(variables).encode()).hexdigest()[:12]
    startup = [*bazel.startup_options, f"--host_jvm_args=-Dmlir.endian={mark}"]
    return dataclasses.replace(bazel, startup_options=startup, environment=variables)


def _check(platform: Platform, folder: Path) -> None:
    if platform.emulator and not platform.triple.startswith("s390x-"):
        raise UserError(
            f"a Bazel workspace can be built for s390x, but not {platform.triple}"
        )
    if (folder / "CMakeCache.txt").exists():
        raise UserError(f"{folder} has a CMake build; give another -B")
    record.check_folder(platform, folder)


def _choose_as_bazel_test(bazel: Bazel, usual: Usual, patterns: Sequence[str]) -> Bazel:
    """`bazel build` would ignore the filters, and get a test back through a suite."""
    options = [
        f"{name}={value}"
        for name in _TEST_FILTERS
        for value in usual.report.option(name)[-1:]
        if value
    ]
    is_narrowed = options or any(each.startswith("-") for each in patterns)
    return bazel.with_options(*options, "--build_tests_only") if is_narrowed else bazel


def _first_edit(workspace: Path, output: Path, since: int) -> str | None:
    """This is much quicker than asking Bazel, which would analyse a side anew."""
    for parent, below, files in os.walk(workspace):
        below[:] = [n for n in below if n != ".git" and Path(parent, n) != output]
        for path in (*(os.path.join(parent, name) for name in files), parent):
            with contextlib.suppress(FileNotFoundError):
                if os.stat(path).st_ctime_ns >= since:
                    return path
    return None


def _build_in_step(sides: Sequence[_Side], labels: Sequence[str], output: Path) -> None:
    """An edit since the reference was built would reach the target alone."""
    workspace, reference = sides[0].bazel.workspace, sides[0].folder
    for attempt in range(_MOST_ATTEMPTS):
        # The file system's clock is the one that dates an edit.
        os.utime(sides[-1].folder)
        start = sides[-1].folder.stat().st_ctime_ns
        if not sides[0].make(labels, reference) and attempt:
            return
        for side in sides[1:]:
            side.make(labels, reference)
        if not (edited := _first_edit(workspace, output, start)):
            return
    raise UserError(
        f"{edited} kept changing during the build, so the two sides may differ; "
        "if that is a log, write it outside the workspace"
    )


def build(
    target: Platform, reference: Platform, folder: Path, request: BuildRequest
) -> None:
    """Makes a pair in `folder`."""
    folders = {each: (folder / each.name).resolve() for each in (reference, target)}
    for platform, place in folders.items():
        _check(platform, place)
    packages = Packages.of(request.source)
    patterns = [*(request.targets or ["//..."]), f"-//{PACKAGE}/..."]
    with locked(folder / "pair"), locked(packages.root):
        pair = record.withdraw(folders[target], folders[reference], request.command)
        bazel = _bazel_for(request, target, packages)
        usual = toolchain.prepare(bazel, packages)
        bazel = _choose_as_bazel_test(bazel, usual, request.targets)
        sides = []
        for platform, place in folders.items():
            own = Toolchain(packages, platform, usual)
            sides.append(_Side(own, place, bazel.with_options(*own.options), patterns))
        _build_in_step(sides, sides[0].find_own_mlir(), folder.resolve())
        record.complete(pair, {name for side in sides for name in side.products})
