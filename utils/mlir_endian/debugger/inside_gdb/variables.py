"""Reads and changes the numbers that an expression names, whatever their byte order."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import Any

import gdb

from .session import do

_MOST_NUMBERS = 16
_INTEGERS = (
    gdb.TYPE_CODE_INT,
    gdb.TYPE_CODE_CHAR,
    gdb.TYPE_CODE_BOOL,
    gdb.TYPE_CODE_ENUM,
)
_REFERENCES = gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF

#: Debug information may lack these types.
_SIZED_TYPE = re.compile(r"\b(?:std::)?(u?)int(8|16|32|64)_t\b")
_C_TYPES = {"8": "char", "16": "short", "32": "int", "64": "long long"}
_CONTAINER_USE = re.compile(
    r"(?<![\w.>])(\w+(?:(?:\.|->)\w+)*?)(\.data\(\)|\.front\(\)|(?=\[))"
)


def _code(value: Any) -> int:
    code: int = value.type.strip_typedefs().code
    return code


def _evaluate(text: str) -> Any:
    value = gdb.parse_and_eval(text)
    return value.referenced_value() if _code(value) in _REFERENCES else value


def _fields(value: Any) -> list[Any]:
    """Those that are not static."""
    return [f for f in value.type.strip_typedefs().fields() if hasattr(f, "bitpos")]


def _elements_of(container: Any) -> Any:
    """Where `ArrayRef`, `std::vector` and the like keep theirs: in the first field."""
    if _code(container) != gdb.TYPE_CODE_STRUCT:
        return container
    inner = (_elements_of(container[field]) for field in _fields(container))
    elements = next((each for each in inner if each is not None), None)
    if elements is not None and str(elements.type) == "void *":
        with contextlib.suppress(RuntimeError):
            return elements.cast(container.type.template_argument(0).pointer())
    return elements


def _for_gdb(text: str) -> str:
    """gdb would have to call a container's methods, which may not even exist."""
    names = (f"endian{number}" for number in itertools.count())

    def without_call(match: re.Match[str]) -> str:
        container = _evaluate(match[1])
        if _code(container) != gdb.TYPE_CODE_STRUCT:
            return match[0]
        if (elements := _elements_of(container)) is None:
            return match[0]
        if _code(elements) == gdb.TYPE_CODE_ARRAY:
            elements = elements[0].address
        gdb.set_convenience_variable(name := next(names), elements)
        return f"${name}[0]" if match[2] == ".front()" else f"${name}"

    def c_type(match: re.Match[str]) -> str:
        return f"{'unsigned' if match[1] else 'signed'} {_C_TYPES[match[2]]}"

    return _CONTAINER_USE.sub(without_call, _SIZED_TYPE.sub(c_type, text))


def _parts(value: Any, suffix: str = "") -> Iterator[tuple[str, Any]]:
    """Each number in a value, with the text that selects it.

    An object that has a pointer or a union yields None: much of it may be unused.
    """
    code = _code(value)
    if code in _INTEGERS or code == gdb.TYPE_CODE_FLT:
        yield suffix, value
    elif code == gdb.TYPE_CODE_ARRAY:
        for index in range(value.type.strip_typedefs().range()[1] + 1):
            yield from _parts(value[index], f"{suffix}[{index}]")
    elif code == gdb.TYPE_CODE_STRUCT:
        for field in _fields(value):
            is_named = field.name and not field.is_base_class
            yield from _parts(
                value[field], f"{suffix}.{field.name}" if is_named else suffix
            )
    else:
        yield suffix, None


def _number(value: Any) -> int | str:
    """Without a sign, since `char` has one on only some processors."""
    if _code(value) == gdb.TYPE_CODE_FLT:
        return repr(float(value))
    size: int = value.type.sizeof
    return int(value) % (1 << 8 * size)


class Variable:
    """What an expression names now, which it goes on naming if an index changes.

    A pointer stands for the start of what it points to. Raises gdb.error.
    """

    def __init__(self, text: str) -> None:
        self._text = _for_gdb(text)
        value = _evaluate(self._text)
        self.is_pointer = _code(value) == gdb.TYPE_CODE_PTR
        self.is_optimized_out = bool(value.is_optimized_out)
        self._address = None
        if self.is_pointer:
            element = value.type.strip_typedefs().target()
            if element.sizeof == 1:
                element = gdb.lookup_type("char").array(7)
            self._address = value.cast(element.pointer())
        elif not re.search(r"(\.|->)\w+$", text):
            # The address of a member may be that of a bit-field's neighbours too.
            self._address = value.address
        self.is_array = _code(value) == gdb.TYPE_CODE_ARRAY

    def _parts(self) -> dict[str, Any]:
        if self._address is None:
            value = _evaluate(self._text)
        else:
            value = self._address.dereference()
        parts = dict(itertools.islice(_parts(value), _MOST_NUMBERS))
        return {} if any(each is None for each in parts.values()) else parts

    def read(self) -> dict[str, int | str]:
        """Nothing if it cannot be read, as when it was optimized out."""
        try:
            return {suffix: _number(part) for suffix, part in self._parts().items()}
        except gdb.error:
            return {}

    def write(self, numbers: dict[str, int | str]) -> None:
        text = self._text
        if self._address is not None:
            gdb.set_convenience_variable("endian", self._address)
            text = "*$endian"
        for suffix, number in numbers.items():
            do(f"set variable ({text}){suffix} = {number}")

    def reverse_bytes(self) -> None:
        inferior = gdb.selected_inferior()
        for part in self._parts().values():
            if part.address is not None:
                data = bytes(inferior.read_memory(part.address, part.type.sizeof))
                inferior.write_memory(part.address, data[::-1])
