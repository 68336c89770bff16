"""The options of `run`, `diff` and `lit`, each declared once.

A field of `Options` gives the flag, lit's parameter `endian_FIELD`, the variable
that passes it to tools, and its spelling in the commands that we print.
"""

from __future__ import annotations

import argparse
import dataclasses
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .errors import UserError

BLOB_ORDERS = ("host", "little")

#: Starts the name of each of our parameters for lit.
PARAM_PREFIX = "endian_"

_ALL = ("run", "diff", "lit")
_COMPARING = ("diff", "lit")
_LIT = ("lit",)


def is_true(text: str) -> bool:
    """Reads a boolean, as the plugin and CMake do."""
    return text.lower() not in ("", "0", "off", "no", "n", "false")


def _assignment(text: str) -> str:
    name, equals, _ = text.partition("=")
    if not equals or not name.isidentifier():
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, but got '{text}'")
    return text


@dataclasses.dataclass(frozen=True)
class _Declaration:
    flag: str = ""
    commands: tuple[str, ...] = ()
    help: str = ""
    metavar: str | None = None
    choices: tuple[str, ...] | None = None
    parse: Callable[[str], str] = str
    #: Passes the value on to tools. A switch also takes its default from it.
    variable: str = ""


def _option(default: object, *declaration: Any, **more: Any) -> Any:
    """The type of `default` makes it a switch, a value, or a repeatable value."""
    metadata = {"declaration": _Declaration(*declaration, **more)}
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class Options:
    platform: str = _option(
        "",
        "--platform",
        (*_ALL, "site-config"),
        "a platform's name, file or build folder (default: {platform})",
        "P",
    )
    stock: bool = _option(
        False,
        "--stock",
        (*_ALL, "site-config"),
        "run MLIR as it is, without the repairs",
    )
    compare: bool = _option(
        False,
        "--compare",
        _LIT,
        "also run on the reference platform, and list tests whose output differs",
    )
    reference: str = _option(
        "",
        "--reference",
        _COMPARING,
        "compare with this platform, in place of native, or native-N for s390x-N",
        "P",
    )
    known: str = _option(
        "",
        "--known",
        _LIT,
        "with --compare: the tests that may differ, as lines of 'GLOB: reason'",
        "FILE",
    )
    write_known: str = _option(
        "",
        "--write-known",
        _LIT,
        "compare, and create or update a file for --known, keeping its reasons",
        "FILE",
    )
    list_repaired: bool = _option(
        False,
        "--list-repaired",
        _LIT,
        "also list tests that pass without the repairs, but with other output; "
        "--compare does so anyway",
    )
    legalize_bitcast: bool = _option(
        False,
        "--legalize-bitcast",
        _ALL,
        "give bitcasts their little-endian meaning before IR is run or exported",
        variable="MLIR_ENDIAN_LEGALIZE_BITCAST",
    )
    platform_python: bool = _option(
        False,
        "--platform-python",
        _ALL,
        "never use this machine's Python in place of the platform's",
    )
    blob_memory: str = _option(
        "",
        "--blob-memory",
        _ALL,
        "the byte order in which your code keeps resource blobs in memory",
        choices=BLOB_ORDERS,
        variable="MLIR_ENDIAN_BLOB_MEMORY",
    )
    config_values: tuple[str, ...] = _option(
        (),
        "--set",
        _COMPARING,
        "set config.NAME for lit.cfg.py, as a site config from CMake would",
        "NAME=VALUE",
        parse=_assignment,
    )
    host_tools: tuple[str, ...] = _option(
        (),
        "--host-tool",
        _COMPARING,
        "let tests run this machine's NAME, although it contains MLIR",
        "NAME",
    )
    cold: bool = _option(
        False,
        "--cold",
        _COMPARING,
        "start the emulator anew for each command, which is slower",
    )
    cache: str = _option(
        "",
        "--cache",
        _LIT,
        "keep results here, and rerun a test only when something it uses changes",
        "DIR",
    )
    only_sensitive: bool = _option(
        False,
        "--only-sensitive",
        _LIT,
        "run only the tests that may depend on byte order, as 'audit --list' says",
    )
    declarations: tuple[str, ...] = _option(
        (), "--declare", _LIT, "with --only-sensitive: as for 'audit --declare'", "FILE"
    )
    #: Adds a digest of each tool's output to lit's report. Only lit's -D sets it.
    digests: bool = _option(False)

    def __post_init__(self) -> None:
        for name, _, declaration in _declarations():
            value, choices = getattr(self, name), declaration.choices
            if value and choices and value not in choices:
                allowed = " or ".join(choices)
                raise UserError(f"{name} is '{value}', but must be {allowed}")

    @property
    def compares(self) -> bool:
        return bool(self.compare or self.reference or self.write_known)

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Options:
        return cls.from_params(vars(arguments))

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Options:
        """A parameter from lit's -D is text, with a line for each item of a list."""
        values: dict[str, Any] = {}
        for name, default, declaration in _declarations():
            value = params.get(PARAM_PREFIX + name)
            if isinstance(default, bool):
                if value is None:
                    value = os.environ.get(declaration.variable, "")
                values[name] = is_true(str(value))
            elif isinstance(default, tuple) and value:
                items = value.splitlines() if isinstance(value, str) else value
                values[name] = tuple(items)
            elif value:
                values[name] = value
        return cls(**values)

    def to_params(self) -> dict[str, Any]:
        """Leaves out what was not given, so that a site config's choice stands."""
        return {PARAM_PREFIX + k: value for k, value in vars(self).items() if value}

    def to_environment(self) -> dict[str, str]:
        return {
            declaration.variable: "1" if value is True else value
            for name, _, declaration in _declarations()
            if declaration.variable and (value := getattr(self, name))
        }

    def to_flags(self, command: str) -> list[str]:
        """The words that give `command` these options, as far as it takes them."""
        words = []
        for name, _, declaration in _declarations():
            value = getattr(self, name)
            if not value or command not in declaration.commands:
                continue
            if value is True:
                words.append(declaration.flag)
            else:
                items = value if isinstance(value, tuple) else [value]
                words += [f"{declaration.flag}={item}" for item in items]
        return words


def _declarations() -> Iterator[tuple[str, object, _Declaration]]:
    """The name, the default and the declaration of each option."""
    for field in dataclasses.fields(Options):
        yield field.name, field.default, field.metadata["declaration"]


def add_arguments(
    parser: argparse.ArgumentParser, command: str, default_platform: str
) -> None:
    """Gives `parser` the options that `command` takes."""
    for name, default, declaration in _declarations():
        if command not in declaration.commands:
            continue
        how: dict[str, Any] = {"action": "store_true"}
        if not isinstance(default, bool):
            how = {
                "action": "append" if isinstance(default, tuple) else "store",
                "type": declaration.parse,
                "choices": declaration.choices,
                "metavar": declaration.metavar,
            }
        parser.add_argument(
            declaration.flag,
            dest=PARAM_PREFIX + name,
            default=None,
            help=declaration.help.format(platform=default_platform),
            **how,
        )
