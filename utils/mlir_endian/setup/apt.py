"""Gets packages through this machine's apt, with its mirror, proxy and settings."""

from __future__ import annotations

import contextlib
import difflib
import functools
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import UserError
from ..options import is_true
from ..platform import locations
from ..platform.built_in import DEBIAN_13, EXPERIMENTAL, OWN_RELEASE, UNSTABLE
from ..project.steps import attempt, call, say

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

_OFFLINE = "MLIR_ENDIAN_OFFLINE"

#: The list of every package's files, under the name that apt-file gives it.
_CONTENTS_INDEX = """Acquire::IndexTargets::deb::Contents-deb {{
  MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
  KeepCompressed "true";
  KeepCompressedAs "gz";
  DefaultEnabled "{is_enabled}";
}};
"""

_INSTALLING = threading.Lock()


class Unavailable(UserError):
    """An archive does not offer a package, or did not deliver it."""


def _refuse_if_offline(action: str) -> None:
    """Raises UserError if the user has forbidden installations and downloads."""
    setting = os.environ.get(_OFFLINE)
    if is_true(setting) if setting else locations.OFFLINE_MARKER.exists():
        raise UserError(f"{_OFFLINE} forbids {action}; set it to 0 to allow that")


def _output_of(*argv: str | Path) -> str:
    if not shutil.which(argv[0]):
        raise UserError(
            "setup needs apt and dpkg; elsewhere, use a bundle, or build with "
            "'cmake -DMLIR_DIR=...' and pass the build folder as --platform"
        )
    return subprocess.run(argv, capture_output=True, text=True, check=False).stdout


def _first_complaint(status: int, output: str) -> str:
    lines = output.splitlines() or [f"status {status}"]
    errors = [line[3:] for line in lines if line.startswith("E: ")]
    return " ".join((errors or lines)[0].split())


def title(suite: str) -> str:
    titles = {OWN_RELEASE: "this system's release", DEBIAN_13: "Debian 13"}
    return titles.get(suite, f"Debian {suite}")


@functools.cache
def architecture() -> str:
    """Debian's name for this machine's processor."""
    return _output_of("dpkg", "--print-architecture").strip()


def install(packages: Sequence[str]) -> None:
    """Installs those of `packages` that are missing."""
    with _INSTALLING:
        _install(packages)


def _install(packages: Sequence[str]) -> None:
    states = _output_of("dpkg-query", "-Wf=${Package} ${Status}\n", *packages)
    have = {s.split()[0] for s in states.splitlines() if s.endswith(" ok installed")}
    missing = [package for package in packages if package not in have]
    if not missing:
        return
    _refuse_if_offline(f"installing {' '.join(missing)}")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise UserError(
            f"sudo is missing; as root, run: apt-get install {' '.join(missing)}"
        )
    say(f"installing{' through sudo' if sudo else ''}: {' '.join(missing)}")
    as_root = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
    # This finishes an installation that was interrupted.
    # If another one still holds the lock, apt-get below waits for it.
    attempt([*as_root, "dpkg", "--configure", "--pending"])
    # A broken source may not be one that we need. If it is, the install fails.
    status, output = attempt([*as_root, "apt-get", "-qq", "update"])
    if status:
        complaint = _first_complaint(status, output)
        say(f"carrying on, although 'apt-get update' says: {complaint}")
    options = ["-qy", "-oDPkg::Lock::Timeout=600", "--no-install-recommends"]
    call([*as_root, "apt-get", *options, "install", *missing])


def _debian_mirrors(*options: str) -> list[str]:
    wanted = ["--format=$(REPO_URI)", "Origin: Debian", "Label: Debian"]
    return _output_of("apt-get", *options, "indextargets", *wanted).split()


def _debian_mirror() -> str:
    if chosen := os.environ.get("MLIR_ENDIAN_DEBIAN_MIRROR"):
        return chosen
    arch = architecture()
    if not (mirrors := _debian_mirrors()):
        # This machine may never have fetched its lists.
        with contextlib.suppress(Unavailable), archive(OWN_RELEASE, arch) as own:
            mirrors = _debian_mirrors(*own.options)
    if not mirrors:
        raise Unavailable(
            "apt's sources have no Debian mirror; "
            "set MLIR_ENDIAN_DEBIAN_MIRROR to the address of one"
        )
    return mirrors[0]


class Archive:
    """One suite for one processor, as a machine with nothing installed sees it."""

    def __init__(self, suite: str, arch: str, state: Path, with_contents: bool) -> None:
        self._state = state
        self._title = title(suite)
        self._arch = arch
        for folder in ("lists/partial", "archives/partial", "empty"):
            (state / folder).mkdir(parents=True)
        (state / "status").touch()
        # The machine's update hooks are about its own lists, so they must not run.
        (state / "apt.conf").write_text(
            "#clear APT::Update;\n#clear APT::Architectures;\n"
            + _CONTENTS_INDEX.format(is_enabled=str(with_contents).lower())
        )
        settings: dict[str, object] = {
            "APT::Architecture": arch,
            "APT::Architectures::": arch,
            "Dir::State::lists": state / "lists",
            "Dir::State::status": state / "status",
            "Dir::State::extended_states": state / "extended_states",
            "Dir::Cache": state,
            "Dir::Cache::archives": state / "archives",
            "Dir::Cache::pkgcache": state / "pkgcache.bin",
        }
        if suite != OWN_RELEASE:
            if not _KEYRING.exists():
                install(["debian-archive-keyring"])
            source = f"deb [signed-by={_KEYRING}] {_debian_mirror()}"
            # Experimental has only what it adds to unstable.
            suites = [UNSTABLE, suite] if suite == EXPERIMENTAL else [suite]
            (state / "sources.list").write_text(
                "".join(f"{source} {each} main\n" for each in suites)
            )
            settings["Dir::Etc::SourceList"] = state / "sources.list"
            settings["Dir::Etc::SourceParts"] = state / "empty"
            # The machine's pins could rule this suite out, so apt gets empty files.
            settings["Dir::Etc::Preferences"] = state / "status"
            settings["Dir::Etc::PreferencesParts"] = state / "empty"
            settings["APT::Default-Release"] = ""
        self.options = [f"-c={state / 'apt.conf'}"]
        self.options += [f"-o{key}={value}" for key, value in settings.items()]
        # Some other source of the machine's may fail and do no harm. apt itself
        # leaves out any list that it could not verify.
        self._complaint = self._apt_get("update")[1]
        if not _output_of("apt-get", *self.options, "indextargets"):
            raise Unavailable(
                f"cannot read the package list of {self._title} for {arch}: "
                f"{self._complaint or 'apt fetched nothing'}"
            )

    def _apt_get(self, *argv: str) -> tuple[str, str]:
        """Runs apt-get. Returns its output and, if it fails, its first complaint."""
        result = subprocess.run(
            ["apt-get", "-qq", *self.options, *argv],
            cwd=self._state / "archives",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode == 0:
            return result.stdout, ""
        return result.stdout, _first_complaint(result.returncode, result.stderr)

    def missing(self, packages: Sequence[str]) -> list[str]:
        """Those of `packages` that are not on offer."""
        shown = _output_of("apt-cache", *self.options, "show", *packages).splitlines()
        return [package for package in packages if f"Package: {package}" not in shown]

    def _require(self, packages: Sequence[str]) -> None:
        if not (missing := self.missing(packages)):
            return
        message = f"{self._title} does not offer {', '.join(missing)} for {self._arch}"
        if self._complaint:
            message += f" ({self._complaint})"
        elif len(missing) == 1:
            offered = _output_of("apt-cache", *self.options, "pkgnames").split()
            similar = difflib.get_close_matches(missing[0], offered, cutoff=0.8)
            if similar := [name for name in similar if name not in missing]:
                message += f"; it has {', '.join(similar)}"
        raise Unavailable(message)

    def find_files(self, patterns: Sequence[str]) -> list[tuple[str, str]]:
        """Each path that an extended regular expression matches, with its package.

        Case is ignored. The archive must have been opened `with_contents`.
        """
        wanted = ["--format=$(FILENAME)", "Identifier: Contents-deb"]
        lists = _output_of(
            "apt-get", *self.options, "indextargets", *wanted
        ).splitlines()
        if not lists:
            return []
        expression = f"^({'|'.join(patterns)})[[:space:]]"
        unpack = ["/usr/lib/apt/apt-helper", "cat-file", *lists]
        with subprocess.Popen(unpack, stdout=subprocess.PIPE) as contents:
            lines = subprocess.run(
                ["env", "LC_ALL=C", "grep", "-aiE", expression],
                stdin=contents.stdout,
                stdout=subprocess.PIPE,
                check=False,
            ).stdout.splitlines()
        entries = (os.fsdecode(line).rsplit(maxsplit=1) for line in lines)
        return [
            (path, owner.rpartition("/")[2])
            for path, owners in entries
            for owner in owners.split(",")
        ]

    def resolve(self, packages: Sequence[str]) -> dict[str, str]:
        """The versions of `packages` and of all that they depend on."""
        self._require(packages)
        request = ["--simulate", "--no-install-recommends", "install", *packages]
        plan, complaint = self._apt_get(*request)
        if complaint:
            raise Unavailable(
                f"{self._title} cannot supply {', '.join(packages)} "
                f"for {self._arch}: {complaint}"
            )
        return dict(re.findall(r"(?m)^Inst (\S+) \((\S+)", plan))

    def download(self, versions: Mapping[str, str]) -> list[Path]:
        """The files of just these packages."""
        if not versions:
            return []
        wanted = [f"{package}={version}" for package, version in versions.items()]
        if complaint := self._apt_get("download", *wanted)[1]:
            raise Unavailable(
                f"cannot download from {self._title} for {self._arch}: {complaint}"
            )
        return sorted((self._state / "archives").glob("*.deb"))


@contextlib.contextmanager
def archive(suite: str, arch: str, *, with_contents: bool = False) -> Iterator[Archive]:
    """Opens a suite. This needs no root, and changes nothing on the machine."""
    _refuse_if_offline(f"downloading {arch} packages of {title(suite)}")
    with tempfile.TemporaryDirectory(prefix="mlir-endian-apt-") as state:
        # As root, apt downloads under a user of its own.
        os.chmod(state, 0o755)
        yield Archive(suite, arch, Path(state), with_contents)
