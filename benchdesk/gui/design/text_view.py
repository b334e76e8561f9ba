"""The benchmark as text, in step with the list in both directions."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from benchdesk.gui.document import Document, read_state
from benchdesk.gui.widgets import column, label, say, text_box

_PAUSE_MS = 250


class TextView(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.box = text_box("The benchmark as text", read_only=False)
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._problem = label(role="error", wrap=True)
        self.setLayout(column(self.box, self._problem, margin=8, grow=self.box))
        self.setFocusProxy(self.box)
        self._shown = ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.commit)
        self.box.textChanged.connect(self._pause.start)
        document.checked.connect(self._follow)
        document.flush.connect(self.commit)

    def commit(self) -> None:
        """Take over what was typed."""
        self._pause.stop()
        typed = self.box.document().toRawText().replace("\u2029", "\n")  # keeps no-break spaces
        if typed != self._shown:
            self._shown = typed
            benchmark = self._document.benchmark
            text = typed.replace("\n", "\r\n") if "\r\n" in benchmark.text else typed
            self._document.foreign = True
            self._document.push("Edit the text", read_state(text, benchmark.path), "text")

    def _follow(self) -> None:
        outline = self._document.outline
        if outline is None or self._pause.isActive() or not self.isVisible():
            return
        text = outline.job.benchmark.text.replace("\r\n", "\n")
        if text != self._shown:
            self._shown = text
            position, scrolled = (
                self.box.textCursor().position(),
                self.box.verticalScrollBar().value(),
            )
            self.box.setPlainText(text)
            self._pause.stop()
            cursor = QTextCursor(self.box.document())
            cursor.setPosition(min(position, len(text)))
            self.box.setTextCursor(cursor)
            self.box.verticalScrollBar().setValue(scrolled)
        first = [f"Line {each.line}: {each.message} {each.fix}" for each in outline.job.errors[:1]]
        say(self._problem, "".join(first))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self.commit()
