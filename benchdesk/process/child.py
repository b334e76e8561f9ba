"""An owner's end of the conversation with a child process, under limits that really end it."""

import contextlib
import io
import math
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchdesk.errors import StorageError
from benchdesk.process import launch, system
from benchdesk.process.lines import Lines
from benchdesk.process.output import Output
from benchdesk.process.serve import SCRATCH_VARIABLE, Message, decode, encode
from benchdesk.process.tree import Tree

POLL_SECONDS = 0.05
PROGRAM_POLL_SECONDS = 0.01  # so that the sum of a program's processes misses no spike of 20 ms
_PAUSE_SECONDS = 120.0
_POLLS_WHILE_YOUNG = 200
_POLLS_PER_TREE_WALK = 20  # finding descendants lists every process of the machine


class StoppedError(Exception):
    """The user asked to stop."""


class ChildLostError(Exception):
    """The child is gone: it died, or was ended for passing a limit."""


class TimeLimitError(ChildLostError):
    pass


class MemoryLimitError(ChildLostError):
    pass


@dataclass
class ProgramUse:
    """What was seen of a program that the child ran."""

    peak_bytes: int = 0  # the most that its processes held together
    samples: int = 0
    left_running: int = 0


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
        self.program: ProgramUse | None = None  # the one that the last request ran
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="benchdesk-"))
            self._output = Output(self._scratch)
        except OSError as error:
            place = error.filename or "The folder for temporary files"
            raise StorageError(f"{place} cannot be written: {error.strerror}.") from error
        self._last_log = ""
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output.log,
                env={**os.environ, **(environment or {}), SCRATCH_VARIABLE: str(self._scratch)},
                **system.detached(),
            )
        except OSError as error:
            self._output.log.close()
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
        self._tree = Tree(self.pid)
        self._tree.refresh()
        assert isinstance(self._process.stdout, io.BufferedReader)
        self._lines = Lines(self._process.stdout.raw)

    @property
    def alive(self) -> bool:
        return not self._output.log.closed

    def call(self, request: Message | bytes, timeout: float = math.inf) -> Message:
        """A request that is sent often may be encoded beforehand."""
        assert self._process.stdin is not None
        self.sampled_peak = self.program = None
        try:
            self._process.stdin.write(request if isinstance(request, bytes) else encode(request))
            self._process.stdin.flush()
        except OSError:
            pass  # `receive` finds out what became of it
        return self.receive(timeout)

    def receive(self, timeout: float = math.inf) -> Message:
        """The next message. Whatever goes wrong, the child is gone when this raises."""
        try:
            message = self._next(timeout, None)
            while "paused" in message:  # while an energy meter gets ready
                message = self._next(_PAUSE_SECONDS if message["paused"] else timeout, None)
            if "program" in message:
                program = self.program = ProgramUse()
                self._tree.watch_program(*message["program"])
                self._output.add_program(message["output"])
                if "timing" not in message:  # as it is if the program has ended already
                    message = self._next(timeout, program)
                program.left_running = self._tree.end_program()
            return message
        except BaseException:
            self.close()
            raise

    def _next(self, timeout: float, program: ProgramUse | None) -> Message:
        line = self._wait(timeout, program)
        if not line.endswith(b"\n"):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            raise ChildLostError(system.describe_exit(self._process.returncode or 0))
        try:
            return decode(line)
        except (ValueError, TypeError) as error:
            raise ChildLostError(f"sent something unexpected: {line[:80]!r}") from error

    def _wait(self, timeout: float, program: ProgramUse | None) -> bytes:
        now, polls, pause = time.monotonic(), 0, PROGRAM_POLL_SECONDS if program else POLL_SECONDS
        deadline, due = now + timeout, now + pause
        while not self._stop.is_set():
            if (line := self._lines.next(max(0, min(due, deadline) - now))) is not None:
                return line
            if (now := time.monotonic()) >= deadline:
                raise TimeLimitError
            if now < due:
                continue
            if self._process.poll() is not None and not self._lines.pending:
                return b""  # a descendant keeps the pipe open
            if program or polls % _POLLS_PER_TREE_WALK == 0:
                self._tree.glance()
            self._look(program)
            now, polls = time.monotonic(), polls + 1
            # The kernel keeps the peak of a lone process, so looking often would only disturb it.
            lone = polls > _POLLS_WHILE_YOUNG and self._tree.program_processes < 2
            due = now + (POLL_SECONDS if lone else pause)
        raise StoppedError

    def _look(self, program: ProgramUse | None) -> None:
        total, its = self._tree.resident_bytes()
        if program:
            program.samples += 1
            program.peak_bytes = max(program.peak_bytes, its)
        self.sampled_peak = max(self.sampled_peak or 0, total)
        if self._memory and self.sampled_peak > self._memory:
            raise MemoryLimitError
        self._output.trim()

    def resident_bytes(self) -> int:
        return self._tree.resident_bytes()[0]

    def take_stock(self) -> None:
        """Learn of all that runs now, so that none of it is taken for part of the next program."""
        self._tree.refresh()

    def usage(self) -> tuple[int, float]:
        """The memory and the CPU seconds of the tree. A child found dead is cleared away."""
        if self._process.poll() is not None:
            self.close()
        if not self.alive:
            return 0, 0.0
        self._tree.refresh()
        return self.resident_bytes(), self._tree.cpu_seconds()

    def take_log(self) -> str:
        """What has been printed since this was last called."""
        if not self.alive:
            log, self._last_log = self._last_log, ""
            return log
        return self._output.take()

    def close(self) -> None:
        """End the child and all that it started."""
        if not self.alive:
            return
        self._tree.kill()
        self._guardian.kill()
        for ended in (self._process, self._guardian):
            ended.wait()
            assert ended.stdin is not None
            with contextlib.suppress(OSError):
                ended.stdin.close()
        self._lines.close()
        self._last_log = self.take_log()
        self._output.log.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
