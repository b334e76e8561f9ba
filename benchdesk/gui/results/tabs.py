"""What lies under the plot: the steps, the ranking, the notes and the methods."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTabWidget

from benchdesk.gui.results.phases import PhasesPage
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, framed, named, row
from benchdesk.results.summary import Cell

if TYPE_CHECKING:
    from benchdesk.gui.results.reading import Reading
    from benchdesk.results.comparison import Comparison

_MARKS = {"correct": "✓", "unchecked": "(unchecked)", "": ""}
_COLOURS = {"faster": "link", "slower": "keyword"}  # blue and purple, each with its word


class Tabs(QTabWidget):
    cell_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Figures and notes")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._comparison: Comparison | None = None
        self.table, self.ranking = Table("Steps by engines", lines=3), Table("Ranking")
        self.table.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.table.setShowGrid(True)
        self.notes, self.methods = (
            named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name)
            for name in ("Notes", "Methods paragraph")
        )
        self.notes.setPlaceholderText("There is nothing to note.")
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.methods.toPlainText()))
        self.addTab(self.table, "Steps")
        self.addTab(self.ranking, "Ranking")
        self.stores = Table("Figures of stores")
        self.addTab(self.stores, "Stores")
        self.phases = PhasesPage()
        self.addTab(self.phases, "Energy")
        self.addTab(self.notes, "Notes")
        self.addTab(framed(row(self.methods, column(copy, None))), "Methods")
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)

    def display(self, reading: "Reading") -> None:
        comparison, found = reading.comparison, reading.found
        same = self._comparison and self._comparison.study.run.path == reading.run.path
        self._comparison, place = comparison, self.table.currentIndex()
        titles = [
            c.title + " (baseline)" * comparison.is_baseline(c) for c in comparison.study.columns
        ]
        self.table.fill(["Step", *titles], reading.rows, lambda number: _row(comparison, number))
        if same and place.isValid():  # as it was, and without scrolling back to it
            self.table.setAutoScroll(False)
            self.table.setCurrentIndex(self.table.model().index(place.row(), place.column()))
            self.table.setAutoScroll(True)
        self.ranking.fill(reading.ranking[0], reading.ranking[1:])
        self._show_stores(reading.stores)
        self.phases.display(reading.phases, self)
        notes = [*found.differences, *found.cautions, *found.notes]
        self.setTabText(self.indexOf(self.notes), f"Notes ({len(notes)})" if notes else "Notes")
        for box, text in (
            (self.notes, "\n".join(f"• {each}" for each in [*found.verdicts, *notes])),
            (self.methods, reading.methods),
        ):
            if text != box.toPlainText():
                box.setPlainText(text)

    def _show_stores(self, lines: list[list[str]]) -> None:
        from benchdesk.export.stores import HEADERS, KEY

        self.stores.fill(HEADERS, lines)
        self.setTabToolTip(self.indexOf(self.stores), KEY)
        self.setTabVisible(self.indexOf(self.stores), bool(lines))

    def _choose(self) -> None:
        if self._comparison and (place := self.table.currentIndex().column()) > 0:
            cell = Cell(self._comparison.study.columns[place - 1], self.table.current)
            if cell.column.measured[cell.row]:
                self.cell_chosen.emit(cell)


def _row(comparison: "Comparison", number: int) -> list[Text]:
    from benchdesk.results import naming

    action = naming.displayed(comparison.study.rows, number)
    cells = [_cell(comparison, Cell(column, number)) for column in comparison.study.columns]
    return [Text(f"{action.step}  {action.what}\n{action.input}".strip()), *cells]


def _cell(comparison: "Comparison", cell: Cell) -> Text:
    from benchdesk.results import wording

    if not cell.column.measured[cell.row]:
        return Text("")
    mark = _MARKS.get(cell.check_text, f"⚠ {cell.check_text}")
    lines = (
        (cell.time_text + f"  ({cell.range_text})" * bool(cell.range_text), cell.tail_text),
        (wording.cell_ratio(comparison, cell), f"{cell.answer_text} {mark}".strip()),
        (cell.cpu_text and f"CPU {cell.cpu_text}", cell.memory_text),
    )
    text = "\n".join(filter(None, (" · ".join(filter(None, line)) for line in lines)))
    tone = wording.tone(comparison, cell)
    return Text(text, _COLOURS.get(tone, tone), "\n".join([text, *cell.messages]))
