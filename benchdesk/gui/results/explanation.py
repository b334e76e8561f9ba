"""The few axioms behind a disputed statement, and what each engine makes of them."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.export import bug_report
from benchdesk.gui import dialogs
from benchdesk.gui.background import Background
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, label, named, row, say, text_box
from benchdesk.run import explain
from benchdesk.run.disputes import Difference, Question
from benchdesk.run.job import Job


class ExplanationDialog(QDialog):
    _progressed = Signal(str)

    def __init__(self, parent: QWidget, question: Question, difference: Difference) -> None:
        super().__init__(parent)
        self.setWindowTitle("Explanation")
        self._question, self._difference = question, difference
        self.explanation: explain.Explanation | None = None
        self._background = Background(self)
        self._bar = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self.status = label("Starting…", wrap=True)
        self.axioms, self.replies = text_box("The axioms"), Table("What each engine says")
        self._save = button("Save as a bug report…", self._write, "export")
        self._save.setEnabled(False)
        title = label(difference.statement.text(question.name), "title", wrap=True)
        buttons = row(self._save, None, button("Close", self.reject))
        self.setLayout(
            column(
                title,
                self.status,
                self._bar,
                self.axioms,
                self.replies,
                buttons,
                margin=16,
                grow=self.axioms,
            )
        )
        self.replies.hide()
        self.resize(820, 520)
        self._progressed.connect(self.status.setText)

    def begin(self) -> None:
        self._background.start(
            lambda: explain.job_of(self._question.run), self._checked, self._failed
        )
        self.exec()
        self._background.close()
        self.deleteLater()

    def _checked(self, job: Job) -> None:
        # A run may come from anywhere, and its engines with it.
        window: Any = self
        while window.parentWidget():
            window = window.parentWidget()
        if not window.launcher.may_run(job, foreign=True):
            self.reject()
            return
        arguments = (
            self._question,
            self._difference,
            job,
            self._background.stop,
            self._progressed.emit,
        )
        self._background.start(lambda: explain.explain(*arguments), self._show, self._failed)

    def _failed(self, message: str) -> None:
        self._bar.hide()
        say(self.status, message, "error")

    def _show(self, found: explain.Explanation) -> None:
        self.explanation = found
        self._bar.hide()
        self.status.setText(f"{found.claimant} derives it from these axioms, and from no fewer:")
        lines = found.lines(found.reason)
        if found.trigger:
            lines += [
                "",
                "It is missed only if these are there as well:",
                *found.lines(found.trigger),
            ]
        self.axioms.setPlainText("\n".join(lines))
        self.replies.fill(
            ("Engine", "On this small case"),
            bug_report.replies(found),
            lambda reply: [reply[0], Text(reply[1], "" if reply[1] == "derives it" else "warning")],
        )
        self.replies.fit(5)
        self.replies.show()
        self._save.setEnabled(True)

    def _write(self) -> None:
        assert self.explanation is not None
        try:
            if target := dialogs.choose_target(self, "Save the bug report", "disagreement.md"):
                bug_report.write(self.explanation, target)
        except BenchdeskError as error:
            dialogs.complain(self, str(error))
