"""The choice of plot, the plot, and saving it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from benchdesk.export.formats import FORMATS, PICTURES, Format, export, export_pictures
from benchdesk.gui.background import Background
from benchdesk.gui.widgets import button, column, label, named, offer, row, say

if TYPE_CHECKING:
    from benchdesk.gui.results.plot_view import PlotView
    from benchdesk.gui.results.reading import Reading
    from benchdesk.results.plot import Plot

Save = Callable[[Format, str, Callable[[Path], list[Path]]], None]


def choice_box(name: str, letters: int) -> QComboBox:
    """One whose width does not depend on the user's names."""
    box = named(QComboBox(minimumContentsLength=letters, maxVisibleItems=20), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumWidth(110)
    return box


def _why_none(reading: "Reading") -> str:
    if reading.run.facts["state"] == "running":
        return "Plots appear with the first step that is timed after the warm-up."
    warmups = reading.run.measurements.data["warmup"]
    if len(warmups) and warmups.all():
        return "There is no plot: the run ended during its warm-up, whose times do not count."
    return "There is no plot, since no step was timed."


class PlotPanel(QWidget):
    clicked = Signal(object)  # a cell

    def __init__(self, save: Save) -> None:
        """`save` asks for a file of a format and a name, and has it written."""
        super().__init__()
        self.view: PlotView | None = None
        self._reading: Reading | None = None
        self._followed: int | None = None
        self._save, self._maker = save, Background(self)
        self.choice = choice_box("Plot", 32)
        menu = QMenu()
        for name, declared in (PICTURES | {"gnuplot": FORMATS["gnuplot"]}).items():
            offer(menu, f"{declared.title}…", self._export, name, declared)
        self._button = button("Save plot", menu)
        self._problem = label(role="error", wrap=True)
        self._problem.hide()
        self.reason = label(role="muted", wrap=True)  # why there is no plot
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.hide()
        self.controls = row(self.choice, self._button)
        self._place = column(self._problem, self.reason)
        self.setLayout(self._place)
        self.choice.activated.connect(self._make)

    def display(self, reading: "Reading") -> None:
        if not self._reading or self._reading.run.path != reading.run.path:
            self._followed = None
            if self.view:
                self.view.display(None)
        self._reading, chosen = reading, self.choice.currentData()
        listed = [self.choice.itemData(number) for number in range(self.choice.count())]
        if listed != list(reading.offers):
            self.choice.clear()
            for name, each in reading.offers.items():
                self.choice.addItem(each.title, name)
            self.choice.setCurrentIndex(max(self.choice.findData(chosen), 0))
        for control in (self.choice, self._button):
            control.setVisible(bool(reading.offers))
        say(self.reason, "" if reading.offers else _why_none(reading))
        self._make()

    def follow(self, number: int | None) -> None:
        """Have the history be that of this row."""
        if number is not None and number != self._followed:
            self._followed = number
            if self.choice.currentData() == "history":
                self._make()

    def _make(self) -> None:
        reading, name, followed = self._reading, self.choice.currentData(), self._followed

        def make() -> "Plot | None":
            from benchdesk.results.plots import catalogue, timeline

            if reading is None or name is None:
                return None
            study = reading.comparison.study
            if name == catalogue.HISTORY:
                known = followed is not None and followed in reading.rows
                return timeline.history(
                    study, followed or 0 if known else catalogue.usual_row(study)
                )
            return reading.offers[name].make()

        self._maker.start(make, self._show, lambda message: say(self._problem, message))

    def _show(self, plot: "Plot | None") -> None:
        from benchdesk.gui.results.plot_view import PlotView

        if self.view is None:
            self.view = PlotView()
            self.view.clicked.connect(self.clicked)
            self._place.addWidget(self.view, 1)
        self._problem.hide()
        self.view.setVisible(plot is not None)
        self.view.display(plot)
        self._button.setEnabled(plot is not None)
        if plot and self.choice.currentData() == "history":
            self.choice.setItemText(self.choice.currentIndex(), " ".join(plot.title.split()))

    def _export(self, kind: str, declared: Format) -> None:
        from benchdesk.gui.results.pictures import CONVERTERS

        if not (self._reading and self.view and self.view.plot):
            return
        comparison, name = self._reading.comparison, self.choice.currentData()
        plots = {name: self.view.plot}

        def write(target: Path) -> list[Path]:
            if kind in PICTURES:
                return export_pictures(comparison, plots, target, CONVERTERS[kind])
            export(comparison, kind, target, plots)
            return [target]

        self._save(declared, name, write)
