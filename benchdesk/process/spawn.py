"""Start a program and wait for it, with as little as possible between. Standard library only.

All of this is on the clock. `subprocess` would add a tenth of a millisecond to every program.
"""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

Ended = tuple[int, float | None, int | None]  # exit status, CPU seconds, largest process's peak

if sys.platform == "win32":

    class Spawn:
        def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
            self._command, self._environment = command, environment

        def start(self, stdout: int, stderr: int) -> int:
            self._process = subprocess.Popen(
                self._command, env=self._environment, stdout=stdout, stderr=stderr
            )
            return self._process.pid

        def ends_within(self, milliseconds: int) -> bool:
            return False

        def wait(self, milliseconds: int) -> bool:
            self._process.wait()
            return True

        def reap(self) -> Ended:
            return self._process.returncode, None, None

else:
    _IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
    _PEAK_UNIT = 1 if sys.platform == "darwin" else 1024

    class Spawn:
        """A command that can be started again and again, in the current folder."""

        def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
            self._name, self._command = command[0], list(map(os.fsencode, command))
            self._environment = {os.fsencode(k): os.fsencode(v) for k, v in environment.items()}
            self._handle: int | None = None

        def start(self, stdout: int, stderr: int) -> int:
            self._pid = os.posix_spawnp(
                self._name,
                self._command,
                self._environment,
                file_actions=((os.POSIX_SPAWN_DUP2, stdout, 1), (os.POSIX_SPAWN_DUP2, stderr, 2)),
                setsigdef=_IGNORED_BY_PYTHON,
            )
            return self._pid

        def ends_within(self, milliseconds: int) -> bool:
            """False at once, where the system cannot wait for a limited time."""
            try:
                self._handle = os.pidfd_open(self._pid)
            except (AttributeError, OSError):  # not Linux 5.3 or later
                return False
            self._poll = select.poll()
            self._poll.register(self._handle, select.POLLIN)
            return bool(self._poll.poll(milliseconds))

        def wait(self, milliseconds: int) -> bool:
            """Whether it has ended. Where the wait cannot be limited, it is until then."""
            if self._handle is not None:
                return bool(self._poll.poll(milliseconds))
            self._ended = self._collect()
            return True

        def reap(self) -> Ended:
            """Off the clock."""
            if self._handle is None:
                return self._ended
            os.close(self._handle)
            self._handle = None
            return self._collect()

        def _collect(self) -> Ended:
            _, status, usage = os.wait4(self._pid, 0)
            cpu = usage.ru_utime + usage.ru_stime
            return os.waitstatus_to_exitcode(status), cpu, usage.ru_maxrss * _PEAK_UNIT
