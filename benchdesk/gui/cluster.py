"""Where runs are done: on this machine, or on a cluster, which can be started or joined here."""

import socket
import sys
from collections.abc import Callable

from PySide6.QtCore import QProcess, Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QRadioButton, QWidget

from benchdesk.gui import dialogs
from benchdesk.gui.running import Running
from benchdesk.gui.widgets import button, column, label, named, row, say, text_box
from benchdesk.run.cluster.ticket import SUFFIX

_FILES = f"Cluster files (*{SUFFIX});;All files (*)"


class _Command(QProcess):
    """`benchdesk cluster`, in a process of its own since Dask is slow to load and never idle."""

    said = Signal(str, bool)  # and whether that is an error

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._output = b""
        self.readyReadStandardOutput.connect(self._read)
        self.finished.connect(self._ended)

    @property
    def active(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    def begin(self, *words: str) -> None:
        self._output = b""
        self.start(sys.executable, ["-P", "-m", "benchdesk", "cluster", *words])

    def _read(self) -> None:
        self._output += self.readAllStandardOutput().data()
        if self._output.endswith(b"\n"):
            self.said.emit(_text(self._output), False)

    def _ended(self, code: int) -> None:
        if code:
            self.said.emit(_text(self.readAllStandardError().data())[-600:], True)

    def end(self) -> None:
        self.blockSignals(True)
        self.closeWriteChannel()
        if self.active and not self.waitForFinished(1000):
            self.kill()
            self.waitForFinished()


def _text(content: bytes | bytearray | memoryview) -> str:
    return bytes(content).decode(errors="replace").strip()


class _Service(QWidget):
    """A button that starts a scheduler or a worker and ends it, and what that says."""

    def __init__(
        self, start: str, stop: str, words: Callable[[], list[str]], *before: QWidget
    ) -> None:
        super().__init__()
        self._titles, self._words = (start, stop), words
        self.command, self.status = _Command(self), label(role="muted", wrap=True)
        self.button = button(start, self._toggle)
        self.setLayout(
            column(row(*before, self.button, *[None] * (not before)), self.status, spacing=4)
        )
        self.status.hide()
        self.status.setMinimumHeight(2 * self.fontMetrics().height())
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.command.stateChanged.connect(
            lambda: self.button.setText(self._titles[self.command.active])
        )
        self.command.said.connect(
            lambda text, bad: say(self.status, text, "error" if bad else "muted")
        )
        self.command.finished.connect(lambda code: None if code else say(self.status, ""))

    def _toggle(self) -> None:
        if self.command.active:
            self.command.closeWriteChannel()
        elif words := self._words():
            say(self.status, "Starting…", "muted")
            self.command.begin(*words, "--attended")


class ClusterDialog(QDialog):
    def __init__(self, parent: QWidget, running: Running) -> None:
        super().__init__(parent)
        self.setWindowTitle("Where to run")
        self._running, self._lister = running, _Command(self)
        self.here, self.there = QRadioButton("On this machine"), QRadioButton("On a cluster")
        self.here.setChecked(True)
        self.address = named(QLineEdit(str(dialogs.settings().value("cluster", ""))), "Cluster")
        self.address.setPlaceholderText("A cluster file, or a Dask address such as tcp://host:8786")
        self.machines = text_box("Its machines")
        self.machines.setPlaceholderText("Its machines are listed here.")
        self.machines.setFixedHeight(5 * self.fontMetrics().height() + 12)
        self.look = button("List machines", self._look)
        self.host = named(QLineEdit(socket.gethostname()), "This machine's name in the network")
        known_as = label("The others know this machine as")
        self.scheduler = _Service("Start…", "End the cluster", self._start, known_as, self.host)
        self.worker = _Service("Join…", "Leave the cluster", self._join)
        close = button("Close", self.accept, primary=True)
        close.setDefault(True)
        self.setLayout(
            column(
                label("Where to run", "title"),
                self.here,
                self.there,
                row(self.address, button("Choose…", self._choose, "open"), self.look),
                self.machines,
                8,
                label("Start a cluster", "heading"),
                label(
                    "This saves a cluster file. Take it to the other machines, and join there. "
                    "Whoever holds it can run programs on all of them.",
                    "muted",
                    wrap=True,
                ),
                self.scheduler,
                8,
                label("Let this machine measure for a cluster", "heading"),
                self.worker,
                None,
                row(label("Both last until benchdesk is closed.", "muted"), None, close),
                margin=18,
            )
        )
        self.setMinimumSize(640, 32 * self.fontMetrics().height() + 70)  # with both status lines
        self.there.toggled.connect(self._apply)
        self.address.textChanged.connect(self._apply)
        self.address.textEdited.connect(lambda: self.there.setChecked(True))
        self._lister.said.connect(lambda text, _: self.machines.setPlainText(text))
        self._lister.stateChanged.connect(lambda: self.look.setEnabled(not self._lister.active))
        self.scheduler.command.said.connect(self._started)
        self.worker.command.said.connect(lambda _, bad: None if bad else self._look())

    def _apply(self) -> None:
        dialogs.settings().setValue("cluster", address := self.address.text().strip())
        self._running.choose_cluster(address if self.there.isChecked() else "")

    def _use(self, file: str) -> None:
        self.address.setText(file)
        self.there.setChecked(True)
        self._look()

    def _choose(self) -> None:
        for file in dialogs.choose_file(self, "Choose a cluster file", _FILES):
            self._use(str(file))

    def _look(self) -> None:
        if (address := self.address.text().strip()) and not self._lister.active:
            self.machines.setPlainText("Asking…")
            self._lister.begin("list", "--", address)

    def _start(self) -> list[str]:
        file = dialogs.choose_target(self, "Save the cluster file", f"lab{SUFFIX}")
        self._file = str(file)
        return ["start", self._file, f"--host={self.host.text().strip()}"] if file else []

    def _started(self, _: str, failed: bool) -> None:
        if not failed:
            self._use(self._file)

    def _join(self) -> list[str]:
        files = dialogs.choose_file(self, "Join a cluster", _FILES)
        return ["join", str(files[0])] if files else []

    def shut_down(self) -> None:
        for command in self.findChildren(_Command):
            command.end()
