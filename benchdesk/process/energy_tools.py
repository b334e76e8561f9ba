"""Energy from macOS's powermetrics and from powertop. Both need root, which we never ask for."""

import contextlib
import os
import queue
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO

from benchdesk.process.energy import Probe, sysfs
from benchdesk.process.serve import notify, scratch

_SIGINFO = 29  # macOS's number, for which Python has no name elsewhere
_PATIENCE_SECONDS = 5.0
_ELAPSED = re.compile(r"\*\*\* Sampled system activity .*\(([\d.]+) ?ms elapsed\)")
# On Apple silicon since macOS 13, before that, and on Intel.
_POWER = re.compile(
    r"(?:Combined Power|Package Power|Intel energy model derived package power)"
    r"[^:]*: *([\d.]+) *(m?)W"
)
_CONSUMED = re.compile(r"The energy consumed was *: *([\d.]+) *([mkM]?) *J")
_PREFIXES = {"": 1.0, "m": 1e-3, "k": 1e3, "M": 1e6}
_READY = "benchdesk-ready"


def usable() -> type[Probe] | None:
    if sys.platform == "win32" or os.geteuid():
        return None
    if shutil.which("powermetrics"):
        return Powermetrics
    return Powertop if shutil.which("powertop") and _on_battery() else None


def _on_battery() -> bool:
    with contextlib.suppress(OSError):
        states = sysfs("class", "power_supply").glob("*/status")
        return any(state.read_text().strip() == "Discharging" for state in states)
    return False


@contextlib.contextmanager
def _off_the_limit() -> Iterator[None]:
    """The owner starts the step's time limit anew after this."""
    notify({"paused": True})
    try:
        yield
    finally:
        notify({"paused": False})


class Powermetrics(Probe):
    """It samples only when it is signalled, so each step is one sample."""

    name, scope = "powermetrics", "the processor package"
    shortest_s = 0.1
    _LONGEST_WINDOW = 1.1  # times the step

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None

    def _start(self) -> None:
        words = ["powermetrics", "--samplers", "cpu_power", "-i", "0", "-b", "1"]
        self._process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, errors="replace")
        self._samples: queue.SimpleQueue[tuple[float, float]] = queue.SimpleQueue()
        speaking = threading.Event()
        arguments = (self._process.stdout, self._samples, speaking)
        threading.Thread(target=_read_samples, args=arguments, daemon=True).start()
        speaking.wait(1)  # a signal that comes before its handler is lost

    def _sample(self) -> tuple[float, float]:
        """The seconds and the mean watts since the one before."""
        assert self._process is not None
        self._process.send_signal(_SIGINFO)
        try:
            return self._samples.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            self._process.kill()  # or a late sample would pass for the next step's
            self._process.wait()
            raise ValueError("it gave no figure for the power") from None

    def _begin(self) -> None:
        if self._process and self._process.poll() is not None:
            raise ValueError("it has ended")
        with _off_the_limit():
            if self._process is None:
                self._start()
            self._sample()

    def _end(self, wall: float) -> float | None:
        if wall < self.shortest_s:
            return None
        seconds, watts = self._sample()
        if not wall / self._LONGEST_WINDOW <= seconds <= wall * self._LONGEST_WINDOW:
            raise ValueError(f"its sample covers {seconds:.3f} s, and the step {wall:.3f} s")
        return seconds * watts


def _read_samples(
    lines: IO[str], samples: queue.SimpleQueue[tuple[float, float]], speaking: threading.Event
) -> None:
    seconds = None
    with lines:
        for line in lines:
            speaking.set()
            if opening := _ELAPSED.match(line):
                seconds = float(opening[1]) / 1000
            elif seconds is not None and (power := _POWER.match(line)):
                samples.put((seconds, float(power[1]) * _PREFIXES[power[2]]))
                seconds = None


class Powertop(Probe):
    """Only what it reads off the battery: its figures for processes come from a model.

    It measures while a workload runs, and ours is one that waits for the end of the step.
    """

    name, scope = "powertop", "the whole machine, as its battery reports"
    shortest_s = 10.0  # it reads the battery once in a second, and once more after the step

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._report = scratch() / "powertop.csv"

    def _begin(self) -> None:
        with _off_the_limit():
            self._finish()
            self._report.unlink(missing_ok=True)
            workload = f"--workload=echo {_READY}; read -r rest; true"
            self._process = subprocess.Popen(
                ["powertop", f"--csv={self._report}", "--sample=1", workload],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "LC_ALL": "C"},
            )
            if not any(_READY.encode() in line for line in self._process.stdout or ()):
                raise ValueError("it ended before it measured")

    def _finish(self) -> None:
        """Until it has ended, or it would compete with the next engine."""
        if self._process:
            self._process.communicate()
        self._process = None

    def _end(self, wall: float) -> float | None:
        self._finish()
        if wall < self.shortest_s:
            return None
        if not (found := _CONSUMED.search(self._report.read_text(errors="replace"))):
            raise ValueError("the battery reported no discharge")
        return float(found[1]) * _PREFIXES[found[2]]
