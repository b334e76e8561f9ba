"""Whose CPU time and memory a step is charged with. Standard library only."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchdesk.process import memory, quiet

Usage = tuple[float | None, int | None, int | None]  # CPU seconds, peak bytes, bytes at the start
_SEES_OTHERS = sys.platform == "linux"


class Meter:
    """Measures nothing, as befits a server that is out of our sight."""

    def begin(self) -> None:
        pass

    def end(self) -> Usage:
        return None, None, None

    def settle(self) -> None:
        """Wait for background work, which would compete with the next engine."""


class OwnMeter(Meter):
    def begin(self) -> None:
        self._base = memory.forget_peak(memory.OWN)
        self._cpu = time.process_time()

    def end(self) -> Usage:
        return time.process_time() - self._cpu, memory.peak_bytes(memory.OWN), self._base


class TreeMeter(Meter):
    """Another process with its descendants, since a server is often started by a script."""

    def __init__(self, root: int) -> None:
        self._root = root

    def begin(self) -> None:
        pids = tree(self._root)
        self._base, self._cpu = _summed(memory.forget_peak, pids), _cpu(pids)

    def end(self) -> Usage:
        pids = tree(self._root)
        cpu = _cpu(pids) - self._cpu
        return cpu if cpu > 0 else None, _summed(memory.peak_bytes, pids), self._base

    def settle(self) -> None:
        quiet.until_idle(lambda: _cpu(tree(self._root)))


def meter_of(pid: int) -> Meter:
    return TreeMeter(pid) if _SEES_OTHERS else Meter()


def tree(root: int) -> list[int]:
    pids = [root]
    for pid in pids:
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with contextlib.suppress(OSError):
                    pids += map(int, (thread / "children").read_text().split())
    return pids


def _cpu(pids: list[int]) -> float:
    seconds = 0.0
    for pid in pids:
        with contextlib.suppress(OSError):
            # The clock that clock_getcpuclockid(3) names. /proc counts in steps of 10 ms only.
            seconds += time.clock_gettime(~pid << 3 | 2)
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            seconds += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")  # reaped
    return seconds


def _summed(size: Callable[[int], int | None], pids: list[int]) -> int | None:
    total = 0
    for pid in pids:
        with contextlib.suppress(OSError, IndexError):  # it has ended
            total += size(pid) or 0
    return total or None
