"""The window's end of a run, which goes on in a process of its own."""

import json
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QProcess, Signal

from benchdesk.plan.model import Benchmark, StepPath
from benchdesk.process import launch
from benchdesk.process.serve import encode


class Status(NamedTuple):
    done: int
    total: int
    text: str
    path: StepPath
    step_s: float  # how long the current step has taken
    left_s: float | None


def clock_text(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


class Running(QObject):
    started = Signal()
    progressed = Signal()
    moved = Signal()  # to or from a cluster
    finished = Signal(str)  # what went wrong, if anything

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.benchmark: Benchmark | None = None
        self.out = Path()
        self.cluster = ""  # where the next run goes, if not to this machine
        self.status: Status | None = None
        self._error: str | None = None
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._ended)

    @property
    def active(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def choose_cluster(self, cluster: str) -> None:
        self.cluster = cluster
        self.moved.emit()

    def start(self, benchmark: Benchmark, out: Path, *, resume: bool = False) -> None:
        self.benchmark, self.out, self._error = benchmark, out, None
        self.status = Status(0, 0, "Starting", (), 0, None)
        self._began, self._stopping = time.monotonic(), False
        self._marks: deque[tuple[int, float]] = deque()
        program, *arguments = launch.command("benchdesk.run.detached")
        self._process.start(program, arguments)
        order = {"text": benchmark.text, "path": str(benchmark.path), "out": str(out)}
        self._process.write(encode({**order, "cluster": self.cluster, "resume": resume}))
        self.started.emit()
        self.progressed.emit()

    def stop(self, *, wait: bool = False) -> None:
        if self.active and not self._stopping:
            self._stopping = True
            self._process.write(b"\n")
            self._process.closeWriteChannel()
        if wait and self.active and not self._process.waitForFinished(3000):
            self._process.kill()
            self._process.waitForFinished()

    def _read(self) -> None:
        while self._process.canReadLine():
            message = json.loads(bytes(self._process.readLine().data()))
            if "progress" in message:
                done, total, text, path = message["progress"]
                left = self._time_left(done, total)
                self.status = Status(done, total, text, tuple(path), message["elapsed"], left)
                self.progressed.emit()
            else:
                self._error = message.get("error", "")

    def _time_left(self, done: int, total: int) -> float | None:
        """From the pace of the later half, since starting and warming up are slow."""
        now = time.monotonic()
        if not self._marks or not self._marks[-1][0]:  # a resumed run does not begin at nothing
            self._first, self._marks = done, deque([(done, now)])
        elif done > self._marks[-1][0]:
            self._marks.append((done, now))
        while len(self._marks) > 2 and self._marks[1][0] <= (self._first + done) / 2:
            self._marks.popleft()
        before, then = self._marks[0]
        too_early = done - self._first < (total - self._first) / 5 and now - self._began < 30
        if too_early or done - before < 3:
            return None
        return (now - then) / (done - before) * (total - done)

    def _ended(self) -> None:
        self._read()
        self.status = None
        log = bytes(self._process.readAllStandardError().data()).decode(errors="replace")[-1500:]
        unexpected = f"The run ended unexpectedly. What it had measured is kept.\n{log}"
        self.progressed.emit()
        self.finished.emit(unexpected if self._error is None else self._error)
