"""Ask a few things, then do something slow, with progress and Cancel."""

import threading
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from benchdesk.gui.background import Background
from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.form import Form
from benchdesk.gui.widgets import button, column, label, named, row, say, text_box
from benchdesk.plan import editing
from benchdesk.plan.fields import Field, Value, Values

Task = Callable[[Values, Callable[[str], None], threading.Event], str]


class TaskDialog(QDialog):
    _progressed = Signal(str)

    def __init__(
        self, parent: QWidget, title: str, text: str, fields: Sequence[Field], verb: str, task: Task
    ) -> None:
        """`task` returns the name of what it made."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self._task, self._made = task, ""
        self._values: Values = {}
        self._background = Background(self)
        self.form = Form(columns=2 if fields[3:] else 1)
        self._bar = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self._doing = label(role="muted", wrap=True)
        self.failure = text_box("What went wrong")
        self.go = button(verb, self._start, primary=True)
        self.go.setDefault(True)
        self.setLayout(
            column(
                label(title, "title"),
                label(text, wrap=True),
                self.form,
                self._bar,
                self._doing,
                self.failure,
                None,
                row(None, button("Cancel", self.reject), self.go),
                margin=18,
                spacing=10,
            )
        )
        self.form.display(fields, {}, Context())
        for each in (self._bar, self._doing, self.failure):
            each.hide()
        self.form.edited.connect(self._edited)
        self._progressed.connect(self._show_progress)
        self._background.busy_changed.connect(self._show_busy)
        self.setMinimumWidth(760 if fields[3:] else 520)
        self.form.focus()

    def _edited(self, name: str, value: Value) -> None:
        self._values = editing.changed(self._values, name, value)

    def _start(self) -> None:
        self.failure.hide()
        values, stop = self._values, self._background.stop
        self._background.start(
            lambda: self._task(values, self._progressed.emit, stop), self._done, self._failed
        )

    def _show_progress(self, line: str) -> None:
        say(self._doing, line[:200])

    def _show_busy(self, busy: bool) -> None:
        self._bar.setVisible(busy)
        self._doing.setVisible(busy)
        self.go.setEnabled(not busy)
        self.form.setEnabled(not busy)

    def _done(self, made: str) -> None:
        self._made = made
        self.accept()

    def _failed(self, message: str) -> None:
        self.failure.setPlainText(message)
        self.failure.show()
        self._make_room()

    def showEvent(self, event: QShowEvent) -> None:
        self._make_room()
        super().showEvent(event)

    def _make_room(self) -> None:
        """Or the form would be squeezed, since its texts wrap."""
        if layout := self.layout():
            self.resize(self.width(), layout.totalHeightForWidth(self.width()))

    def ask(self) -> str:
        """The name of what was made, or nothing if the user cancelled."""
        self.exec()
        self._background.close()
        self.deleteLater()
        return self._made
