"""The stopwatch. It runs in the worker, next to the engine."""

import os
import subprocess
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import IO, NamedTuple

from benchdesk.process import system
from benchdesk.process.meters import Meter, OwnMeter

_FLOOR_MARGIN = 1 << 20  # the kernel counts resident pages in batches


class Timing(NamedTuple):
    wall_s: float | None = None
    cpu_s: float | None = None
    peak_bytes: int | None = None
    base_bytes: int | None = None  # what the process held when the step began


class Clock:
    """`with clock:` around the engine's work, and around nothing else."""

    def __init__(self, stopped: Callable[[Timing], None], meter: Meter | None = None) -> None:
        """`meter` is that of the engine, where it lives outside this process."""
        self._stopped, self._meter = stopped, meter or OwnMeter()
        self._pid = os.getpid()

    def __enter__(self) -> None:
        self._meter.begin()
        self._wall = perf_counter()

    def __exit__(self, *exception: object) -> None:
        wall = perf_counter() - self._wall
        self._stopped(Timing(wall, *self._meter.end()))

    def run(self, command: Sequence[str], folder: str, output: IO[bytes]) -> int:
        """Time another program from its start to its end, and return its exit status."""
        system.forget_peak(self._pid)
        started = perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        cpu, peak = system.wait_for(process)
        wall = perf_counter() - started
        # Linux passes the starter's size on to the program, so a smaller peak is not known.
        floor = (system.peak_bytes(self._pid) or 0) + _FLOOR_MARGIN
        self._stopped(Timing(wall, cpu, peak if peak and peak > floor else None))
        return process.returncode
