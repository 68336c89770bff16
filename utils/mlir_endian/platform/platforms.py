"""Platforms as data: finds and reads the files that describe them."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..options import BLOB_ORDERS
from . import built_in, description, locations
from .locations import UNFINISHED

#: The platforms that `mlir-endian setup` builds unless it is told others.
BUILT_IN = ("native", "s390x")

_PATH_KEYS = (
    "endian_prefix",
    "library_dir",
    "lit_dir",
    "loader",
    "mlir_dir",
    "packages",
    "sysroot",
)

#: The fields that may lead into a tree of Debian's packages.
_TREE_KEYS = (
    "emulator",
    "host_tool_dirs",
    "library_dir",
    "loader",
    "sysroot",
    "tool_dirs",
)

_BIG_ENDIAN_CPU = re.compile(
    r"s390x?|systemz|sparc(v9|64)?|(powerpc|ppc)(64)?|mips(64)?|m68k|\w+(_be|eb)"
)


@dataclasses.dataclass(frozen=True)
class Platform:
    """A set of tools and the way to run them. See docs/reference/platforms.md."""

    name: str
    file: Path
    triple: str
    byte_order: str
    emulator: tuple[str, ...] = ()
    tool_dirs: tuple[Path, ...] = ()
    library_dir: Path | None = None
    endian_prefix: Path | None = None
    host_tool_dirs: tuple[Path, ...] = ()
    lit_dir: Path | None = None
    loader: Path | None = None
    sysroot: Path | None = None
    reference: str = "native"
    #: Programs of this machine that tests may call although they contain MLIR.
    host_tools: tuple[str, ...] = ()
    #: More tools that read TensorFlow's text graphs with TensorFlow's own code.
    graph_tools: tuple[str, ...] = ()
    #: The real path of the folder in which a project has been built for it.
    build_dir: Path | None = None
    #: The folder of MLIRConfig.cmake, unless that is in `library_dir`.
    mlir_dir: Path | None = None
    #: The tools' default for --endian-blob-memory. If empty, they are not told.
    blob_memory: str = ""
    #: The tree that `build --with` has made, which takes the place of the shared one.
    packages: Path | None = None

    def endian_file(self, *parts: str) -> Path:
        """A file of the mlir-endian build for this platform. It may not exist."""
        if self.endian_prefix is None:
            raise UserError(
                f"{self.file}: set endian_prefix to a build of mlir-endian for "
                f"{self.triple}, or inherit from a platform that has one"
            )
        return self.endian_prefix.joinpath(*parts)

    @property
    def starter(self) -> tuple[str, ...]:
        """The words that go before one of its programs: an emulator or a loader."""
        return self.emulator or ((str(self.loader),) if self.loader else ())

    @property
    def plugin(self) -> Path:
        return self.endian_file("lib", "EndianPlugin.so")

    def library_variables(self, given: Mapping[str, str]) -> dict[str, str]:
        """What to set, over `given`, so that its libraries and headers are found."""
        root = self.packages or self.sysroot
        if root is None:
            return {}
        libraries = [*root.glob("usr/lib/*-linux-*"), root / "usr/lib"]
        modules = [folder / "pkgconfig" for folder in [*libraries, root / "usr/share"]]
        variables = {
            "PKG_CONFIG_SYSROOT_DIR": str(root),
            "PKG_CONFIG_LIBDIR": os.pathsep.join(map(str, modules)),
        }
        if not self.sysroot:
            libraries += root.glob("lib/*-linux-*")
            headers = [*root.glob("usr/include/*-linux-*"), root / "usr/include"]
            for name, folders in (
                ("C_INCLUDE_PATH", headers),
                ("CPLUS_INCLUDE_PATH", headers),
                ("LIBRARY_PATH", libraries),
                ("LD_LIBRARY_PATH", libraries),
            ):
                entries = [given.get(name), *map(str, folders)]
                variables[name] = os.pathsep.join(filter(None, entries))
        return variables


def _known_files() -> dict[str, Path]:
    """Every platform that has a name. The first place to give a name wins."""
    listed = os.environ.get("MLIR_ENDIAN_PLATFORM_PATH", "").split(os.pathsep)
    files: dict[str, Path] = {}
    bundled = locations.bundled_platforms_dir()
    folders = [*map(Path, filter(None, listed)), locations.user_platforms_dir()]
    for folder in [*folders, bundled] if bundled else folders:
        # Unlike pathlib, this passes over a home that cannot be entered.
        if os.path.isdir(folder):
            for file in sorted(folder.glob("*.ini")):
                files.setdefault(file.stem, file)
    if bundled:
        return files
    installed = []
    if prefix := os.environ.get("MLIR_ENDIAN_PREFIX"):
        installed.append(Path(prefix, description.IN_FOLDER))
    if locations.installed_prefix():
        installed.append(locations.INSTALLED_PLATFORM)
    for file in installed:
        if file.is_file():
            files.setdefault(description.read(file).get("name", "native"), file)
    for build in sorted(locations.build_dir("native").parent.glob("*")):
        # A set-up that was interrupted has described a platform but not built it.
        if (build / description.IN_FOLDER).is_file() and not (
            build / UNFINISHED
        ).exists():
            files.setdefault(build.name, build / description.IN_FOLDER)
    return files


def known_names() -> list[str]:
    files = _known_files()
    if bundled := locations.bundled_platforms_dir():
        # Its `native` and `s390x` may be links to the platforms that it has.
        links = {file for file in bundled.iterdir() if file.is_symlink()}
        return sorted(name for name, file in files.items() if file not in links)
    return sorted({*BUILT_IN, *files})


def possible_names() -> list[str]:
    """The known names, and those that can be set up."""
    can_set_up = () if locations.bundled_platforms_dir() else built_in.NAMES
    return sorted({*can_set_up, *_known_files()})


def _is_path(name: str) -> bool:
    return name.endswith(".ini") or Path(name).name != name


def _find(name: str, base: Path) -> Path:
    """The file for a platform's name, or for a path relative to `base`."""
    is_path = _is_path(name)
    known = {} if is_path else _known_files()
    if name in known:
        return known[name]
    for file in (base / name / description.IN_FOLDER, base / name):
        if file.is_file():
            return file.parent.resolve() / file.name
    if is_path:
        raise UserError(f"no platform file or build folder at '{base / name}'")
    if name not in possible_names():
        choices = [*possible_names(), "or the path of a platform file"]
        advice = built_in.advice_for_unknown(name, choices)
        raise UserError(f"unknown platform '{name}'; {advice}")
    wanted = built_in.PLATFORMS.get(name)
    if wanted and wanted.arch and (native := known.get(wanted.reference)):
        on_hardware = description.read(native).get("triple", "")
        if on_hardware.startswith(f"{wanted.arch}-"):
            return native
    raise built_in.NotBuilt(name)


def _private_folder(prefix: Path) -> Path:
    """Where an installation has the plugin. Its own description says so."""
    file = prefix / description.IN_FOLDER
    folder = (
        description.read(file).get("endian_prefix") if os.path.isfile(file) else None
    )
    return Path(os.path.normpath(file.parent / folder)) if folder else prefix


def _parse_field(file: Path, key: str, text: str) -> Any:
    def to_path(line: str) -> Path:
        return Path(os.path.normpath(file.parent / os.path.expanduser(line)))

    if key in ("tool_dirs", "host_tool_dirs"):
        return tuple(to_path(line) for line in text.split("\n") if line)
    if key in ("host_tools", "graph_tools"):
        return tuple(text.replace(",", " ").split())
    if key == "endian_prefix" and text:
        return _private_folder(to_path(text))
    if key == "build_dir":
        return to_path(text).resolve() if text else None
    if key in _PATH_KEYS:
        return to_path(text) if text else None
    if key == "emulator":
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise UserError(f"{file}: emulator: {str(error).lower()}") from None
        return tuple(w.replace("$ORIGIN", str(file.parent.absolute())) for w in words)
    if key == "reference":
        return str(to_path(text).absolute()) if _is_path(text) else text or "native"
    if key == "byte_order" and text not in ("big", "little"):
        raise UserError(f"{file}: byte_order is '{text}', but must be big or little")
    if key == "blob_memory" and text not in BLOB_ORDERS:
        raise UserError(f"{file}: blob_memory is '{text}', but must be host or little")
    if key in ("name", "triple", "byte_order", "blob_memory"):
        return text
    keys = [f.name for f in dataclasses.fields(Platform) if f.name != "file"]
    raise UserError(f"{file}: unknown key '{key}'; use inherit, {', '.join(keys)}")


def _needed_paths(platform: Platform) -> list[Path]:
    emulator = [Path(word) for word in platform.emulator if os.path.isabs(word)]
    return [*platform.tool_dirs, *platform.host_tool_dirs, *emulator]


def _read(file: Path, children: tuple[Path, ...]) -> Platform:
    if file.resolve() in children:
        raise UserError(f"{file}: this platform inherits from itself")
    texts = description.read(file)
    parent = texts.pop("inherit", None)
    fields = {key: _parse_field(file, key, text) for key, text in texts.items()}
    fields["name"] = fields.get("name") or file.stem
    if "triple" in fields:
        is_big = _BIG_ENDIAN_CPU.fullmatch(fields["triple"].lower().split("-")[0])
        fields.setdefault("byte_order", "big" if is_big else "little")
    if (words := fields.get("emulator")) and not shutil.which(words[0]):
        # Set-up unpacks an emulator, and does not install it.
        for unpacked in locations.cache_root().glob("*-qemu-*/usr/bin/*"):
            if unpacked.name == words[0]:
                fields["emulator"] = (str(unpacked), *words[1:])
    if parent:
        base = _read(_find(parent, file.parent), (*children, file.resolve()))
        if root := fields.get("packages"):
            if not root.exists():
                raise UserError(f"{root} is gone; build the project again")
            base = with_packages(base, root)
        for key in ("tool_dirs", "host_tool_dirs", "host_tools", "graph_tools"):
            fields[key] = fields.get(key, ()) + getattr(base, key)
        return dataclasses.replace(base, file=file, **fields)
    if not fields.get("triple"):
        raise UserError(f"{file}: set triple, or inherit from another platform")
    platform = Platform(file=file, **fields)
    is_built = file.parts[-2:] == description.IN_FOLDER.parts[-2:]
    if is_built and not all(map(os.path.exists, _needed_paths(platform))):
        moved = {key: _follow_cache(value) for key, value in fields.items()}
        return Platform(file=file, **moved)
    return platform


def _follow_cache(value: Any) -> Any:
    """A field, with each path into a lost tree leading to the present cache.

    The cache may have moved, and a prefix may have come from another machine.
    """
    if isinstance(value, tuple):
        return tuple(map(_follow_cache, value))
    if value is None or not os.path.isabs(value):
        return value
    path = Path(value)
    for old in (path, *path.parents):
        if built_in.TREE_NAME.fullmatch(old.name) and not os.path.exists(old):
            new = locations.cache_root() / old.name
            if not new.exists():
                raise built_in.TreeIsGone(old)
            return type(value)(new / path.relative_to(old))
    return value


def _into_tree(value: Any, root: Path) -> Any:
    """A field, with each path into the tree that `root` was made from leading there."""
    if isinstance(value, tuple):
        return tuple(_into_tree(item, root) for item in value)
    path = Path(value or "")
    for old in (path, *path.parents):
        if old.name.partition("-with-")[0] == root.name.partition("-with-")[0]:
            return type(value)(root / path.relative_to(old))
    return value


def with_packages(platform: Platform, root: Path) -> Platform:
    """The platform, with a tree of `build --with` in place of the shared one."""
    fields = {key: _into_tree(getattr(platform, key), root) for key in _TREE_KEYS}
    if (root / built_in.NAMED_PROGRAMS).is_dir():
        fields["tool_dirs"] += (root / built_in.NAMED_PROGRAMS,)
    return dataclasses.replace(platform, packages=root, **fields)


def is_named(platform: Platform, name: str) -> bool:
    with contextlib.suppress(UserError):
        return load(name).file == platform.file
    return False


def name_of(platform: Platform) -> str:
    """The shortest way to name a platform on a command line."""
    names = map(str, filter(None, (platform.name, platform.build_dir)))
    return next((n for n in names if is_named(platform, n)), str(platform.file))


def _builds_near(platform: Platform) -> Iterator[Platform]:
    if not platform.emulator:
        yield platform
    names = [platform.reference, "native"]
    if platform.endian_prefix:
        names += [str(platform.endian_prefix.parent / name) for name in names]
    for name in names:
        with contextlib.suppress(UserError):
            yield load(name)
    yield platform


def find_built(
    platform: Platform, *parts: str, may_emulate: bool = False
) -> tuple[Platform, Path] | None:
    """A file of ours that does one job in any build, and the build that has it.

    That is the nearest to `platform` whose programs run here without an emulator.
    """
    for build in _builds_near(platform):
        is_usable = build.endian_prefix and (may_emulate or not build.emulator)
        if is_usable and (file := build.endian_file(*parts)).is_file():
            return build, file.absolute()
    return None


def load(name: str) -> Platform:
    """Reads a platform, given its name, its file or its build folder.

    Raises `built_in.NotSetUp` where `mlir-endian setup` has work to do first.
    """
    return _read(_find(name, Path()), ())
