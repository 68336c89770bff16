"""Hands TensorFlow's own tools a graph whose values every version reads alike."""

from __future__ import annotations

from pathlib import Path

from .platforms import Platform


def prefix(platform: Platform, program: Path) -> tuple[str, ...]:
    """The words to put before the command line of `program`, if it takes graphs."""
    return ()
