"""Tells a file that a tool changed from one that another process changed meanwhile.

A command of the same pipeline, or one in the background, keeps its own pace. What it
does while the tool runs on one platform, it may do only later on the other.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable

from ..execution.recording import Invocation, Recording, SavedFile
from .content import Content


@dataclasses.dataclass(frozen=True)
class History:
    """One path, from the end of an invocation on."""

    recording: Recording
    invocation: Invocation
    path: str
    #: None if it did not change while the invocation ran.
    change: Content | None
    clean: Callable[[SavedFile | None], Content]

    @property
    def is_open(self) -> bool:
        """Whether some process was still writing it when the tool had ended."""
        version = self.invocation.after.get(self.path)
        return bool(version and not version.is_settled)

    @property
    def is_the_tools(self) -> bool:
        return self.path in self.invocation.seen_to_write

    @property
    def had_company(self) -> bool:
        """Whether it is known that another process was at work beside the tool."""
        own = self.invocation
        return self.is_open or any(
            other is not own and other.started < own.ended and own.started < other.ended
            for other in self.recording.invocations
        )

    @property
    def is_copy_in_progress(self) -> bool:
        """Whether a command such as `tee` was filling it with the tool's output."""
        if not self.is_open or self.is_the_tools:
            return False
        copy = self.recording.copy_of(self.invocation.after[self.path])
        streams = self.invocation.streams.files.values()
        return copy is not None and any(
            Content(stream.pieces).startswith(Content(copy.pieces))
            for stream in streams
        )

    def contents(self, looks: int | None) -> set[Content]:
        """What it held at the end, and next within so many looks."""
        if self.change is not None and not self.is_open:
            return {self.change}
        copies = self.recording.later_copies(self.invocation, self.path)
        versions = itertools.groupby(itertools.islice(copies, looks))
        later = {self.clean(copy) for copy, _ in itertools.islice(versions, 2)}
        if self.change is None:
            return later
        return {self.change, *(each for each in later if each.startswith(self.change))}


def agree(first: History, second: History) -> bool:
    """Whether the side that was behind caught up with the other."""
    if first.is_the_tools != second.is_the_tools:
        looks = 1  # The other side may have had that content already.
    elif first.had_company or second.had_company:
        looks = None
    else:
        looks = 2
    return bool(first.contents(looks) & second.contents(looks))


def may_be_anothers(first: History, second: History) -> bool:
    """Whether a change on one side only may have been no work of the tool's."""
    if None not in (first.change, second.change):
        return False
    if first.is_the_tools or second.is_the_tools:
        return False
    if first.is_open or second.is_open:
        return True
    return bool(first.contents(looks=None) & second.contents(looks=None))
