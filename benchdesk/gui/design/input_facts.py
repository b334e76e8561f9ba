"""The size, the axioms and the profiles of the selected input."""

from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.gui.background import Background
from benchdesk.gui.running import Running
from benchdesk.gui.table import Table
from benchdesk.gui.widgets import button, column, label, row, say
from benchdesk.inputs.description import Description
from benchdesk.inputs.fetching import FETCH_ADVICE
from benchdesk.inputs.preparer import Preparer
from benchdesk.units import format_bytes

_UNASKED_BYTES = 20 << 20  # a larger file would keep a JVM busy for long
_SUMMARY_LINES = 4


class InputFacts(QWidget):
    def __init__(self, running: Running) -> None:
        super().__init__()
        self._running = running
        self._file: Path | None = None
        self._background = Background(self)
        self._title, self.text = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.axioms = Table("Axioms by type")
        self._read = button("Count its axioms", self._describe)
        self.fetch = button("Download the missing imports", lambda: self._describe(fetch=True))
        self.setLayout(
            column(
                self._title, self.text, row(self._read, self.fetch, None), self.axioms, spacing=4
            )
        )
        self.hide()
        running.started.connect(self._background.cancel)

    def display(self, file: Path | None) -> None:
        self.setVisible(file is not None)
        if file != self._file:
            self._file = file
            if file:
                self._title.setText(file.name)
                size = file.stat().st_size if file.is_file() else 0
                self._tell(format_bytes(size))
                self._read.show()
                if size <= _UNASKED_BYTES and not self._running.active:
                    self._describe()

    def _describe(self, *, fetch: bool = False) -> None:
        file = str(self._file)

        def describe() -> Description:
            with closing(Preparer(self._background.stop)) as preparer:
                return preparer.describe(file, (lambda line: None) if fetch else None)

        self._tell("Downloading…" if fetch else "Reading…")
        self._background.start(describe, self._show, self._fail)

    def _fail(self, message: str) -> None:
        self._tell(message, "warning")
        self._read.show()

    def _tell(self, text: str, role: str = "muted") -> None:
        say(self.text, text, role)
        self.fetch.setVisible(FETCH_ADVICE in text)
        for each in (self.axioms, self._read):
            each.hide()

    def _show(self, description: Description) -> None:
        lines = description.lines
        self._tell("\n".join(f"{name}: {value}" for name, value in lines[:_SUMMARY_LINES]))
        self.axioms.fill(("Axiom", "Count"), lines[_SUMMARY_LINES:])
        self.axioms.fit(5)
        self.axioms.setVisible(bool(description.axioms))
