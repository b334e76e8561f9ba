"""Start and stop a server by hand, and watch it."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Status
from benchdesk.engines.session import Session
from benchdesk.gui import theme
from benchdesk.gui.background import Background
from benchdesk.gui.widgets import button, column, label, row, say, text_box
from benchdesk.results.machine import default_memory_limit
from benchdesk.units import format_bytes


class ServerBox(QWidget):
    """One for each server, so that it runs on while another engine is shown."""

    changed = Signal()

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.engine = engine
        self._background = Background(self)
        self._background.last_rites = self._end
        self._session: Session | None = None
        self._sample = (0.0, 0.0)
        self.switch = button("Start server", self._switch, "run")
        self.status = label("Stopped. A run starts a server of its own.", "muted", wrap=True)
        self.log = text_box("The server's log")
        self.log.setMaximumBlockCount(2000)
        self.log.setFixedHeight(130)
        self.log.hide()
        self.setLayout(column(row(self.switch, self.status, grow=self.status), self.log))
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._look)

    @property
    def running(self) -> bool:
        return self._watch.isActive()

    def _switch(self) -> None:
        if self._background.busy:
            self._background.cancel()
        elif self.running:
            self.stop()
        else:
            self._session = Session(self.engine, self._background.stop, default_memory_limit())
            self.log.clear()
            self._offer("Stop server", "stop")
            say(self.status, "Starting…", "muted")
            self._background.start(self._session.start, self._started, self.stop)

    def _offer(self, text: str, icon: str) -> None:
        self.switch.setText(text)
        theme.set_icon(self.switch, icon)

    def _started(self, outcome: Outcome) -> None:
        self._append(outcome.log)
        if outcome.status != Status.OK:
            self.stop(outcome.message, "error")
            return
        self._sample = (0.0, 0.0)
        self._watch.start()
        self._look()
        self.changed.emit()

    def _look(self) -> None:
        session = self._session
        assert session is not None
        memory, cpu = session.usage()
        self._append(session.take_log())
        if not session.alive:
            self.stop("The server has ended by itself.", "error")
            return
        then, before = self._sample
        self._sample = (time.monotonic(), cpu)
        load = f" · CPU {max(cpu - before, 0) / (self._sample[0] - then):.0%}" if then else ""
        place = f" at {session.address}" if session.address else ""
        say(self.status, f"Running{place} · {format_bytes(memory)}{load}", "good")

    def _append(self, text: str) -> None:
        if text.strip():
            self.log.appendPlainText(text.rstrip())
            self.log.show()

    def stop(self, reason: str = "Stopped.", role: str = "muted") -> None:
        self._end()
        self._offer("Start server", "run")
        say(self.status, reason, role)
        self.changed.emit()

    def _end(self) -> None:
        self._watch.stop()
        if self._session:
            self._session.close()
