"""Works out whether another package or another MLIR would mend a failed configure.

CMake says which files it has sought in vain, and apt says which package has them.
"""

from __future__ import annotations

import collections
import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UserError
from ..platform.platforms import Platform
from ..project import cmake
from ..project.steps import say
from . import apt, packages, trees

#: An error's first line, and the lines of its message.
_ERROR = re.compile(r"(?m)^CMake Error.*\n(?:(?: .*|Please set them.*|\w+|)\n)*")
_SPEAKS_OF_ABSENCE = re.compile(
    r"(?i)(not|n't|unable to|failed to) ?(be )?(found|find|locate|exist|installed)"
    r"|missing|non-existent|require|\bneed|none of|please install"
)
_WRONG_VERSION = re.compile(
    r'unsuitable version "[1-9]|(with|matches) requested version'
)
_MLIR_VERSION = re.compile(r"\b(?:MLIR|LLVM)\W+(?:[a-z ]*version\W+)?(\d\d)\b")

#: How `cmake --debug-find` reports a search that has failed.
_FAILED_FIND = re.compile(
    r'find_(\w+) called with .*\s+VAR: (.*)\s+NAMES:((?:\s+".*")+)'
    r"(?:\n(?! +The item was).*)*\n +The item was not found"
)

#: How pkgconf and the older pkg-config report a module that they lack.
_MISSING_MODULE = re.compile(r"(?m)^--   (?:Package|No package) '([^']+)'.* found$")

#: A file that an imported target needs, by its path from the package's prefix.
_CHECKED_FILE = re.compile(
    r'(?im)^list\(APPEND \w*check_files_for_\S+ "\$\{_IMPORT_PREFIX\}/([^"]+)"'
)

#: Where a package keeps each kind of file, by CMake's word for the kind.
_PLACES = {
    "path": r"usr/include/(.*/)?{}",
    "file": r"usr/(include|lib|share)/(.*/)?{}",
    "library": r"usr/lib/(.*/)?(lib)?{}(\.so|\.a)?",
    "program": r"usr/bin/{}",
    "package": r"usr/(lib|share)/.*/{}(Config|-config)\.cmake",
    "module": r"usr/(lib|share)/(.*/)?pkgconfig/{}\.pc",
    "anything": r"usr/(.*/)?{}",
}


@dataclasses.dataclass(frozen=True)
class _Search:
    """A file that CMake has not found."""

    #: What it belongs to, such as sqlite3.
    subject: str
    #: Matches its path, as apt lists that.
    pattern: str
    #: An error that has one of these words may be about it.
    words: tuple[str, ...]


def _search(subject: str, kind: str, name: str, *words: str) -> _Search:
    # Unlike that of re.escape, this quoting also suits grep.
    pattern = _PLACES[kind].format(re.sub(r"[][.+*?^$(){}|\\]", r"\\\g<0>", name))
    return _Search(subject.lower(), pattern, (subject, name, *words))


def _failed_searches(output: str) -> Iterator[_Search]:
    """Every file that a configure with --debug-find has sought in vain."""
    for kind, variable, names in _FAILED_FIND.findall(output):
        subject = variable.strip("_").partition("_")[0]
        if subject != "CMAKE":
            for name in re.findall(r'"(.*)"', names):
                yield _search(subject, kind, name, variable)
    text = " ".join(output.split())
    for name in re.findall(r'(?:file provided by "|Could NOT find )([\w.+-]*\w)', text):
        yield _search(name, "package", name)
        yield _search(name, "module", name)
    for name in re.findall(r"(?m)^-- Looking for (\S+\.h\w*) - not found", output):
        yield _search(re.split(r"[./]", name)[0], "path", name)
    for name in re.findall(r"(?m)^-- Looking for \w+ in (\S+) - not found", output):
        yield _search(name, "library", name)
    for name in _MISSING_MODULE.findall(output):
        yield _search(name, "module", name)


def _files_of_imported_targets(script: Path, root: Path | None) -> Iterator[_Search]:
    """The files that a CMake `script` checks for. They may be in several packages."""
    if root not in script.parents:
        # It is this machine's and may be of any version, so seek the script itself.
        yield _search(script.stem, "file", script.name)
        return
    for file in script.parent.glob(f"{script.stem}-*.cmake"):
        for name in _CHECKED_FILE.findall(file.read_text(errors="replace")):
            yield _search(name, "anything", name)


def _named_by_errors(output: str, root: Path | None) -> Iterator[_Search]:
    """The files that an error itself asks for."""
    for error in _ERROR.finditer(output):
        text = " ".join(error[0].split())
        if "FindPkgConfig.cmake" in text:
            # Only the lines before it say which modules.
            last_check = output[: error.start()].rpartition("-- Checking for ")[2]
            for name in _MISSING_MODULE.findall(last_check):
                yield _search(name, "module", name)
        if choices := re.search(r"None of the required '(.*)' found", text):
            names = [re.split("[<>= ]", each)[0] for each in choices[1].split(";")]
            yield from (_search(names[0], "module", name) for name in names)
        if at := re.match(r"CMake Error at (.*):\d+ .* references the file", text):
            yield from _files_of_imported_targets(Path(at[1]), root)


def _errors(output: str) -> list[str]:
    """The text of each error, on one line and without its file and line."""
    texts = (re.sub(r"^CMake Error[^:\n]*:\S*", "", e) for e in _ERROR.findall(output))
    return [" ".join(text.split()) for text in texts]


def wanted_mlir(output: str, present: int | None) -> int | None:
    """The major version that an error asks for, if it is not the `present` one."""
    asked = (int(n) for text in _errors(output) for n in _MLIR_VERSION.findall(text))
    return next((version for version in asked if version != present), None)


def _complaints_of_absence(output: str) -> list[str]:
    return [
        text
        for text in _errors(output)
        if _SPEAKS_OF_ABSENCE.search(text) and not _WRONG_VERSION.search(text)
    ]


def _relevant_searches(output: str, root: Path | None) -> set[_Search]:
    """The failed searches that an error is about. Others were for optional parts."""
    complaints = " ".join(_complaints_of_absence(output)).lower()
    words = {word.rstrip(".") for word in re.findall(r"[\w./+-]+", complaints)}
    mentioned = (
        search
        for search in _failed_searches(output)
        if words.intersection(map(str.lower, search.words))
    )
    return {*mentioned, *_named_by_errors(output, root)}


def _likeliest(
    subject: str,
    searches: Sequence[_Search],
    files: Sequence[tuple[str, str]],
    llvm: int | None,
) -> str | None:
    """The package that would satisfy most of one subject's searches."""
    votes: collections.Counter[str] = collections.Counter()
    for pattern in {search.pattern for search in searches}:
        votes.update(
            {owner for path, owner in files if re.fullmatch(pattern, path, re.I)}
        )

    def rank(name: str) -> tuple[int, bool, bool, int, str]:
        return votes[name], f"-{llvm}" in name, subject in name, -len(name), name

    return max(votes, key=rank) if votes else None


def wanted_packages(
    error: cmake.ConfigureError, failed: Platform, target: Platform
) -> list[str]:
    """The packages that have the files which the `failed` side's configure lacks."""
    tree = packages.tree_of(target)
    if tree is None or not _complaints_of_absence(error.output):
        return []
    # The second run is silent about the checks that the first has made.
    output = error.output + error.build.trace_searches()
    root = failed.packages or failed.sysroot
    by_subject = collections.defaultdict(list)
    for search in _relevant_searches(output, root):
        by_subject[search.subject].append(search)
    if not by_subject:
        return []
    patterns = [search.pattern for each in by_subject.values() for search in each]
    try:
        with apt.archive(tree.suite, tree.arch, with_contents=True) as archive:
            files = archive.find_files(patterns)
    except UserError as trouble:
        say(f"cannot tell which package is missing: {trouble}")
        return []
    present = trees.read_manifest(root) if root else {}
    found = (_likeliest(*item, files, tree.llvm) for item in by_subject.items())
    return sorted({name for name in found if name and name not in present})
