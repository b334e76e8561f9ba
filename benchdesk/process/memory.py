"""The kernel's high-water mark of a process's resident set. Standard library only.

The figures are None where the system keeps no such mark.
"""

import mmap
import os
import sys
from functools import cache

EXACT_PEAKS = sys.platform == "linux"
OWN = 0  # in place of a pid. This process's files stay open, since opening is most of the cost.
METHOD = (
    "peak resident set of the engine's process, from the kernel's high-water mark"
    if EXACT_PEAKS
    else "peak resident set of the engine's process, sampled every 50 ms"
)


def forget_peak(pid: int) -> int | None:
    """Make the mark start again from the present size, and return that."""
    if sys.platform != "linux":
        return None
    descriptor = _open(pid, "clear_refs", os.O_WRONLY)
    try:
        os.write(descriptor, b"5")
    finally:
        _close(pid, descriptor)
    return int(_read(pid, "statm").split(None, 2)[1]) * mmap.PAGESIZE


def peak_bytes(pid: int) -> int | None:
    """The most that a process held since `forget_peak`."""
    if sys.platform != "linux":
        return None
    return int(_read(pid, "status").partition(b"VmHWM:")[2].split(None, 1)[0]) * 1024


@cache
def _own_file(name: str, mode: int) -> int:
    return os.open(f"/proc/self/{name}", mode)


def _open(pid: int, name: str, mode: int) -> int:
    return _own_file(name, mode) if pid == OWN else os.open(f"/proc/{pid}/{name}", mode)


def _close(pid: int, descriptor: int) -> None:
    if pid != OWN:
        os.close(descriptor)


def _read(pid: int, name: str) -> bytes:
    descriptor = _open(pid, name, os.O_RDONLY)
    try:
        return os.pread(descriptor, 8192, 0)
    finally:
        _close(pid, descriptor)
