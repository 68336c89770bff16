"""The bytes of a stream or a file, which may be too many to hold in memory."""

from __future__ import annotations

import functools
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

#: Content is binary if it has a zero among this many first bytes.
_HEAD = 1 << 20

#: The most that a pattern may have to read ahead to tell whether it matches.
_LOOKAHEAD = 1 << 16

Replacer = Callable[["re.Match[bytes]"], bytes]


class Content:
    """Is read anew, in pieces, each time. Two are equal if their bytes are."""

    def __init__(self, pieces: Callable[[], Iterable[bytes]]) -> None:
        self.pieces = pieces

    @classmethod
    def of(cls, data: bytes) -> Content:
        return cls(lambda: [data])

    @functools.cached_property
    def _size_and_digest(self) -> tuple[int, str]:
        size, hasher = 0, hashlib.sha256()
        for piece in self.pieces():
            size += len(piece)
            hasher.update(piece)
        return size, hasher.hexdigest()

    @property
    def size(self) -> int:
        return self._size_and_digest[0]

    @property
    def digest(self) -> str:
        return self._size_and_digest[1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Content) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __bytes__(self) -> bytes:
        return b"".join(self.pieces())

    def between(self, start: int, end: int) -> Content:
        def pieces() -> Iterator[bytes]:
            offset = 0
            for piece in self.pieces():
                yield piece[max(start - offset, 0) : end - offset]
                offset += len(piece)
                if offset >= end:
                    return

        return Content(pieces)

    def blocks(self, size: int) -> Iterator[bytes]:
        """Pieces of one size, but for the last."""
        rest = b""
        for piece in self.pieces():
            data = rest + piece
            end = len(data) - len(data) % size
            yield from (data[start : start + size] for start in range(0, end, size))
            rest = data[end:]
        if rest:
            yield rest

    @functools.cached_property
    def is_binary(self) -> bool:
        return any(b"\0" in piece for piece in self.between(0, _HEAD).pieces())

    def common_length(self, other: Content) -> int:
        """How many bytes both start with."""
        length, size = 0, 4096
        for own, others in zip(self.blocks(size), other.blocks(size)):
            if own != others:
                unequal = (i for i, (a, b) in enumerate(zip(own, others)) if a != b)
                return length + next(unequal, min(len(own), len(others)))
            length += len(own)
        return length

    def startswith(self, other: Content) -> bool:
        return self.common_length(other) == other.size

    def replacing(
        self, pattern: re.Pattern[bytes], replace: Replacer, sign: bytes = b""
    ) -> Content:
        """`sign` is a part of every match, and may be quicker to search for."""
        return Content(lambda: _substitute(self.pieces(), pattern, replace, sign))

    def replacing_words(self, words: Mapping[bytes, bytes]) -> Content:
        """Where several of `words` start at one place, the longest is replaced."""
        if not words:
            return self
        longest_first = tuple(sorted(words, key=len, reverse=True))
        return self.replacing(_any_of(longest_first), lambda match: words[match[0]])


@functools.lru_cache
def _any_of(words: tuple[bytes, ...]) -> re.Pattern[bytes]:
    return re.compile(b"|".join(map(re.escape, words)))


def _substitute(
    pieces: Iterable[bytes], pattern: re.Pattern[bytes], replace: Replacer, sign: bytes
) -> Iterator[bytes]:
    """`re.sub`, with the same result wherever the pieces were cut."""
    # The byte before `start` is kept, since `^` depends on it.
    data, start = b"", 0
    remaining = filter(None, pieces)
    piece = next(remaining, None)
    while piece is not None:
        data += piece
        piece = next(remaining, None)
        end = len(data) if piece is None else max(len(data) - _LOOKAHEAD, start)
        parts = []
        for match in pattern.finditer(data, start) if sign in data else ():
            if match.end() > end:
                end = min(end, match.start())
                break
            parts += [data[start : match.start()], replace(match)]
            start = match.end()
        yield b"".join([*parts, data[start:end]])
        if end:
            data, start = data[end - 1 :], 1
