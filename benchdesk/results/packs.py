"""Measurements packed as numbers, which load a hundred times faster than rows of SQL."""

import math
import struct
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from benchdesk.results.records import Measurement

Outcome = tuple[Any, ...]
PACK_SIZE = 4096
WHOLE = ("engine", "action", "repetition", "warmup", "launch")
REAL = ("wall_s", "cpu_s", "peak_bytes", "base_bytes", "reported_s", "at_s")
# These take few values, so a packed row holds only the number of their combination.
OUTCOME = tuple(name for name in Measurement._fields if name not in WHOLE + REAL)
_ROW = struct.Struct(f"<{len(WHOLE) + 1}i{len(REAL)}d")
_whole, _real, _outcome = (attrgetter(*names) for names in (WHOLE, REAL, OUTCOME))


class Pack(NamedTuple):
    numbers: bytes
    outcomes: list[Outcome]  # those that no earlier pack has


def pack(measurements: Iterable[Measurement], outcomes: dict[Outcome, int]) -> Pack:
    """`outcomes` has the numbers of those in the earlier packs, and gains the new ones."""
    known = len(outcomes)
    try:
        rows = [
            _ROW.pack(
                *_whole(each),
                outcomes.setdefault(_outcome(each), len(outcomes)),
                *[math.nan if value is None else value for value in _real(each)],
            )
            for each in measurements
        ]
    except struct.error as error:
        raise ValueError(f"in a measurement, {error}") from error
    return Pack(b"".join(rows), list(islice(outcomes, known, None)))
