"""The energy that a step takes, where this machine has a meter that we may read as we are.

A meter knows the whole processor or the whole machine, and no single process. Whatever it cannot
tell is left unmeasured. Standard library only.
"""

import os
import sys
import threading
import time
from pathlib import Path

FIGURE = "energy_j"
SYSFS_VARIABLE = "BENCHDESK_SYSFS"  # containers mount the host's /sys in some other place
_RAPL_FILES = ("energy_uj", "max_energy_range_uj")
_MOST_WATTS = 1000  # of one RAPL domain
_POLL_SECONDS = 20.0


class Probe:
    """`begin` and `end` go outside the clock, and `joules` is then that of the step."""

    name = scope = ""
    shortest_s = 0.0  # in a briefer step, the meter's own steps would be most of the figure
    joules: float | None = None

    def begin(self) -> None:
        self.joules = None
        try:
            self._begin()
            self._begun = True
        except (OSError, ValueError) as error:
            self._begun = False
            self._complain(error)

    def end(self, wall: float) -> None:
        try:
            # A virtual machine may show counters that never move.
            self.joules = (self._begun and self._end(wall)) or None
        except (OSError, ValueError) as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        print(f"No energy from {self.name}: {error}", file=sys.stderr, flush=True)

    def _begin(self) -> None:
        raise NotImplementedError

    def _end(self, wall: float) -> float | None:
        raise NotImplementedError


def sysfs(*parts: str) -> Path:
    return Path(os.environ.get(SYSFS_VARIABLE) or "/sys", *parts)


def rapl_domains() -> list[Path]:
    """Each package with its memory or, failing those, the platform. No joule is in two of them.

    Cores and graphics are part of their package, and the platform holds all the rest. Memory is
    listed below a package, but is not counted in it. The MMIO interface repeats the packages.
    """
    try:
        zones = sorted(sysfs("class", "powercap").glob("intel-rapl:*"))
        names = {zone: (zone / "name").read_text().strip() for zone in zones}
        found = [zone for zone, name in names.items() if name.startswith("package")]
        wanted = "dram" if found else "psys"
        found += [zone for zone, name in names.items() if name == wanted]
        _ = [_number(zone / name) for zone in found for name in _RAPL_FILES]
    except (OSError, ValueError):  # since Linux 5.10, only root may read the counters by default
        return []
    return found


def _number(file: Path) -> int:
    return int(file.read_bytes())


class Rapl(Probe):
    name, scope = "RAPL", "the processor packages"
    shortest_s = 0.02  # the counters move once in a millisecond

    def __init__(self) -> None:
        zones = rapl_domains()
        self._files = [os.open(zone / _RAPL_FILES[0], os.O_RDONLY) for zone in zones]
        self._ranges = [_number(zone / _RAPL_FILES[1]) for zone in zones]
        self._one_turn_s = min(self._ranges) / 1e6 / _MOST_WATTS
        self._lock, self._running = threading.Lock(), False
        threading.Thread(target=self._watch, daemon=True).start()

    def _counters(self) -> list[int]:
        return [int(os.pread(file, 32, 0)) for file in self._files]

    def _begin(self) -> None:
        with self._lock:
            self._microjoules, self._sure, self._running = 0, True, True
            self._at, self._last = time.monotonic(), self._counters()

    def _advance(self) -> None:
        now, counters = time.monotonic(), self._counters()
        # Native code can keep `_watch` waiting for so long that a counter might have gone round.
        self._sure &= now - self._at < self._one_turn_s
        for before, after, top in zip(self._last, counters, self._ranges, strict=True):
            self._microjoules += (after - before) % top
        self._at, self._last = now, counters

    def _watch(self) -> None:
        while True:
            time.sleep(min(_POLL_SECONDS, self._one_turn_s / 3))
            with self._lock:
                try:
                    if self._running and time.monotonic() - self._at > self._one_turn_s / 3:
                        self._advance()
                except (OSError, ValueError):
                    self._sure = False

    def _end(self, wall: float) -> float | None:
        with self._lock:
            self._running = False
            if wall < self.shortest_s:
                return None
            self._advance()
        if not self._sure:
            raise ValueError("its counters may have gone round unseen")
        return self._microjoules / 1e6


def meter(*, tools: bool = True) -> type[Probe] | None:
    """The best that is here. The `tools` are programs, which make every step take longer."""
    if rapl_domains():
        return Rapl
    if not tools:
        return None
    from benchdesk.process import energy_tools

    return energy_tools.usable()


probe: Probe | None = None  # that of this worker


def choose(setting: str) -> None:
    global probe
    found = None if setting == "off" else meter(tools=setting == "on")
    probe = found() if found else None


def describe() -> str:
    """For the facts of a machine. Nothing if it has no meter."""
    found = meter()
    if found is None:
        return ""
    domains = {(zone / "name").read_text().strip() for zone in rapl_domains()}
    scope = "the whole platform" if "psys" in domains else found.scope
    scope += " and their memory" * ("dram" in domains)
    return f"{found.name}, for {scope}, in steps of {found.shortest_s:g} s or more"
