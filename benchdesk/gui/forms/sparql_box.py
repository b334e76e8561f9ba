"""A text box for SPARQL, with highlighting, that marks the first mistake."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from benchdesk.gui import theme
from benchdesk.gui.widgets import column, label, say, text_box
from benchdesk.inputs.sparql_syntax import first_mistake
from benchdesk.plan.sparql import TOKEN

_COLOURS = {
    "comment": "muted",
    "string": "string",
    "iri": "warning",
    "name": "warning",
    "variable": "variable",
    "word": "keyword",
}
_PAUSE_MS = 400


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for token in TOKEN.finditer(text[:2000]):
            if colour := _COLOURS.get(token.lastgroup or ""):
                self.setFormat(
                    _units(text[: token.start()]), _units(token[0]), theme.colour(colour)
                )


class SparqlBox(QWidget):
    edited = Signal()

    def __init__(self, name: str, *, update: bool) -> None:
        super().__init__()
        self._update = update
        self.box = text_box(name, read_only=False)
        self.box.setMinimumHeight(110)
        self.box.setPlaceholderText(
            "INSERT DATA { … }" if update else "SELECT * WHERE { ?s ?p ?o }"
        )
        self.mistake = label(role="error", wrap=True)
        self.mistake.hide()
        self.setLayout(column(self.box, self.mistake, spacing=4, grow=self.box))
        self.setFocusProxy(self.box)
        self._highlighter = _Highlighter(self.box.document())
        theme.changed.connect(self._highlighter.rehighlight)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._mark)
        self._known = ""
        self.box.textChanged.connect(self._changed)

    @property
    def text(self) -> str:
        return self.box.toPlainText()

    def display(self, text: str) -> None:
        if text.strip() != self.text.strip():
            self._known = text
            self.box.setPlainText(text)

    def _changed(self) -> None:
        self._pause.start()
        if self.text != self._known:  # highlighting counts as a change too
            self._known = self.text
            self.edited.emit()

    def _mark(self) -> None:
        mistake = first_mistake(self.text, update=self._update)
        say(self.mistake, f"Line {mistake.line}: {mistake.message}" if mistake else "")
        marks = []
        if mistake:
            block = self.box.document().findBlockByNumber(mistake.line - 1)
            before = block.text()[: max(min(mistake.column, len(block.text())) - 1, 0)]
            mark = QTextEdit.ExtraSelection()
            cursor, look = QTextCursor(block), QTextCharFormat()
            cursor.setPosition(block.position() + _units(before))
            cursor.movePosition(
                QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
            )
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(theme.colour("error"))
            look.setBackground(theme.colour("error_soft"))
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.box.setExtraSelections(marks)
