"""The axes and marks that plots share."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchdesk.results import naming
from benchdesk.results.columns import Array
from benchdesk.results.plot import FAILED, Axis, Look, Series
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.units import format_seconds

Units = tuple[tuple[float, str], ...]
TIME: Units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
SIZE: Units = ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B"))
MEMORY: Units = ((2.0**30, "GiB"), (2.0**20, "MiB"))
COUNT: Units = ((1e9, "billion"), (1e6, "million"), (1e3, "k"), (1.0, ""))
PLAIN: Units = ((1.0, ""),)
_GOLDEN = (math.sqrt(5) - 1) / 2


def _unit(value: float, units: Units) -> tuple[float, str]:
    return next((unit for unit in units if value >= unit[0] * 0.999), units[-1])


def _text(units: Units) -> Callable[[float], str]:
    def text(value: float) -> str:
        size, unit = _unit(value, units)
        return f"{float(f'{value / size:.3g}'):g} {unit}".strip()

    return format_seconds if units is TIME else text


def _extent(values: Sequence[Array]) -> tuple[float, float]:
    """NaN if there is nothing."""
    lows, highs = (
        [extreme.reduce(each, axis=None, dtype=float, initial=np.nan) for each in values]
        for extreme in (np.fmin, np.fmax)
    )
    return np.fmin.reduce([np.nan, *lows]), np.fmax.reduce([np.nan, *highs])


def log_axis(title: str, values: Sequence[Array], units: Units) -> Axis:
    low, high = _extent(values)
    if math.isnan(low):
        return Axis(title, 0.1, 1, [])
    low, high = low / 1.4, high * 1.4
    span = high / low
    multiples: list[float] = [1] if span > 1000 else [1, 3] if span > 60 else [1, 2, 5]
    if span < 8:
        multiples = [1, 1.5, 2, 3, 5, 7]
    ticks = []
    for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1):
        for value in (multiple * 10.0**power for multiple in multiples):
            if low <= value <= high:
                size, unit = _unit(value, units)
                ticks.append((value, f"{value / size:g} {unit}"))
    return Axis(title, low, high, ticks, "log", _text(units))


def linear_axis(title: str, values: Sequence[Array], units: Units, least: float = 0) -> Axis:
    """From zero. `least` is the shortest way between two ticks."""
    top = _extent(values)[1]
    top = top if top > 0 else 1
    size, unit = _unit(top, units)
    power = 10 ** math.floor(math.log10(top / size / 6))
    step = max(next(m * power for m in (1, 2, 5, 10) if top / size / (m * power) <= 6), least)
    high = top * 1.05
    places = (n * step for n in range(int(high / size / step) + 1))
    ticks = [(place * size, f"{place:,g} {unit}".strip() if place else "0") for place in places]
    return Axis(title, 0, high, ticks, "linear", _text(units))


def with_failures(axis: Axis, failures: bool, *, below: bool = False) -> tuple[Axis, float]:
    """The axis, and the place on it for what has no time: beyond all that has, or else `below`."""
    if not failures:
        return axis, axis.high
    if axis.scale == "log":
        margin = (axis.high / axis.low) ** 0.05
        if below:
            beyond = axis.low / margin**2
            return replace(axis, low=beyond / margin, ticks=[(beyond, FAILED), *axis.ticks]), beyond
        beyond, high = axis.high * margin**2, axis.high * margin**3
    else:
        beyond, high = axis.high * 1.1, axis.high * 1.15
    return replace(axis, high=high, ticks=[*axis.ticks, (beyond, FAILED)]), beyond


def time_axis(columns: Sequence[Samples], rows: Array) -> tuple[Axis, float]:
    axis = log_axis("Wall time", [column.times[rows] for column in columns], TIME)
    return with_failures(axis, any(column.unfinished[rows].any() for column in columns))


def rows_axis(names: list[str]) -> Axis:
    ticks = [(float(number), name) for number, name in enumerate(names)]
    return Axis("", -0.5, len(names) - 0.5, ticks, "rows")


def row_names(study: Study, rows: Array, *, plain: bool = False) -> list[str]:
    """With `plain`, labels are left out, as one is anyway that only repeats its input's name."""
    actions = [naming.displayed(study.rows, row) for row in rows.tolist()]
    several = len({action.input for action in actions}) > 1
    names = []
    for action in actions:
        idle = plain or action.label == action.input.rpartition(".")[0]
        what = (action._replace(label="") if idle else action).what
        names.append(f"{action.input} · {what}" if several and action.input else what)
    return numbered(study, rows, names)


def numbered(study: Study, rows: Array, names: list[str]) -> list[str]:
    """Namesakes get the numbers of their steps."""
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} [{study.rows[row].step}]".strip()
        for name, row in zip(names, rows.tolist(), strict=True)
    ]


def looks(study: Study, *, by_step: bool = False) -> dict[Samples, Look]:
    """Where steps are shown apart, a figure must say which engine has no load of its own."""
    loads = np.flatnonzero((study.rows.tasks == "load") & by_step)
    return {
        column: Look(
            column.title
            + " (times include loading)" * bool((column.finished & ~column.timed)[loads].any()),
            style,
        )
        for style, column in enumerate(study.columns)
    }


def lane(study: Study, look: Look, rows: int) -> Array:
    """Where an engine lies in each row."""
    return np.arange(rows) + 0.8 * ((look.style + 0.5) / len(study.columns) - 0.5)


def samples(
    look: Look, column: Samples, rows: Array, places: Array, beyond: float, spread: float = 0
) -> Iterator[Series]:
    """Every time of some rows as y, over the place of its row as x."""
    times = column.times[rows]
    which, repetition = np.nonzero(~np.isnan(times))
    # Shifted a little, each by its own amount, so that equal times do not hide each other.
    shifts = spread * ((np.arange(times.shape[1]) * _GOLDEN + 0.5) % 1 - 0.5)
    every = Series(
        look,
        "dots",
        places[which] + shifts[repetition],
        times[which, repetition],
        column,
        rows[which],
    )
    doubtful = column.suspect[every.rows]
    yield every.only(~doubtful)
    yield replace(every.only(doubtful), kind="doubtful")
    failed = column.unfinished[rows]
    yield Series(look, "failures", places, np.full(len(rows), beyond), column, rows).only(failed)


def turned(series: Series) -> Series:
    return replace(series, x=series.y, y=series.x)


def drawn(series: list[Series]) -> list[Series]:
    return [each for each in series if len(each.x)]
