"""A plot description, drawn by pyqtgraph."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QPainterPath, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from benchdesk.gui import theme
from benchdesk.gui.widgets import named, row, tip
from benchdesk.results.plot import Axis, Plot, Point, Series
from benchdesk.results.summary import engine_title

_SYMBOLS = {
    "circle": "o",
    "square": "s",
    "triangle": "t1",
    "diamond": "d",
    "nabla": "t",
    "pentagon": "p",
}
_BAR = QPainterPath()
_BAR.addRect(-0.06, -0.5, 0.12, 1)
_MOST_DOTS = 5000  # of one series in sight; more would only cover each other
_LABEL_WIDTH = 300


def _place(axis: Axis, value: float) -> float:
    return math.log10(value) if axis.log else value


class PlotView(QWidget):
    """Only the steps in sight are drawn, so a long list of them costs no more than a short one."""

    clicked = Signal(object)  # a cell

    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setAccessibleName("Plot. The table below holds the same figures.")
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setAntialiasing(True)
        self._legend = self.canvas.addLabel("", row=0, col=0, justify="right")
        self.item = self.canvas.addPlot(row=1, col=0, enableMenu=False)
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.scroller = named(QScrollBar(Qt.Orientation.Vertical), "Steps in the plot")
        self.scroller.valueChanged.connect(self._draw)
        self.setLayout(row(self.canvas, self.scroller, spacing=0))
        self.setMinimumHeight(160)
        self.canvas.viewport().installEventFilter(self)
        theme.changed.connect(self._draw)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self.scroller.wheelEvent(event)
            return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def display(self, plot: Plot | None) -> None:
        self.plot = plot
        self._draw()

    def _rows_in_sight(self, plot: Plot) -> Axis:
        engines = len({series.style for series in plot.series})
        row_height = max(self.fontMetrics().height() + 4, 7 * engines)
        fitting = max(1, (self.height() - 95) // row_height)
        hidden = 0 if plot.y.log else max(0, len(plot.y.ticks) - fitting)
        self.scroller.blockSignals(True)
        self.scroller.setMaximum(hidden)
        self.scroller.setPageStep(fitting)
        self.scroller.blockSignals(False)
        self.scroller.setVisible(hidden > 0)
        if not hidden:
            return plot.y
        first = self.scroller.value()
        ticks = plot.y.ticks[first : first + fitting]
        return Axis(plot.y.title, first - 0.5, first + fitting - 0.5, ticks, log=False)

    def _draw(self) -> None:
        self.canvas.setBackground(theme.colour("surface"))
        self.item.clear()
        plot = self.plot
        if plot is None:
            return
        y = self._rows_in_sight(plot)
        key = f"{plot.x.title}.  {plot.key[:1].upper()}{plot.key[1:]}"
        self._axis("bottom", plot.x, key)
        self._axis("left", y, y.title)
        self.item.invertY(not y.log)
        ranges = [(_place(axis, axis.low), _place(axis, axis.high)) for axis in (plot.x, y)]
        self.item.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self.item.showGrid(x=True, y=y.log, alpha=0.25)
        for place, _ in [] if y.log else y.ticks:
            if place % 2:
                brush = theme.colour("window")
                band = pg.LinearRegionItem(
                    (place - 0.5, place + 0.5), "horizontal", brush, pg.mkPen(None), movable=False
                )
                band.setZValue(-10)
                self.item.addItem(band)
        for series in plot.series:
            points = [point for point in series.points if y.low <= point.y <= y.high]
            self._series(plot, series, points[:: len(points) // _MOST_DOTS + 1])
        glyphs = dict(zip(_SYMBOLS, "●■▲◆▼⬟", strict=True))
        entries = (
            f'<font color="{each.colour}">{glyphs[each.shape]}</font> {html.escape(each.name)}'
            for each in {series.style: series for series in plot.series}.values()
        )
        self._legend.setText(" &nbsp; &nbsp; ".join(entries), color=theme.colour("text"))

    def _axis(self, side: str, axis: Axis, title: str) -> None:
        drawn, metrics = self.item.getAxis(side), self.fontMetrics()
        ticks = [
            (
                _place(axis, value),
                metrics.elidedText(
                    " ".join(text.split()), Qt.TextElideMode.ElideMiddle, _LABEL_WIDTH
                ),
            )
            for value, text in axis.ticks
        ]
        drawn.setTicks([ticks])
        drawn.setPen(theme.colour("border"))
        drawn.setTickPen(theme.colour("muted"))
        drawn.setTextPen(theme.colour("text"))
        drawn.setStyle(tickLength=0, tickTextOffset=6, hideOverlappingLabels=False)
        drawn.enableAutoSIPrefix(False)
        drawn.setLabel(html.escape(title), color=theme.colour("muted").name())
        drawn.showLabel(bool(title))
        if side == "left":
            widest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            drawn.setWidth(widest + 14 + 22 * bool(title))

    def _series(self, plot: Plot, series: Series, points: list[Point]) -> None:
        xs = [_place(plot.x, point.x) for point in points]
        ys = [_place(plot.y, point.y) for point in points]
        if series.kind == "line":
            self.item.addItem(
                pg.PlotCurveItem(xs, ys, pen=pg.mkPen(series.colour, width=1.5), antialias=True)
            )
            return
        symbol = _SYMBOLS[series.shape]
        look: dict[str, Any] = {
            "dots": {"symbol": symbol, "size": 8, "pen": None, "brush": f"{series.colour}c0"},
            "doubtful": {"symbol": symbol, "size": 8, "pen": series.colour, "brush": None},
            "medians": {"symbol": _BAR, "size": 11, "pen": None, "brush": theme.colour("text")},
            "failures": {"symbol": "x", "size": 11, "pen": None, "brush": series.colour},
        }[series.kind]
        holders = [{"cell": point.cell} for point in points]
        dots = pg.ScatterPlotItem(
            x=xs, y=ys, data=holders, hoverable=True, tip=_tip, antialias=True, **look
        )
        dots.sigClicked.connect(lambda _, hit: self.clicked.emit(hit[0].data()["cell"]))
        dots.setZValue(series.kind == "medians")
        self.item.addItem(dots)


def _tip(x: float, y: float, data: dict[str, Any]) -> str:
    cell = data["cell"]
    figures = " · ".join(filter(None, (cell.time_text, cell.range_text, cell.answer_text)))
    return tip(f"{engine_title(cell.engine)}: {cell.action.what} {cell.action.input}\n{figures}\n")
