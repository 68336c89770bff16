"""Rewrites a program so that its memory is little-endian on a big-endian processor.

A program that reads each value as it was written cannot tell. One that puns then
computes what it does on x86-64.
"""

from __future__ import annotations

import collections
import re
from collections.abc import Collection, Sequence

from . import program
from .program import Builder

_LOAD = re.compile(r'\s*(%\w+) = ("llvm\.load"\(.* : \(.*?\) -> (.*) loc\(.*)')
_STORE = re.compile(r'(\s*"llvm\.store"\()([^,]*)(, .* : \((.*)\) -> \(\) loc\(.*)')
_GLOBAL = re.compile(r'\s*"llvm\.mlir\.global"\(.*?global_type = (.*)')
_NUMBERS = re.compile(r"(?:vector<(\d+)x)?((?:i|b?f)(\d+))>?")

#: Each number of an aggregate takes five operations.
_MOST_NUMBERS = 1024

#: These touch memory, and are not rewritten.
_OTHER_ACCESS = re.compile(
    r"llvm\.(atomicrmw|cmpxchg|inline_asm|intr\.(masked|matrix|vp))"
)
#: These treat memory as bytes.
_HARMLESS = re.compile(
    r"(m|c|re|aligned_)alloc|free|mem(cpy|move|set)|puts|print(f|String)"
)


def _numbers_in(type: str) -> collections.Counter[str]:
    """The types of those of its numbers whose bytes or bits have an order."""
    found: collections.Counter[str] = collections.Counter()
    for member, count in collections.Counter(program.members(type) or ()).items():
        found.update({name: n * count for name, n in _numbers_in(member).items()})
    if match := _NUMBERS.fullmatch(type):
        bits = int(match[3])
        if bits > 8 or bits in (1, 2, 4):
            found[match[2]] = 1
    return found


def _whole_bytes(type: str) -> str:
    """The type that fills the bytes in which an integer such as i17 is stored."""
    match = re.fullmatch(r"i(\d+)", type)
    return f"i{-(-int(match[1]) // 8) * 8}" if match else type


def _can_swap(type: str) -> bool:
    """Whether `_swap` can make all of it little-endian. A pointer needs nothing."""
    if (members := program.members(type)) is not None:
        return all(map(_can_swap, set(members)))
    if not (match := _NUMBERS.fullmatch(type)):
        return type.startswith("!llvm.ptr")
    bits = int(match[3])
    return bits % 8 == 0 or bits in (1, 2, 4) or (bits < 8 and not match[1])


def _swap(new: Builder, value: str, type: str, chosen: Collection[str]) -> str:
    if not any(name in chosen for name in _numbers_in(type)):
        return value
    if not (match := _NUMBERS.fullmatch(type)):
        for index, member in enumerate(program.members(type) or ()):
            part = new.value(f"llvm.extractvalue {value}[{index}] : {type}")
            part = _swap(new, part, member, chosen)
            value = new.value(f"llvm.insertvalue {part}, {value}[{index}] : {type}")
        return value
    lanes, bits = int(match[1] or 1), int(match[3])
    size, total = bits // 8, lanes * bits // 8
    if bits < 8 and not match[1]:
        return value
    if bits < 8:
        # Such lanes are packed into one integer, the first at its high end.
        order = list(reversed(range(lanes)))
        value = new.value(f"llvm.shufflevector {value}, {value} {order} : {type}")
        if total < 2 or lanes * bits % 8:
            return value
        size = total
    raw = f"vector<{total}xi8>"
    order = [at - at % size + size - 1 - at % size for at in range(total)]
    value = new.value(f"llvm.bitcast {value} : {type} to {raw}")
    value = new.value(f"llvm.shufflevector {value}, {value} {order} : {raw}")
    return new.value(f"llvm.bitcast {value} : {raw} to {type}")


def _load(new: Builder, operation: str, type: str, chosen: Collection[str]) -> str:
    if (wide := _whole_bytes(type)) == type:
        return _swap(new, new.value(operation), type, chosen)
    # The bytes may hold other bits too, which only x86-64's back end masks off.
    value = new.value(operation.replace(f"-> {type} loc(", f"-> {wide} loc("))
    value = _swap(new, value, wide, [wide])
    return new.value(f"llvm.trunc {value} : {wide} to {type}")


def _stored(
    new: Builder, value: str, type: str, chosen: Collection[str]
) -> tuple[str, str]:
    """The value to store in place of `value`, and its type."""
    if (wide := _whole_bytes(type)) == type:
        return _swap(new, value, type, chosen), type
    value = new.value(f"llvm.zext {value} : {type} to {wide}")
    return _swap(new, value, wide, [wide]), wide


class Memory:
    def __init__(self, lines: Sequence[str], entry: str) -> None:
        self._lines, functions = lines, list(program.functions(lines))
        self._entry = next((f.index for f in functions if f.name == entry), None)
        #: The type of each load, store and global, by the index of its line.
        self._types: dict[int, str] = {}
        #: Whether all that touches memory is rewritten.
        self.is_complete = not any(map(_OTHER_ACCESS.search, lines)) and not any(
            "!llvm.ptr" in each.parameters and not _HARMLESS.fullmatch(each.name)
            for each in functions
            if each.is_external
        )
        for index, line in enumerate(lines):
            match = _LOAD.match(line) or _STORE.match(line) or _GLOBAL.match(line)
            if match:
                type = program.split(match.groups()[-1])[0]
                is_large = sum(_numbers_in(type).values()) > _MOST_NUMBERS
                if is_large or not _can_swap(_whole_bytes(type)):
                    self.is_complete = False
                else:
                    self._types[index] = type
        #: The types of the numbers that it keeps in memory.
        self.numbers = list(
            dict.fromkeys(n for t in self._types.values() for n in _numbers_in(t))
        )

    def accesses(self, chosen: Collection[str]) -> list[int]:
        """The lines that load such numbers, and then those that store them."""
        found = (i for i, t in self._types.items() if {*chosen} & {*_numbers_in(t)})
        return sorted(found, key=lambda index: not _LOAD.match(self._lines[index]))

    def little_endian(self, chosen: Collection[str]) -> str:
        """The program, with numbers of the `chosen` types swapped on their way."""
        new, accesses = Builder(), set(self.accesses(chosen))
        for index, line in enumerate(self._lines):
            type = self._types.get(index, "")
            if index not in accesses:
                new.lines.append(line)
            elif load := _LOAD.match(line):
                last = _load(new, load[2], type, chosen)
                new.lines[-1] = load[1] + new.lines[-1].removeprefix(last)
            elif store := _STORE.match(line):
                value, wide = _stored(new, store[2], type, chosen)
                rest = store[3].replace(f" : ({type}, ", f" : ({wide}, ")
                new.lines.append(store[1] + value + rest)
            else:
                new.lines.append(re.sub(r"(?<=[{ ])constant, ", "", line, count=1))
            if index == self._entry:
                for each in sorted(accesses):
                    if _GLOBAL.match(self._lines[each]):
                        self._swap_global(new, each, chosen)
        return "\n".join(new.lines)

    def _swap_global(self, new: Builder, index: int, chosen: Collection[str]) -> None:
        name, type = program.name_in(self._lines[index]), self._types[index]
        at = new.value(f'llvm.mlir.addressof @"{name}" : !llvm.ptr')
        value = new.value(f"llvm.load {at} {{alignment = 1}} : !llvm.ptr -> {type}")
        value, type = _stored(new, value, type, chosen)
        new.lines.append(
            f"llvm.store {value}, {at} {{alignment = 1}} : {type}, !llvm.ptr"
        )
