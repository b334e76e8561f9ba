"""A read-only table over any sequence, which asks only for the cells in sight."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from benchdesk.gui import theme
from benchdesk.gui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_MEASURED_ROWS = 40


class Text(NamedTuple):
    text: str
    colour: str = ""  # of the theme
    tip: str = ""


Cells = Callable[[Any], Sequence[str | Text]]


class _Model(QAbstractTableModel):
    headers: Sequence[str] = ()
    items: Sequence[Any] = ()

    def fill(self, headers: Sequence[str], items: Sequence[Any], cells: Cells) -> None:
        self.beginResetModel()
        self.headers, self.items, self._cells = headers, items, cells
        self._rows: dict[int, list[Text]] = {}
        self.endResetModel()

    def texts(self, row: int) -> list[Text]:
        if row not in self._rows:
            cells = self._cells(self.items[row])
            self._rows[row] = [each if isinstance(each, Text) else Text(each) for each in cells]
        return self._rows[row]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = role == _DISPLAY and orientation == Qt.Orientation.Horizontal
        return self.headers[section] if wanted and section < len(self.headers) else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (_DISPLAY, _TIP, _COLOUR):
            return None
        cell = self.texts(index.row())[index.column()]
        if role == _COLOUR:
            return theme.colour(cell.colour) if cell.colour else None
        return cell.text[:500] if role == _DISPLAY else tip(cell.tip or cell.text)


_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TIP = Qt.ItemDataRole.ToolTipRole.value
_COLOUR = Qt.ItemDataRole.ForegroundRole.value


class Table(QTableView):
    chosen = Signal()

    def __init__(self, name: str, *, lines: int = 1, stretch: int = -1) -> None:
        """`stretch` is the column that takes the room that is left."""
        super().__init__(showGrid=False, wordWrap=lines > 1)
        self.setAccessibleName(name)
        self._model, self._stretch = _Model(self), stretch
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() * lines + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(stretch < 0)
        # Sharing the table's selection, the header would ask about every row on each repaint.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        self.selectionModel().currentChanged.connect(lambda: self.chosen.emit())

    def fill(
        self, headers: Sequence[str], items: Sequence[Any], cells: Cells = lambda item: item
    ) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.fill(headers, items, cells)
        sample = [self._model.texts(row) for row in range(min(len(items), _MEASURED_ROWS))]
        advance = self.fontMetrics().horizontalAdvance
        for place, title in enumerate(headers):
            lines = {line[:80] for cells in sample for line in cells[place].text.split("\n")}
            width = max(map(advance, [f"{title}__", *lines])) + 20
            self.setColumnWidth(place, min(width, 420))
        if 0 <= self._stretch < len(headers):
            self.horizontalHeader().setSectionResizeMode(
                self._stretch, QHeaderView.ResizeMode.Stretch
            )
        self.verticalScrollBar().setValue(scrolled)

    @property
    def items(self) -> Sequence[Any]:
        return self._model.items

    @property
    def current(self) -> Any:
        index = self.currentIndex()
        return self.items[index.row()] if index.isValid() else None

    def fit(self, most: int) -> None:
        """Be as tall as the rows, up to `most` of them."""
        rows = min(len(self.items), most) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 14)
