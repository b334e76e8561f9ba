"""Queries or updates: in files, or written on the spot."""

from PySide6.QtWidgets import QRadioButton

from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.editors import Editor, FilesEditor
from benchdesk.gui.forms.query_builder import QueryBuilder
from benchdesk.gui.forms.sparql_box import SparqlBox
from benchdesk.gui.widgets import button, column, row
from benchdesk.plan.fields import Field, Value
from benchdesk.plan.sparql import is_text


class SparqlEditor(Editor):
    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.from_files, self.written = QRadioButton("From files"), QRadioButton("Written here")
        self.files = FilesEditor(field, context)
        self.text = SparqlBox(f"{field.title}, as SPARQL", update=field.name == "update")
        self._build = button("Build…", self._open_builder)
        self._build.setToolTip("Put a query together without knowing SPARQL")
        choices = row(self.written, self.from_files, None, self._build)
        self.setLayout(column(choices, self.files, self.text, spacing=6))
        self._build.setVisible(field.name == "query" and context.vocabulary is not None)
        self.written.toggled.connect(self._arrange)
        self.written.setChecked(True)
        for each in (self.from_files, self.written):
            each.clicked.connect(self._emit)
        self.files.edited.connect(self._emit)
        self.text.edited.connect(self._emit)

    def _arrange(self, written: bool) -> None:
        self.text.setVisible(written)
        self.files.setVisible(not written)
        self.setFocusProxy(self.text if written else self.files)

    def value(self) -> Value:
        return self.text.text.strip() if self.written.isChecked() else self.files.value()

    def _emit(self) -> None:
        self.edited.emit(self.value())

    def display(self, value: Value) -> None:
        if value == self.value():
            return
        if isinstance(value, str) and (is_text(value) or (not value and self.written.isChecked())):
            self.written.setChecked(True)
            self.text.display(value)
        else:
            self.from_files.setChecked(True)
            self.files.display(value)

    def _open_builder(self) -> None:
        assert self.context.vocabulary is not None
        builder = QueryBuilder(self, self.context.vocabulary)
        if builder.exec():
            self.display(builder.preview.toPlainText())
            self._emit()
        builder.deleteLater()
