"""Wait for an engine's background work, which would compete with the next step to be timed."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable

_LONGEST_SECONDS = 2.0
_WINDOW_SECONDS = 0.01  # the CPU time of a running thread is brought up to date in ticks
_QUIET_SHARE = 0.2
_GLANCE_SECONDS = 0.0005


def settle() -> None:
    """Wait until this process's other threads, such as a JVM's compilers, are quiet."""
    if sys.platform != "linux":
        until_idle(time.process_time)
        return
    deadline, quiet = time.monotonic() + _LONGEST_SECONDS, 0
    # Twice, since one thread may just be handing work to another.
    while (quiet := 0 if _others_at_work() else quiet + 1) < 2 and time.monotonic() < deadline:
        time.sleep(_GLANCE_SECONDS if quiet else 4 * _GLANCE_SECONDS)


def until_idle(cpu_seconds: Callable[[], float]) -> None:
    """Wait until a CPU clock all but stands still."""
    deadline = time.monotonic() + _LONGEST_SECONDS
    while time.monotonic() < deadline:
        before = cpu_seconds()
        time.sleep(_WINDOW_SECONDS)
        if cpu_seconds() - before < _WINDOW_SECONDS * _QUIET_SHARE:
            return


def _others_at_work() -> bool:
    """Unlike a CPU clock, this tells at once, and sees a thread that is waiting for a core."""
    own = str(threading.get_native_id())
    for thread in os.listdir("/proc/self/task"):  # noqa: PTH208 (twice as quick)
        with contextlib.suppress(OSError), open(f"/proc/self/task/{thread}/stat", "rb", 0) as file:  # noqa: PTH123
            if thread != own and file.read(128).rpartition(b") ")[2][:1] in (b"R", b"D"):
                return True
    return False
