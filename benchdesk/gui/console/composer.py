"""Where a command is picked or typed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from benchdesk.gui import theme
from benchdesk.gui.forms.context import Context, Vocabulary
from benchdesk.gui.forms.form import Form
from benchdesk.gui.widgets import column, label, named, row
from benchdesk.plan import editing
from benchdesk.plan.fields import Value
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Step
from benchdesk.run.console import understand


class Composer(QWidget):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(self)
        self.step = Step("load")
        self._drafts: dict[str, Step] = {}
        self.kinds = named(QComboBox(editable=True, maxVisibleItems=20), "Command")
        self.kinds.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.kinds.setMinimumWidth(260)
        for kind in KINDS.values():
            if kind.timed:
                self.kinds.addItem(theme.icon(kind.name, "link"), kind.title, kind.name)
        completer, line = self.kinds.completer(), self.kinds.lineEdit()
        assert completer is not None and line is not None
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        line.setPlaceholderText("classify, instances Pizza, or SPARQL")
        line.returnPressed.connect(self._typed)
        self.kinds.activated.connect(lambda: self._picked(self.kinds.currentData()))
        self._help = label(role="muted", wrap=True)
        self.form = Form(titles=False)
        self.form.edited.connect(self._edited)
        self.setLayout(column(row(self.kinds, self._help, grow=self._help), self.form))
        self.setFocusProxy(self.kinds)
        self.display(self.step)

    def display(self, step: Step) -> None:
        self.step = self._drafts[step.kind] = step
        kind = KINDS[step.kind]
        self.kinds.setCurrentIndex(self.kinds.findData(step.kind))
        self.kinds.setEditText(kind.title)
        self._help.setText(kind.help)
        self.form.display(kind.own_fields, step.values, Context(vocabulary=self.vocabulary))
        self.form.setVisible(bool(kind.own_fields))

    def _picked(self, kind: str) -> None:
        self.display(self._drafts.get(kind, Step(kind)))
        self.form.focus()

    def _edited(self, name: str, value: Value) -> None:
        self.step = self._drafts[self.step.kind] = editing.with_value(self.step, name, value)

    def take_typed(self) -> bool:
        """Make the command what the first line says, and tell whether that was understood."""
        text = self.kinds.currentText()
        if (completer := self.kinds.completer()) and (popup := completer.popup()):
            popup.hide()
        place = self.kinds.findText(text.strip(), Qt.MatchFlag.MatchFixedString)
        step = understand(text)
        if place >= 0:
            kind = self.kinds.itemData(place)
            step = self._drafts.get(kind, Step(kind))
        if step:
            self.display(step)
        return step is not None

    def _typed(self) -> None:
        if self.take_typed() and KINDS[self.step.kind].argument and not self.step.values:
            self.form.focus()
        else:
            self.entered.emit()
