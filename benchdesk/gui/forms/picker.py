"""Pick a class, a property or an individual by its name or label."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView, QWidget

from benchdesk.gui.forms.context import Vocabulary
from benchdesk.gui.forms.editors import TextEditor
from benchdesk.gui.widgets import action, tool
from benchdesk.inputs.preparer import Entity


class Picker(QObject):
    """Completion for a line. Searching is ours, so the list in Qt's hands stays short."""

    picked = Signal(str)

    def __init__(self, line: QLineEdit, vocabulary: Vocabulary, kinds: Sequence[str]) -> None:
        super().__init__(line)
        self.line, self.vocabulary, self.kinds = line, vocabulary, kinds
        self._hint = line.placeholderText() or "Type a name or a label"
        self._found: list[Entity] = []
        self._model = QStringListModel(self)
        self.completer = QCompleter(self._model, self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setMaxVisibleItems(12)
        self.completer.setWidget(line)
        self.completer.activated[QModelIndex].connect(self._pick)  # type: ignore[index]
        popup = self.completer.popup()
        assert isinstance(popup, QListView)
        popup.setUniformItemSizes(True)
        line.textEdited.connect(self.offer)
        line.installEventFilter(self)
        vocabulary.changed.connect(self._renew)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QShowEvent):
            self._renew()
        pressed = (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key()
        )
        if pressed == Qt.Key.Key_Down:
            self.offer(self.line.text())
        return False

    def _renew(self) -> None:
        if self.line.isVisible():
            self.vocabulary.want()
            self.line.setPlaceholderText(self.vocabulary.note or self._hint)
            if self.line.hasFocus() and self.line.isModified():
                self.offer(self.line.text())

    def offer(self, text: str) -> None:
        self._found = self.vocabulary.names.matching(text, self.kinds)
        self._model.setStringList(
            [
                f"{each.label}  ({each.name})" if each.label not in ("", each.name) else each.name
                for each in self._found
            ]
        )
        if self._found:
            self.completer.complete()
        elif popup := self.completer.popup():
            popup.hide()

    def _pick(self, index: QModelIndex) -> None:
        self.line.setText(self.vocabulary.names.shortest(self._found[index.row()]))
        self.picked.emit(self.line.text())

    @property
    def entity(self) -> Entity | None:
        """The one that the line names."""
        text = self.line.text().strip()
        found = (
            self.vocabulary.names.matching(Entity(text, "", "").name, self.kinds) if text else []
        )
        named = [each for each in found if text in (each.iri, each.name, each.label)]
        return named[0] if len(named) == 1 else None


class ClassEditor(TextEditor):
    def extras(self) -> list[QWidget]:
        if self.context.vocabulary is None:
            return []
        self.picker = Picker(self.line, self.context.vocabulary, ["class"])
        self.picker.picked.connect(self.enter)
        return [
            tool(action(self, "Show all classes", lambda: self.picker.offer(""), icon="instances"))
        ]
