"""The path under which `Runfiles` was released."""

from ..runfiles import Runfiles

__all__ = ["Runfiles"]
