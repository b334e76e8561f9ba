"""What a plot shows, said once for the window and for gnuplot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from benchdesk.results.run import Run
from benchdesk.results.summary import Cell, engine_title

# Okabe and Ito's colours, which stay apart for colour-blind readers. Each has a shape as well.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C8C8C")
SHAPES = ("circle", "square", "triangle", "diamond", "nabla", "pentagon")
Kind = Literal["dots", "doubtful", "medians", "line", "failures"]


class Point(NamedTuple):
    x: float
    y: float
    cell: Cell


@dataclass
class Series:
    """`dots` are samples, `medians` their middles, and `failures` lie beyond the slowest time."""

    name: str
    style: int
    kind: Kind
    points: list[Point] = field(default_factory=list)

    @property
    def colour(self) -> str:
        return COLOURS[self.style % len(COLOURS)]

    @property
    def shape(self) -> str:
        return SHAPES[self.style % len(SHAPES)]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: list[tuple[float, str]]
    log: bool = True  # an axis that is not logarithmic lists steps, from the top down


@dataclass(frozen=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: list[Series]

    @property
    def key(self) -> str:
        """What the shapes mean, beside the engines that the legend names."""
        kinds = {series.kind for series in self.series}
        meanings = {
            "medians": "bar: median",
            "line": "line: medians",
            "doubtful": "hollow: the answer is wrong, disputed or incomplete",
            "failures": "×: did not finish",
        }
        return "; ".join(text for kind, text in meanings.items() if kind in kinds)


def plots(run: Run, cells: list[Cell]) -> list[Plot]:
    shown = [cell for cell in cells if cell.times or cell.failed]
    return [_per_step(run, shown), *_growth(shown)] if shown else []


_TIME_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
_SIZE_UNITS = ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B"))


def _log_axis(title: str, values: list[float], units: tuple[tuple[float, str], ...]) -> Axis:
    low, high = min(values, default=1e-3) / 1.5, max(values, default=1.0) * 1.5
    span = high / low
    multiples = [1] if span > 1000 else [1, 3] if span > 60 else [1, 2, 5]
    if span < 6:
        multiples = [1, 2, 3, 5, 7]
    ticks = []
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1):
        for value in (multiple * 10.0**power for multiple in multiples):
            if low <= value <= high:
                size, unit = next((u for u in units if value >= u[0] * 0.999), units[-1])
                ticks.append((value, f"{value / size:g} {unit}"))
    return Axis(title, low, high, ticks)


def _time_axis(cells: list[Cell]) -> tuple[Axis, float]:
    """The axis, and the place on it for what has no time."""
    times = [max(time, 1e-9) for cell in cells for time in cell.times]
    axis = _log_axis("Wall time (logarithmic)", times, _TIME_UNITS)
    if not any(cell.failed for cell in cells):
        return axis, axis.high
    margin = (axis.high / axis.low) ** 0.06
    beyond = axis.high * margin * margin
    ticks = [*(axis.ticks if times else []), (beyond, "failed")]
    return Axis(axis.title, axis.low, beyond * margin, ticks), beyond


class _Series(dict[tuple[int, str], Series]):
    def add(self, cell: Cell, kind: Kind, x: float, y: float) -> None:
        key = (cell.engine.id, kind)
        if key not in self:
            self[key] = Series(engine_title(cell.engine), cell.engine.id, kind)
        self[key].points.append(Point(x, y, cell))

    def in_order(self) -> list[Series]:
        return [self[key] for key in sorted(self)]


def _per_step(run: Run, cells: list[Cell]) -> Plot:
    actions = list({cell.action.id: cell.action for cell in cells}.values())
    row = {action.id: number for number, action in enumerate(actions)}
    several = len({action.input for action in actions}) > 1
    names = [f"{a.input} · {a.what}" if several and a.input else a.what for a in actions]
    if len(set(names)) < len(names):
        names = [f"{name} [{action.step}]" for name, action in zip(names, actions, strict=True)]
    time_axis, beyond = _time_axis(cells)
    series = _Series()
    for cell in cells:
        place = row[cell.action.id] + 0.75 * ((cell.engine.id + 0.5) / len(run.engines) - 0.5)
        for time in cell.times:
            series.add(cell, "doubtful" if cell.suspect else "dots", max(time, 1e-9), place)
        if cell.median_s:
            series.add(cell, "medians", cell.median_s, place)
        if cell.failed:
            series.add(cell, "failures", beyond, place)
    ticks = [(float(number), name) for number, name in enumerate(names)]
    steps = Axis("", -0.5, len(actions) - 0.5, ticks, log=False)
    return Plot("Time of each step", time_axis, steps, series.in_order())


def _growth(cells: list[Cell]) -> Iterator[Plot]:
    """For each step that met at least three sizes of input."""
    by_step: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        if cell.action.loaded_bytes:
            by_step.setdefault((cell.action.step, cell.action.what), []).append(cell)
    for (_, what), group in by_step.items():
        sizes = {float(cell.action.loaded_bytes) for cell in group}
        if len(sizes) < 3:
            continue
        time_axis, beyond = _time_axis(group)
        series = _Series()
        for cell in sorted(group, key=lambda cell: cell.action.loaded_bytes):
            size = cell.action.loaded_bytes
            for time in cell.times:
                series.add(cell, "doubtful" if cell.suspect else "dots", size, max(time, 1e-9))
            if cell.median_s and not cell.suspect:
                series.add(cell, "line", size, cell.median_s)
            if cell.failed:
                series.add(cell, "failures", size, beyond)
        size_axis = _log_axis("Size of the loaded files (logarithmic)", list(sizes), _SIZE_UNITS)
        yield Plot(f"Time against size: {what}", size_axis, time_axis, series.in_order())
