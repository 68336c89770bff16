"""The one comparison of two platforms' results, for `lit --compare` and `diff`."""

from . import files
from .cleaning import Cleaner
from .variation import STATUS, Agreement, Streams, judge, judge_streams

#: How often the reference must repeat itself before a difference counts.
REFERENCE_REPEATS = 8

__all__ = [
    "REFERENCE_REPEATS",
    "STATUS",
    "Agreement",
    "Cleaner",
    "Streams",
    "files",
    "judge",
    "judge_streams",
]
