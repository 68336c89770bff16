"""Packs a platform and its reference with all that they need but Python."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import tools
from ..platform import description, elf, libraries, locations
from ..platform.platforms import Platform
from ..project.steps import call, say
from . import trees

#: tar picks the compressor by these.
SUFFIXES = (".tar.xz", ".tar.gz", ".tar")

#: This keeps a bundle under 300 MB, in minutes. A user's XZ_OPT overrules this.
_XZ_DEFAULTS = "XZ_DEFAULTS=-2 -T0"

_SOURCES = Path("share", "mlir-endian", "src")
_DESCRIPTIONS = Path("share", "mlir-endian", "platforms")
_HARNESS = (
    "CMakeLists.txt",
    "lit.cfg.py",
    "lit.site.cfg.py.in",
    "utils/mlir-endian",
    "utils/mlir_endian",
)
_FOR_THE_READER = ("CHANGELOG.md", "LICENSE.txt", "README.md", "docs", "examples/suite")

#: llvm-exegesis is large, and of no use under an emulator.
_LEFT_OUT = ("llvm-exegesis", *locations.COMMAND_NAMES)


def _copy(source: Path, target: Path) -> None:
    """Copies a file or folder. Nothing writes to the copy, so a link will do."""
    if source.is_dir():
        for entry in source.iterdir():
            if entry.name != "__pycache__" and entry.exists():
                _copy(entry, target / entry.name)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source.resolve(), target)
    except OSError:
        shutil.copy2(source, target)


class _PlatformCopy:
    """One platform in one folder, which is its sysroot and its prefix at once."""

    def __init__(self, platform: Platform, top: Path) -> None:
        root = trees.root_around(platform.library_dir)
        if root is None:
            raise UserError(
                f"cannot bundle '{platform.name}': only an MLIR that "
                "'mlir-endian setup' unpacked can be bundled, with its licences"
            )
        if not platform.plugin.is_file():
            raise UserError(f"{platform.plugin} is missing; build it first")
        self.platform = platform
        self.tree = root
        self.folder = top / "platforms" / platform.name
        self._path = libraries.SearchPath(defaults=tuple(trees.library_dirs(root)))
        self._copies: dict[Path, Path] = {}

    def _place(self, source: Path, target: Path) -> None:
        """Copies a file unless `target` exists. A second copy becomes a link."""
        if target.exists():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        first = self._copies.setdefault(source.resolve(), target)
        if first == target:
            _copy(source, target)
        else:
            target.symlink_to(os.path.relpath(first, target.parent))

    def _add(self, source: Path, place: str) -> None:
        """Adds a file and the libraries that it loads."""
        self._place(source, self.folder / place / source.name)
        if not elf.processor_of(source):
            return
        for name, library in libraries.search(source, self._path).by_name.items():
            if library is None:
                raise UserError(f"cannot bundle {source}: {name} is not in {self.tree}")
            self._place(library, self.folder / "lib" / Path(name).name)

    def add_files(self) -> None:
        platform = self.platform
        for folder in tools.tool_dirs(platform):
            for file in sorted(filter(Path.is_file, folder.iterdir())):
                # Debian's scripts look for the rest of their packages.
                is_movable = elf.processor_of(file) or self.tree not in file.parents
                if is_movable and file.name not in _LEFT_OUT:
                    self._add(file, "bin")
        assert platform.library_dir
        for file in sorted(platform.library_dir.glob("libmlir_*.so*")):
            self._add(file, "lib")
        for file in sorted(platform.endian_file("lib").glob("*.so")):
            self._add(file, "lib")
        place = "libexec/mlir-endian"
        for file in sorted(platform.endian_file(place).glob("*")):
            if file.suffix == ".stock":
                self._add_record(file, self.folder / place)
            else:
                self._add(file, place)

    def _add_record(self, record: Path, folder: Path) -> None:
        """Notes the stock tool's new path, so that no run has to hash the tool."""
        digest, _, path = record.read_text(encoding="utf-8").strip().partition(" ")
        if copy := self._copies.get(Path(path).resolve()):
            path = os.path.relpath(copy, folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / record.name).write_text(f"{digest} {path}\n", encoding="utf-8")

    def add_loader(self) -> None:
        """Lets the programs start on a machine with any C library."""
        folders = [self.folder / "lib"]
        trees.write_wrapper(self.folder / "libexec" / trees.LOADER.name, folders)
        for program in filter(elf.processor_of, (self.folder / "bin").iterdir()):
            script = self.folder / "host-bin" / program.name
            trees.write_wrapper(script, folders, program)

    def add_emulator(self) -> tuple[Path, list[str]]:
        """Returns the emulator's tree, and its command for the description."""
        program, *options = self.platform.emulator
        root = trees.root_around(Path(program))
        if root is None:
            raise UserError(
                f"cannot bundle the emulator '{program}'; it must be the one that "
                "'mlir-endian setup' unpacks, which needs no library"
            )
        _copy(Path(program), self.folder / "libexec" / Path(program).name)
        here = f"$ORIGIN/../../../platforms/{self.platform.name}"
        options = [here if word == str(self.tree) else word for word in options]
        return root, [f"{here}/libexec/{Path(program).name}", *options]


def _add_licences(tree: Path, top: Path) -> None:
    folder = top / "licenses" / tree.name
    for file in tree.glob("usr/share/doc/*/copyright"):
        if file.exists():
            _copy(file, folder / f"{file.parent.name}.txt")
    for extra in (tree / trees.MANIFEST, tree / "usr/share/common-licenses"):
        if extra.exists():
            _copy(extra, folder / extra.name)


def _add_platform(platform: Platform, reference: Platform, top: Path) -> None:
    copy = _PlatformCopy(platform, top)
    copy.add_files()
    _add_licences(copy.tree, top)
    here = f"../../../platforms/{platform.name}"
    fields: dict[str, object] = {
        "name": platform.name,
        "triple": platform.triple,
        "byte_order": platform.byte_order,
        "tool_dirs": f"{here}/bin",
        "library_dir": f"{here}/lib",
        "endian_prefix": here,
        "host_tool_dirs": f"../../../platforms/{reference.name}/host-bin",
        "lit_dir": "..",
        "reference": f"{reference.name}.ini",
        "blob_memory": platform.blob_memory,
    }
    if platform.emulator:
        tree, command = copy.add_emulator()
        _add_licences(tree, top)
        fields["emulator"] = command
    else:
        copy.add_loader()
        fields["loader"] = f"{here}/libexec/{trees.LOADER.name}"
    description.write(top / _DESCRIPTIONS / f"{platform.name}.ini", fields)


def _add_harness(reference: Platform, top: Path) -> None:
    for name in _HARNESS:
        _copy(locations.SOURCE_ROOT / name, top / _SOURCES / name)
    for name in _FOR_THE_READER:
        _copy(locations.SOURCE_ROOT / name, top / name)
    (top / "bin").mkdir()
    for name in locations.COMMAND_NAMES:
        (top / "bin" / name).symlink_to(".." / _SOURCES / "utils" / "mlir-endian")
    if reference.lit_dir is None:
        raise UserError(f"{reference.file}: set lit_dir, so that lit can be bundled")
    _copy(reference.lit_dir / "lit", top / _DESCRIPTIONS.parent / "lit")


def _add_aliases(members: Sequence[Platform], top: Path) -> None:
    """Makes the commands' default platforms mean the bundle's own."""
    for platform in members:
        alias = platform.triple.split("-")[0] if platform.emulator else "native"
        if not (link := top / _DESCRIPTIONS / f"{alias}.ini").exists():
            link.symlink_to(f"{platform.name}.ini")


def write(platform: Platform, reference: Platform, output: Path) -> None:
    """Writes the archive, which appears only once it is whole."""
    if locations.bundled_platforms_dir():
        raise UserError("this is a bundle already; use a checkout or an installation")
    if not output.name.endswith(SUFFIXES):
        raise UserError(f"the name '{output}' must end in {' or '.join(SUFFIXES)}")
    if output.is_dir() or not output.parent.is_dir():
        raise UserError(f"cannot write a file at '{output}'")
    if reference.emulator:
        raise UserError(f"the reference '{reference.name}' must not need an emulator")
    is_own_reference = platform.file.samefile(reference.file)
    members = [reference] if is_own_reference else [reference, platform]
    if platform.name == reference.name and not is_own_reference:
        raise UserError(f"both platforms are called '{platform.name}'; rename one")

    with tempfile.TemporaryDirectory(prefix=".bundle-", dir=output.parent) as scratch:
        top = Path(scratch, f"mlir-endian-{platform.name}").absolute()
        (top / _DESCRIPTIONS).mkdir(parents=True)
        for member in members:
            _add_platform(member, reference, top)
        _add_aliases(members, top)
        _add_harness(reference, top)
        say(f"packing {output}")
        packed = top.with_name(output.name)
        anonymous = ["--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX,go-w"]
        tar = ["tar", "--auto-compress", "--sort=name", *anonymous, "-cf"]
        call(
            ["env", _XZ_DEFAULTS, *tar, packed, "-C", top.parent, top.name], quiet=True
        )
        packed.replace(output)
