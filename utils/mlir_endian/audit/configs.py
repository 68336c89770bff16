"""Reads lit configs, without running them, for the plain words that they redefine."""

from __future__ import annotations

import ast
import functools
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

_LOCAL_NAMES = ("lit.local.cfg.py", "lit.local.cfg")
_MAIN_NAMES = ("lit.cfg.py", "lit.cfg")
_STATEMENTS = (ast.Expr, ast.Assign, ast.AugAssign)


def _pairs(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """What may be a substitution, and what it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, _STATEMENTS) and "'substitutions'" in ast.dump(node):
            for pair in ast.walk(node):
                if isinstance(pair, (ast.Tuple, ast.List)) and len(pair.elts) == 2:
                    yield pair.elts[0], pair.elts[1]
        elif isinstance(node, ast.Call) and "ToolSubst" in ast.dump(node.func):
            named = [
                k.value for k in node.keywords if k.arg in ("command", "extra_args")
            ]
            yield from zip(node.args[:1], [*named, *node.args[1:2]])


@functools.lru_cache(maxsize=1024)
def _read(file: Path, version: tuple[int, int]) -> list[tuple[str, str]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return []  # lit would run none of its tests.
    found = []
    for key, value in _pairs(tree):
        pattern = key.value if isinstance(key, ast.Constant) else None
        word = pattern.replace(r"\b", "") if isinstance(pattern, str) else ""
        if re.fullmatch(r"\w[\w-]+", word):
            text = value.value if isinstance(value, ast.Constant) else None
            if not isinstance(text, str) or text.split()[:1] != [word]:
                text = f"%{{{word}}}"
            found.append(
                (rf"(?<![\w%{{./-]){word}(?![\w-])", text.replace("\\", r"\\"))
            )
    return found


def substitutions(test: Path) -> list[tuple[str, str]]:
    """A word that gains more than flags becomes a substitution that is not known."""
    found = []
    for folder in Path(os.path.abspath(test)).parents:
        names = [n for n in _LOCAL_NAMES + _MAIN_NAMES if os.path.isfile(folder / n)]
        for name in names:
            status = (folder / name).stat()
            found += _read(folder / name, (status.st_mtime_ns, status.st_size))
        if set(names) & set(_MAIN_NAMES):
            break
    return found
