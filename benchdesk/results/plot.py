"""What a plot shows, said once for the window, for pictures and for gnuplot."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from benchdesk.results.columns import Array
from benchdesk.results.summary import Cell

if TYPE_CHECKING:
    from benchdesk.results.samples import Samples

# Okabe and Ito's colours, which stay apart for colour-blind readers. Each has a shape as well.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C")
SHAPES = ("circle", "square", "triangle", "diamond", "nabla", "pentagon")
FAILED = "failed"  # the tick beyond all times
ROWS_ON_A_PAGE = 40
_CROWD = 2000  # points in one series, beyond which those that cover each other are dropped
_GRID = (240, 120)

# Marks: `dots` are filled shapes, `doubtful` hollow ones, `failures` crosses, `ticks` short bars.
# Lines: `line` is solid and `dashed` not. `spans`, `bars` and `pale` bars run from `start` to `x`.
Kind = Literal["pale", "bars", "spans", "line", "dashed", "dots", "doubtful", "failures", "ticks"]
MARKS = ("dots", "doubtful", "failures", "ticks")
LINES = ("line", "dashed")
_NOTHING = np.empty(0)


class Look(NamedTuple):
    name: str
    style: int  # -1 for what belongs to no engine

    @property
    def colour(self) -> str:
        return COLOURS[self.style % len(COLOURS)]

    @property
    def shape(self) -> str:
        return SHAPES[self.style % len(SHAPES)]


@dataclass(frozen=True)
class Series:
    look: Look
    kind: Kind
    x: Array
    y: Array
    column: "Samples | None" = None
    rows: Array = field(default_factory=lambda: _NOTHING)  # of `column`, for each point
    start: Array = field(default_factory=lambda: _NOTHING)

    def cell(self, point: int) -> Cell | None:
        return Cell(self.column, int(self.rows[point])) if self.column else None

    def only(self, points: Array) -> "Series":
        x, y, rows, start = (
            a[points] if len(a) else a for a in (self.x, self.y, self.rows, self.start)
        )
        return replace(self, x=x, y=y, rows=rows, start=start)


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: list[tuple[float, str]]
    scale: Literal["log", "linear", "rows"] = "log"  # rows are listed from the top down
    text: Callable[[float], str] | None = None  # for a value on it

    @property
    def caption(self) -> str:
        return f"{self.title} (log scale)" if self.scale == "log" else self.title

    def moved(self, values: Array, share: float) -> Array:
        """With those that stand for failures moved by a share of its length."""
        failed = np.isin(values, [value for value, label in self.ticks if label == FAILED])
        if self.scale == "log":
            return values * np.where(failed, (self.high / self.low) ** share, 1)
        return values + np.where(failed, (self.high - self.low) * share, 0)

    def place(self, values: Array | float) -> Array:
        """From 0 at `low` to 1 at `high`."""
        turn = np.log if self.scale == "log" else np.asarray
        return np.asarray((turn(values) - turn(self.low)) / (turn(self.high) - turn(self.low)))


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    meanings: dict[Kind, str] = field(default_factory=dict)
    lanes: int = 1  # side by side within a row

    @property
    def legend(self) -> list[Look]:
        return sorted(
            {s.look for s in self.series if s.look.style >= 0}, key=lambda look: look.style
        )

    @property
    def layers(self) -> list[Series]:
        """The series from the bottom one up."""
        return sorted(
            (s for s in self.series if len(s.x)), key=lambda s: get_args(Kind).index(s.kind)
        )

    @property
    def key(self) -> str:
        """What the shapes mean, beside the engines that the legend names."""
        kinds = {series.kind for series in self.series if len(series.x)}
        usual: dict[Kind, str] = {
            "doubtful": "hollow: answer in doubt",
            "failures": "×: did not finish",
        }
        text = "; ".join(
            t for kind, t in (self.meanings | usual | self.meanings).items() if kind in kinds
        )
        return text[:1].upper() + text[1:]

    @property
    def bar_height(self) -> float:
        return 0.42 / self.lanes

    def part(self, first: int = 0, count: int = ROWS_ON_A_PAGE) -> "Plot":
        """What is to be drawn: some of its rows, if it has rows, and no point that is hidden."""
        plot = self
        if self.y.scale == "rows":
            ticks = self.y.ticks[first : first + count]
            y = replace(self.y, low=first - 0.5, high=first + len(ticks) - 0.5, ticks=ticks)
            within = [s.only(np.flatnonzero((y.low < s.y) & (s.y < y.high))) for s in self.series]
            plot = replace(self, y=y, series=within)
        return replace(plot, series=[plot._apart(plot._thinned(series)) for series in plot.series])

    def pages(self) -> Iterator["Plot"]:
        rows = len(self.y.ticks) if self.y.scale == "rows" else 1
        return (self.part(first) for first in range(0, rows, ROWS_ON_A_PAGE))

    def _apart(self, series: Series) -> Series:
        """The failures of different engines would all lie on one spot."""
        styles = [look.style for look in self.legend]
        if series.kind != "failures" or self.y.scale == "rows":
            return series
        shift = (styles.index(series.look.style) - (len(styles) - 1) / 2) * min(
            0.026, 0.07 / len(styles)
        )
        return replace(series, x=self.x.moved(series.x, shift), y=self.y.moved(series.y, shift))

    def _thinned(self, series: Series) -> Series:
        if len(series.x) <= _CROWD:
            return series
        across, down = _GRID[0], len(self.y.ticks) * 12 if self.y.scale == "rows" else _GRID[1]
        spots = np.full((across + 1, down + 1), -1)
        spots[
            (self.x.place(series.x).clip(0, 1) * across).astype(int),
            (self.y.place(series.y).clip(0, 1) * down).astype(int),
        ] = np.arange(len(series.x))
        return series.only(np.sort(spots[spots >= 0]))

    def describe(self, series: Series, point: int) -> str:
        """For one who points at it."""
        cell = series.cell(point)
        if cell is None:
            return ""
        values = [
            f"{axis.title}: {axis.text(float(value))}"
            for axis, value in ((self.x, series.x[point]), (self.y, series.y[point]))
            if axis.text and series.kind in ("dots", "doubtful")
        ]
        median = f"median {cell.time_text}" if cell.median_s else cell.time_text
        facts = (median, cell.range_text, cell.answer_text, cell.check_text)
        title = f"{cell.column.title}: {cell.column.rows.title(cell.row)}"
        return "\n".join([title, *values, " · ".join(filter(None, facts))])
