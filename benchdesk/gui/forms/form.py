"""A form made from declared fields, whatever declares them."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.editors import (
    ChoiceEditor,
    Editor,
    FilesEditor,
    FlagEditor,
    LinesEditor,
    TextEditor,
)
from benchdesk.gui.forms.picker import ClassEditor
from benchdesk.gui.forms.sparql_editor import SparqlEditor
from benchdesk.gui.forms.ticks import TicksEditor
from benchdesk.gui.widgets import clear, column, framed, label, say
from benchdesk.plan.fields import Field, Values

_EDITORS: dict[str, type[Editor]] = {
    "choice": ChoiceEditor,
    "flag": FlagEditor,
    "lines": LinesEditor,
    "script": LinesEditor,
    "class": ClassEditor,
    "sparql": SparqlEditor,
    "path": FilesEditor,
    "paths": FilesEditor,
    "files": FilesEditor,
}


class Form(QWidget):
    edited = Signal(str, object)
    finished = Signal()  # Enter was pressed in a line, or it was left

    def __init__(self, *, columns: int = 1, titles: bool = True) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._hints: dict[str, QLabel] = {}
        self._columns, self._titles = columns, titles
        self._made_for: tuple[Sequence[Field], Context] | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(20)
        self._grid.setVerticalSpacing(12)
        for place in range(columns):
            self._grid.setColumnStretch(place, 1)

    def display(self, fields: Iterable[Field], values: Values, context: Context) -> None:
        """Editors that would be the same are kept, and with them the focus and the cursor."""
        fields = list(fields)
        if self._made_for != (fields, context):
            self._made_for = (fields, context)
            self._make(fields, context)
        for field in fields:
            self.editors[field.name].display(values.get(field.name, ""))
            try:
                field.read(values)
                say(self._hints[field.name], field.help if self._titles else "", "muted")
            except ValueError as error:
                say(self._hints[field.name], str(error), "error")

    def _make(self, fields: list[Field], context: Context) -> None:
        for editor in self.editors.values():
            for part in (editor, *editor.findChildren(QLineEdit)):
                part.blockSignals(True)
        clear(self._grid)
        self.editors, self._hints = {}, {}
        before: QWidget = self
        for place, field in enumerate(fields):
            kind = _EDITORS.get(field.type, TicksEditor if field.choices else TextEditor)
            editor = self.editors[field.name] = kind(field, context)
            editor.edited.connect(lambda value, name=field.name: self.edited.emit(name, value))
            if isinstance(editor, TextEditor):
                editor.line.editingFinished.connect(self.finished)
            hint = self._hints[field.name] = label(role="muted", wrap=True)
            title = [label(field.title, "heading")] if self._titles and field.type != "flag" else []
            box = column(*title, editor, hint, spacing=3, grow=None if self._titles else editor)
            if self._titles:
                box.addStretch()
            self._grid.addWidget(framed(box), *divmod(place, self._columns))
            for part in editor.findChildren(QWidget):  # new widgets would come last under Tab
                if (
                    part.focusPolicy().value & 1
                    and not part.focusProxy()
                    and part.window() is self.window()
                ):
                    QWidget.setTabOrder(before, part)
                    before = part

    def focus(self, name: str = "") -> None:
        if editor := self.editors.get(name) or next(iter(self.editors.values()), None):
            editor.setFocus()
