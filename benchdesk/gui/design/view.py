"""The list of steps: selecting, clicking, dragging and dropping."""

from pathlib import Path

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QTableView

from benchdesk.gui import theme
from benchdesk.gui.design.painter import RowPainter, inset
from benchdesk.gui.design.rows import Row, RowModel, lay_out
from benchdesk.gui.document import Document
from benchdesk.plan import editing
from benchdesk.plan.model import Problem, StepPath

_SCROLL_EDGE = 28


class StepView(QTableView):
    """A table of one column, because a list asks its model about every row when it is reset."""

    add_wanted = Signal(object, QPoint)  # the place among the steps, and that on the screen
    field_wanted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(showGrid=False)
        self.setObjectName("steps")
        self.setAccessibleName("Steps")
        self._document = document
        self._model = RowModel()
        self.painter = RowPainter(self, self._model)
        self.setModel(self._model)
        self.setItemDelegate(self.painter)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.painter.height)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self._pressed: QPoint | None = None
        self._pointer: QPoint | None = None  # while something is dragged
        self._following = False
        self._scroller = QTimer(self, interval=30)
        self._scroller.timeout.connect(self._scroll_at_edge)
        self.selectionModel().selectionChanged.connect(self._tell_selection)
        document.changed.connect(lambda: self._fill(reveal=True))
        document.checked.connect(self._fill)
        document.selected.connect(self._follow_selection)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    def _fill(self, *, reveal: bool = False) -> None:
        outline = self.painter.outline = self._document.outline
        rows = lay_out(self._document.benchmark.steps, outline)
        if reveal or rows != self.rows:
            scrolled = self.verticalScrollBar().value()
            self._following = True
            self._model.fill(rows)
            self._following = False
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
            self._follow_selection(reveal=reveal)
        self.viewport().update()

    def _follow_selection(self, *, reveal: bool = True) -> None:
        if self._following:
            return
        self._following = True
        wanted = set(self._document.state.selection)
        numbers = [n for n, row in enumerate(self.rows) if row.step and row.path in wanted]
        selection, start = QItemSelection(), 0
        for place, number in enumerate(numbers):
            if numbers[place + 1 : place + 2] != [number + 1]:
                selection.select(self._model.index(numbers[start]), self._model.index(number))
                start = place + 1
        self.setAutoScroll(reveal)
        if numbers:
            keep = QItemSelectionModel.SelectionFlag.NoUpdate
            self.selectionModel().setCurrentIndex(self._model.index(numbers[-1]), keep)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.setAutoScroll(True)
        self._following = False

    def _tell_selection(self) -> None:
        if not self._following:
            self._following = True
            spans = (range(s.top(), s.bottom() + 1) for s in self.selectionModel().selection())  # type: ignore[attr-defined]
            rows = (self.rows[number] for span in spans for number in span)
            self._document.select(
                sorted({row.path for row in rows if row.type != "end" and row.path})
            )
            self._following = False

    def place_of(self, number: int) -> QRect:
        return self.visualRect(self._model.index(number))

    def reveal(self, problem: Problem) -> None:
        for number, row in enumerate(self.rows):
            if row.problem == problem:
                self.setCurrentIndex(self._model.index(number))
                self.setFocus()

    def insertion_place(self) -> StepPath:
        """After the selected step, at the end of a selected loop, or else at the very end."""
        current, selection = self.currentIndex(), self._document.state.selection
        if self.selectionModel().isSelected(current) and self.rows[current.row()].type == "end":
            return self.rows[current.row()].path
        if not selection:
            return self.rows[-1].path
        last = editing.outermost(selection)[-1]
        step = editing.at(self._document.benchmark.steps, last)
        return (*last, len(step.steps)) if editing.is_loop(step) else editing.after(last)

    def _activate(self, number: int, point: QPoint | None) -> None:
        """A click at `point`, or Enter."""
        row, rect = self.rows[number], self.place_of(number)
        if row.type == "end":
            corner = inset(rect, len(row.tints)).bottomLeft()
            self.add_wanted.emit(row.path, self.viewport().mapToGlobal(corner))
        elif row.problem and row.problem.remedy:
            hit = point is None or self.painter.remedy_place(row, rect).contains(point)
            remedy, benchmark = row.problem.remedy, self._document.benchmark
            if hit and remedy.whole:
                self._document.change(remedy.title, remedy.whole(benchmark))
            elif hit and self._document.settled:
                cured = editing.cure(benchmark.steps, row.problem)
                self._document.edit(remedy.title, cured)
        elif point is None:
            self.field_wanted.emit("")
        elif row.step:
            for words, place in self.painter.words(row, rect):
                if words.field and place.contains(point):
                    self.field_wanted.emit(words.field)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(self.currentIndex().row(), None)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else len(self.rows) - 1)
        elif event.key() == Qt.Key.Key_Escape:
            if self._pointer is None:
                self.clearSelection()
            self._pressed = None
            self._drag_to(None)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._pressed = event.position().toPoint() if plain and index.isValid() else None
        if not index.isValid():
            self.clearSelection()
        elif not (plain and self.selectionModel().isSelected(index)):  # several may be dragged
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.field_wanted.emit("")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not event.buttons():
            super().mouseMoveEvent(event)
        elif self._pressed is not None and self._document.state.selection:
            far = (point - self._pressed).manhattanLength() >= QApplication.startDragDistance()
            if far or self._pointer is not None:
                self._drag_to(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, dragged = self._pressed, self._pointer
        self._pressed = None
        self._drag_to(None)
        self.setState(QTableView.State.NoState)
        document = self._document
        if dragged is not None:
            place = self._drop_target(dragged)[0]
            document.edit(
                "Move", editing.move(document.benchmark.steps, document.state.selection, place)
            )
        elif pressed is not None and (index := self.indexAt(pressed)).isValid():
            self.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self._activate(index.row(), pressed)

    def _drop_target(self, point: QPoint) -> tuple[StepPath, QRect]:
        """Where among the steps a drop at `point` lands, and the line that shows it."""
        height = self.painter.height
        below = (point.y() + self.verticalScrollBar().value() + height // 2) // height
        number = min(max(below, 0), len(self.rows) - 1)
        while self.rows[number].problem:
            number += 1
        row = self.rows[number]
        line = inset(self.place_of(number), len(row.tints))
        return row.path, QRect(line.left(), line.top() - 1, line.width(), 3)

    def _drag_to(self, point: QPoint | None) -> None:
        self._pointer = point
        if point is None:
            self._scroller.stop()
        elif not self._scroller.isActive():
            self._scroller.start()
        self.viewport().update()

    def _scroll_at_edge(self) -> None:
        if self._pointer is not None:
            y, bottom = self._pointer.y(), self.viewport().height() - _SCROLL_EDGE
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + min(y - _SCROLL_EDGE, 0) + max(y - bottom, 0))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._drag_to(event.position().toPoint())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drag_to(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._drag_to(None)
        document = self._document
        steps = [editing.step_for(file, document.entry_for(file)) for file in dropped_files(event)]
        place = self._drop_target(event.position().toPoint())[0]
        document.edit("Add files", editing.insert(document.benchmark.steps, place, steps))
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the desktop delete them
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if self._pointer is not None:
                painter.fillRect(self._drop_target(self._pointer)[1], theme.colour("accent"))
            elif not self._document.benchmark.steps:
                painter.setPen(theme.colour("muted"))
                painter.drawText(
                    self.viewport().rect(),
                    Qt.AlignmentFlag.AlignCenter,
                    "The text has a mistake.\nThe steps come back once it is corrected."
                    if self._document.state.unread
                    else "Drop an ontology, a query or a folder here,\nor choose Add step.",
                )


def dropped_files(event: QDropEvent) -> list[Path]:
    """Benchmarks and runs are the window's to open."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    return [path for path in paths if path.suffix not in (".ben", ".benrun")]
