"""Keep a daemon, which leaves its parent and its session, in sight. Standard library only.

On Linux the worker adopts such processes. They become children of its main thread, which starts
nothing itself, and that tells them from a server or a program of the worker's own.
"""

import contextlib
import os
import signal
import sys
import time
from functools import cache
from pathlib import Path

_SET_CHILD_SUBREAPER = 36
_ENDING_SECONDS = 1.0


def _listing(pid: int) -> str:
    return f"/proc/{pid}/task/{pid}/children"


def adopt() -> None:
    if sys.platform == "linux" and _own_listing() is not None:
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def adopted_by(pid: int) -> set[int]:
    with contextlib.suppress(OSError):
        return set(map(int, Path(_listing(pid)).read_bytes().split()))
    return set()


@cache
def _own_listing() -> int | None:
    with contextlib.suppress(OSError):
        return os.open(_listing(os.getpid()), os.O_RDONLY)
    return None


def bury() -> None:
    """Clear away those that have ended. A script may be waiting for one to disappear."""
    if sys.platform == "linux" and (listing := _own_listing()) and os.pread(listing, 1, 0):
        for pid in adopted_by(os.getpid()):
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)


def end() -> None:
    """For a worker that is about to exit, after which nobody could tell whose they were."""
    deadline = time.monotonic() + _ENDING_SECONDS
    while sys.platform == "linux" and time.monotonic() < deadline:
        if not (left := adopted_by(os.getpid())):
            return
        for pid in left:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.005)
        bury()
