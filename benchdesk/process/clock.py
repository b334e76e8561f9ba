"""The stopwatch. It runs in the worker, next to the engine."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from benchdesk.process import energy
from benchdesk.process.meters import Meter, OwnMeter


class Timing(NamedTuple):
    wall_s: float | None = None
    cpu_s: float | None = None
    peak_bytes: int | None = None
    # What the process held when the step began. With no peak: a size that a program stayed below.
    base_bytes: int | None = None


class Clock:
    """`with clock:` around the engine's work, and around nothing else."""

    def __init__(self, stopped: Callable[[Timing], None], meter: Meter | None = None) -> None:
        """`meter` is that of the engine, where it lives outside this process."""
        self._stopped, self._meter = stopped, meter or OwnMeter()

    def __enter__(self) -> None:
        if energy.probe:
            energy.probe.begin()
        self._meter.begin()
        self._wall = perf_counter()

    def __exit__(self, *exception: object) -> None:
        wall = perf_counter() - self._wall
        self._stopped(Timing(wall, *self._meter.end()))
        if energy.probe:
            energy.probe.end(wall)
