"""An owner's end of the conversation with a child process, under limits that really end it."""

import contextlib
import json
import math
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from benchdesk.process import launch, system
from benchdesk.process.serve import SCRATCH_VARIABLE, Message, encode

POLL_SECONDS = 0.05
_POLLS_PER_TREE_WALK = 20  # finding descendants reads every process's entry, which is slow
MAX_LOG_BYTES = 16 << 10
_LOG_FILE_BYTES = 16 << 20


class StoppedError(Exception):
    """The user asked to stop."""


class ChildLostError(Exception):
    """The child is gone: it died, or was ended for passing a limit."""


class TimeLimitError(ChildLostError):
    pass


class MemoryLimitError(ChildLostError):
    pass


class Child:
    def __init__(
        self,
        command: Sequence[str],
        stop: threading.Event,
        *,
        memory: int | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._stop, self._memory = stop, memory
        self.sampled_peak: int | None = None  # since the last request
        self._scratch = Path(tempfile.mkdtemp(prefix="benchdesk-"))
        # A file, not a pipe: nothing of ours wakes up when an engine prints while it is timed.
        self._log = (self._scratch / "log").open("a+b", buffering=0)
        self._last_log = ""
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, **(environment or {}), SCRATCH_VARIABLE: str(self._scratch)},
                **system.detached(),
            )
        except OSError as error:
            self._log.close()
            shutil.rmtree(self._scratch)
            raise ChildLostError(f"could not be started: {command[0]}: {error.strerror}") from error
        self.pid = self._process.pid
        self._guardian = subprocess.Popen(
            launch.command("benchdesk.process.guardian", str(self.pid), str(self._scratch)),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **system.detached(),
        )
        self._tree = [psutil.Process(self.pid)]
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._log.closed

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            for line in stream:
                self._lines.put(line)
        self._lines.put(b"")

    def call(self, request: Message, timeout: float = math.inf) -> Message:
        assert self._process.stdin is not None
        self.sampled_peak = None
        with contextlib.suppress(OSError):  # `receive` finds out what became of it
            self._process.stdin.write(encode(request))
            self._process.stdin.flush()
        return self.receive(timeout)

    def receive(self, timeout: float = math.inf) -> Message:
        """The next message. Whatever goes wrong, the child is gone when this raises."""
        try:
            line = self._wait(time.monotonic() + timeout)
            if not line.endswith(b"\n"):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._process.wait(1)
                raise ChildLostError(system.describe_exit(self._process.returncode or 0))
            try:
                return dict(json.loads(line))
            except (ValueError, TypeError) as error:
                raise ChildLostError(f"sent something unexpected: {line[:80]!r}") from error
        except BaseException:
            self.close()
            raise

    def _wait(self, deadline: float) -> bytes:
        polls = 0
        while not self._stop.is_set():
            try:
                return self._lines.get(True, max(0, min(POLL_SECONDS, deadline - time.monotonic())))
            except queue.Empty:
                polls += 1
            if time.monotonic() >= deadline:
                raise TimeLimitError
            if self._process.poll() is not None and self._lines.empty():
                return b""  # a descendant keeps the pipe open
            if polls % _POLLS_PER_TREE_WALK == 1:
                self._find_descendants()
            self.sampled_peak = max(self.sampled_peak or 0, self.resident_bytes())
            if self._memory and self.sampled_peak > self._memory:
                raise MemoryLimitError
            if os.fstat(self._log.fileno()).st_size > _LOG_FILE_BYTES:
                self._log.truncate(0)
        raise StoppedError

    def _find_descendants(self) -> None:
        with contextlib.suppress(psutil.Error):
            found = self._tree[0].children(recursive=True)
            self._tree[1:] = {*found, *filter(psutil.Process.is_running, self._tree[1:])}

    def resident_bytes(self) -> int:
        total = 0
        for process in self._tree:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def usage(self) -> tuple[int, float]:
        """The memory and the CPU seconds of the tree. A child found dead is cleared away."""
        if self._process.poll() is not None:
            self.close()
        self._find_descendants()
        seconds = 0.0
        for process in self._tree:
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
        return self.resident_bytes(), seconds

    def take_log(self) -> str:
        """The end of what the child has printed since this was last called."""
        if not self.alive:
            log, self._last_log = self._last_log, ""
            return log
        size = os.fstat(self._log.fileno()).st_size
        if not size:
            return ""
        self._log.seek(max(0, size - MAX_LOG_BYTES))
        text = self._log.read(MAX_LOG_BYTES).decode(errors="replace")
        self._log.truncate(0)
        self._log.seek(0)
        return text

    def close(self) -> None:
        """End the child and all that it started."""
        if not self.alive:
            return
        self._find_descendants()
        system.kill_group(self.pid)
        for process in self._tree[1:]:  # those that left the group
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._guardian.kill()
        for ended in (self._process, self._guardian):
            ended.wait()
            assert ended.stdin is not None
            with contextlib.suppress(OSError):
                ended.stdin.close()
        self._last_log = self.take_log()
        self._log.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
