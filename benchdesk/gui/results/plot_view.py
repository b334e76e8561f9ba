"""A plot description, drawn by pyqtgraph."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainterPath, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QScrollBar, QToolTip, QWidget

from benchdesk.gui import theme
from benchdesk.gui.widgets import Elided, column, named, row, tip
from benchdesk.results.plot import LINES, MARKS, SHAPES, Axis, Plot, Series
from benchdesk.results.plots import labels

_SYMBOLS = dict(zip(SHAPES, ("o", "s", "t1", "d", "t", "p"), strict=True))
_GLYPHS = dict(zip(SHAPES, "●■▲◆▼⬟", strict=True))
_BAR = QPainterPath()
_BAR.addRect(-0.07, -0.5, 0.14, 1)
_LABEL_WIDTH, _LABEL_SHARE = 300, 0.4  # whichever is more
_REACH = 8  # pixels from a mark within which the pointer is on it


class PlotView(QWidget):
    """Only the rows in sight are drawn, so a long list of them costs no more than a short one."""

    clicked = Signal(object)  # a cell

    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.drawn: Plot | None = None
        self.canvas = pg.PlotWidget(enableMenu=False)
        self.canvas.setAccessibleName("Plot. The table below holds the same figures.")
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setAntialiasing(True)
        self.item = self.canvas.getPlotItem()
        self.item.setMouseEnabled(False, False)
        self.item.setContentsMargins(4, 8, 24, 2)
        self.item.hideButtons()
        # Every plot is drawn in a unit square, since its description has the scales.
        self.item.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._key = Elided("muted")
        self.scroller = named(QScrollBar(Qt.Orientation.Vertical), "Rows of the plot")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroller.valueChanged.connect(self._draw)
        body = row(self.canvas, self.scroller, spacing=0)
        self.setLayout(column(self._legend, body, self._key, spacing=3, grow=body))
        self.setMinimumHeight(170)
        self.canvas.viewport().installEventFilter(self)
        theme.changed.connect(self._draw)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self.scroller.wheelEvent(event)
            return True
        if isinstance(event, QHelpEvent) and self.drawn:
            hit = self._mark_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), tip(self.drawn.describe(*hit)) if hit else "", self
            )
            return True
        if isinstance(event, QMouseEvent):
            hit = self._mark_at(event.position())
            shape = Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor
            self.canvas.viewport().setCursor(shape)
            if hit and event.type() == QEvent.Type.MouseButtonRelease:
                self.clicked.emit(hit[0].cell(hit[1]))
        return False

    def pixels(self, series: Series) -> tuple[Any, Any]:
        """Where its points are on the canvas."""
        assert self.drawn is not None
        low, high = (self.item.vb.mapViewToScene(QPointF(end, end)) for end in (0, 1))
        return (
            low.x() + self.drawn.x.place(series.x) * (high.x() - low.x()),
            low.y() + self.drawn.y.place(series.y) * (high.y() - low.y()),
        )

    def _mark_at(self, point: QPointF) -> tuple[Series, int] | None:
        nearest, found = float(_REACH), None
        for series in self.drawn.layers if self.drawn else ():
            if series.kind in MARKS and series.column:
                across, down = self.pixels(series)
                distances = np.hypot(across - point.x(), down - point.y())
                if distances.min() < nearest:
                    nearest, found = distances.min(), (series, int(distances.argmin()))
        return found

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def display(self, plot: Plot | None) -> None:
        self.plot = plot
        self._draw()

    def _in_sight(self, plot: Plot) -> Plot:
        line = self.fontMetrics().height()
        fitting = max(1, (self.height() - 5 * line - 14) // max(line + 3, 7 * plot.lanes))
        hidden = max(0, len(plot.y.ticks) - fitting) if plot.y.scale == "rows" else 0
        self.scroller.blockSignals(True)
        self.scroller.setMaximum(hidden)
        self.scroller.setPageStep(fitting)
        self.scroller.blockSignals(False)
        self.scroller.setVisible(hidden > 0)
        return plot.part(self.scroller.value(), fitting)

    def _draw(self) -> None:
        self.canvas.setBackground(theme.colour("surface"))
        self.item.clear()
        plot = self.drawn = self.plot and self._in_sight(self.plot)
        if plot is None:
            return
        rows = plot.y.scale == "rows"
        self._axis("bottom", plot.x)
        self._axis("left", plot.y)
        self.item.invertY(rows)
        self.item.showGrid(x=True, y=not rows, alpha=0.2)
        for place, _ in plot.y.ticks if rows else ():
            if place % 2:
                edges = plot.y.place(np.array([place - 0.5, place + 0.5])).tolist()
                band = pg.LinearRegionItem(
                    edges, "horizontal", theme.colour("window"), pg.mkPen(None), movable=False
                )
                band.setZValue(-10)
                self.item.addItem(band)
        for series in plot.layers:
            self.item.addItem(_item(plot, series))
        entries = (
            f'<font color="{look.colour}">{_GLYPHS[look.shape]}</font>&nbsp;'
            + html.escape(look.name[:80]).replace(" ", "&nbsp;")
            for look in plot.legend
        )
        self._legend.setText(" &nbsp; &nbsp; ".join(entries))
        self._key.setText(plot.key)

    def _axis(self, side: str, axis: Axis) -> None:
        drawn, metrics = self.item.getAxis(side), self.fontMetrics()
        elided = Qt.TextElideMode.ElideMiddle
        most = max(_LABEL_WIDTH, _LABEL_SHARE * self.width())
        texts = labels.fitted((text for _, text in axis.ticks), most, metrics.horizontalAdvance)
        ticks = [
            (float(axis.place(value)), text)
            for (value, _), text in zip(axis.ticks, texts, strict=True)
        ]
        if side == "left" and axis.scale != "rows":  # a low plot has no room for every label
            step = len(ticks) * (metrics.height() + 2) // max(self.height() - 100, 1) + 1
            ticks = ticks[::-step]
        drawn.setTicks([ticks])
        drawn.setPen(theme.colour("border"))
        drawn.setTickPen(theme.colour("muted"))
        drawn.setTextPen(theme.colour("text"))
        drawn.setStyle(tickLength=0, tickTextOffset=6, hideOverlappingLabels=False)
        drawn.enableAutoSIPrefix(False)
        room = self.height() - 60 if side == "left" else self.width()
        caption = axis.caption if metrics.horizontalAdvance(axis.caption) < room else axis.title
        drawn.setLabel(
            html.escape(metrics.elidedText(caption, elided, room)),
            color=theme.colour("muted").name(),
        )
        drawn.showLabel(bool(axis.title))
        if side == "left":
            widest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            drawn.setWidth(widest + 14 + 22 * bool(axis.title))


def _item(plot: Plot, series: Series) -> Any:
    x, y, colour = plot.x.place(series.x), plot.y.place(series.y), series.look.colour
    if series.kind in LINES:
        style = Qt.PenStyle.DashLine if series.kind == "dashed" else Qt.PenStyle.SolidLine
        thin = len(x) > 200  # Qt takes seconds over a long line that is wide and smooth
        pen = pg.mkPen(colour, width=1 if thin else 1.5, style=style)
        return pg.PlotCurveItem(x, y, pen=pen, antialias=not thin)
    if series.kind not in MARKS:
        start = plot.x.place(series.start)
        if series.kind == "spans":
            ends, pen = np.column_stack([start, x]).ravel(), pg.mkPen(colour, width=2)
            return pg.PlotCurveItem(ends, y.repeat(2), connect="pairs", pen=pen)
        brush, height = colour + "60" * (series.kind == "pale"), plot.bar_height / len(plot.y.ticks)
        return pg.BarGraphItem(x0=start, x1=x, y=y, height=height, brush=brush, pen=pg.mkPen(None))
    symbol = _SYMBOLS[series.look.shape]
    look: dict[str, Any] = {
        "dots": {
            "symbol": symbol,
            "size": 9,
            "pen": theme.colour("surface"),
            "brush": f"{colour}e0",
        },
        "doubtful": {"symbol": symbol, "size": 8, "pen": colour, "brush": None},
        "ticks": {"symbol": _BAR, "size": 12, "pen": None, "brush": theme.colour("text")},
        "failures": {"symbol": "x", "size": 11, "pen": None, "brush": colour},
    }[series.kind]
    return pg.ScatterPlotItem(x=x, y=y, antialias=True, **look)
