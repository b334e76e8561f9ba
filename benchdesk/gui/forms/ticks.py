"""Choosing several of some names."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.editors import Editor
from benchdesk.gui.widgets import menu_text
from benchdesk.plan.fields import Field, Value


class TickBoxes(QWidget):
    """All are ticked at first."""

    changed = Signal()  # by the user

    def __init__(self, names: Sequence[str], columns: int = 2) -> None:
        super().__init__()
        self.boxes = {name: QCheckBox(menu_text(name)) for name in names}
        grid, rows = QGridLayout(self), -(-len(names) // columns)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for place, box in enumerate(self.boxes.values()):
            box.setChecked(True)
            box.clicked.connect(self.changed)
            grid.addWidget(box, place % rows, place // rows)

    @property
    def ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]


class TicksEditor(Editor):
    """For words that are among a field's choices."""

    def __init__(self, field: Field, context: Context) -> None:
        super().__init__(field, context)
        self.ticks = TickBoxes(field.choices, 3)
        # An empty value would stand for the default.
        self.ticks.changed.connect(lambda: self.edited.emit(tuple(self.ticks.ticked) or ("",)))
        self.lay_out(self.ticks)

    def display(self, value: Value) -> None:
        chosen = self.field.read({self.field.name: value})
        for name, box in self.ticks.boxes.items():
            box.setChecked(name in chosen)
