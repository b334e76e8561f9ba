"""How much else the machine does during a run."""

import contextlib
import statistics
import time

import psutil

_SECONDS = 1.0  # the kernel counts in hundredths


class OtherLoad:
    def __init__(self) -> None:
        self._last = time.monotonic(), _other_seconds()
        self._cores: list[float] = []

    def look(self) -> None:
        """To be called between turns, when nothing is being timed."""
        then, before = self._last
        if time.monotonic() - then >= _SECONDS:
            now, after = self._last = time.monotonic(), _other_seconds()
            self._cores.append(max(after - before, 0) / (now - then))

    @property
    def cores(self) -> float:
        """The median, since the CPU time of a server that we kill is counted as another's."""
        return statistics.median_low(self._cores or [0])


def _other_seconds() -> float:
    times, ours = psutil.cpu_times(), psutil.Process()
    seconds = sum(getattr(times, name, 0) for name in ("user", "nice", "system", "steal"))
    for process in (ours, *ours.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            seconds -= sum(process.cpu_times()[:4])
    return float(seconds)
