"""The plain editors: text, a choice, a flag, files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QWidget

from benchdesk.gui import dialogs
from benchdesk.gui.forms.context import Context
from benchdesk.gui.widgets import button, offer, row, text_box
from benchdesk.plan.fields import Field, Value

_SEPARATOR = "; "


class Editor(QWidget):
    """Emits `edited` with the value, as it is written in a file, whenever the user changes it."""

    edited = Signal(object)

    def __init__(self, field: Field, context: Context) -> None:
        super().__init__()
        self.field, self.context = field, context

    def lay_out(self, main: QWidget, *others: QWidget) -> None:
        main.setAccessibleName(self.field.title)
        main.setAccessibleDescription(self.field.help)
        self.setFocusProxy(main)
        self.setLayout(row(main, *others, spacing=6, grow=main))

    def display(self, value: Value) -> None:
        raise NotImplementedError


class TextEditor(Editor):
    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.line = QLineEdit(placeholderText=self.text_of(field.default))
        self.line.textEdited.connect(lambda: self.edited.emit(self.value()))
        self.lay_out(self.line, *self.extras())

    def extras(self) -> list[QWidget]:
        return []

    def text_of(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        return " ".join(_quoted(word) for word in value)

    def value(self) -> Value:
        return self.line.text().strip()

    def display(self, value: Value) -> None:
        if value != self.value():
            self.line.setText(self.text_of(value))
            self.line.setCursorPosition(0 if self.field.type == "text" else len(self.line.text()))

    def enter(self, value: Value) -> None:
        self.display(value)
        self.edited.emit(value)


def _quoted(word: str) -> str:
    if word and not any(character.isspace() or character in "'\"" for character in word):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"


class FilesEditor(TextEditor):
    def extras(self) -> list[QWidget]:
        menu = QMenu()
        for name in self.context.variables:
            if not name.endswith("_name"):
                offer(menu, f"This loop's {name}", self.enter, f"${name}")
        menu.addSeparator()
        several = self.field.type != "path"
        files = dialogs.choose_files if several else dialogs.choose_file
        menu.addAction("Files…" if several else "File…", lambda: self._choose(files))
        menu.addAction("Folder…", lambda: self._choose(dialogs.choose_folder))
        choose = button("Choose", menu)
        choose.setAccessibleName(f"Choose {self.field.title}")
        return [choose]

    def _choose(self, dialog: Callable[[QWidget, str], list[Path]]) -> None:
        if entries := tuple(map(self.context.entry_for, dialog(self, self.field.title))):
            self.enter(entries if entries[1:] else entries[0])

    def text_of(self, value: Value) -> str:
        return value if isinstance(value, str) else _SEPARATOR.join(value)

    def value(self) -> Value:
        entries = tuple(filter(None, map(str.strip, self.line.text().split(_SEPARATOR))))
        return entries if entries[1:] else "".join(entries)


class LinesEditor(Editor):
    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.box = text_box(field.title, read_only=False)
        self.box.setPlaceholderText(str(field.default))
        self.box.setMaximumHeight(110)
        self.box.textChanged.connect(lambda: self.edited.emit(self.box.toPlainText().strip()))
        self.lay_out(self.box, *[button("File…", self._choose)] * (field.type == "script"))

    def _choose(self) -> None:
        for file in dialogs.choose_file(self, self.field.title):
            self.box.setPlainText(self.context.entry_for(file))

    def display(self, value: Value) -> None:
        if str(value).strip() != self.box.toPlainText().strip():
            with QSignalBlocker(self):
                self.box.setPlainText(str(value))


class ChoiceEditor(Editor):
    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.box = QComboBox()
        self.box.addItems(field.choices)
        self.box.textActivated.connect(
            lambda text: self.edited.emit("" if text == field.default else text)
        )
        self.lay_out(self.box)

    def display(self, value: Value) -> None:
        self.box.setCurrentIndex(self.box.findText(str(value or self.field.default).lower()))


class FlagEditor(Editor):
    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.box = QCheckBox(field.title)
        self._default = field.read({})
        self.box.clicked.connect(
            lambda on: self.edited.emit("" if on == self._default else str(on).lower())
        )
        self.lay_out(self.box)

    def display(self, value: Value) -> None:
        try:
            self.box.setChecked(self.field.read({self.field.name: value}))
        except ValueError:
            self.box.setChecked(False)
