"""Two platforms' recordings go in, and one judgement comes out.

`judge` looks only at the recordings that it is given. `compare` also asks for more
runs, to learn whether a difference comes from chance, the clock or a race.
"""

from .experiments import Repeat, compare
from .judgement import Difference, Judgement, judge
from .outputs import STATUS, digest, stream_of
from .variation import Agreement, agreement_of

__all__ = [
    "STATUS",
    "Agreement",
    "Difference",
    "Judgement",
    "Repeat",
    "agreement_of",
    "compare",
    "digest",
    "judge",
    "stream_of",
]
