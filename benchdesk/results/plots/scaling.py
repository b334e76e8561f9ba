"""The figures of stores over the number of triples, and the time to the first row."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from benchdesk.results import stores
from benchdesk.results.columns import Array
from benchdesk.results.plot import Kind, Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.study import Study


class _Measure(NamedTuple):
    title: str
    axis: str
    figure: str  # of `stores.Figures`
    units: parts.Units
    per: float = 1  # how much of the figure is one on the axis


_MEASURES = {
    "throughput": _Measure("Load throughput", "Triples a second", "triples_per_s", parts.COUNT),
    "mixes": _Measure("Query mixes per hour", "Mixes an hour", "mixes_per_hour", parts.COUNT),
    "memory-growth": _Measure(
        "Memory growth", "Growth in loading", "growth_bytes", ((1, "MiB"),), 2**20
    ),
    "load-cpu": _Measure("CPU time of loading", "CPU time", "load_cpu_s", parts.TIME),
}


def offers(study: Study) -> dict[str, tuple[str, Callable[[], Plot]]]:
    """By name, each with its title."""
    every = stores.figures(study)
    found: dict[str, tuple[str, Callable[[], Plot]]] = {}
    for name, measure in _MEASURES.items():
        known = (each.triples[getattr(each, measure.figure) > 0] for each in every)
        if len({size for sizes in known for size in sizes[sizes > 0].tolist()}) > 1:
            found[name] = f"{measure.title} against size", partial(_scaling, study, every, measure)
    told = ~np.isnan([stores.first_rows(each.column) for each in every])
    if told.any():
        rows = np.flatnonzero(told.any(axis=0))
        found["first-row"] = "Time to the first row", partial(_first_row, study, rows)
    return found


def _scaling(study: Study, every: list[stores.Figures], measure: _Measure) -> Plot:
    asking = measure.figure == "mixes_per_hour"
    values = [getattr(each, measure.figure) / measure.per for each in every]
    axis = parts.log_axis(measure.axis, values, measure.units)
    failures = [~each.loaded & each.column.unfinished[study.rows.totals] for each in every]
    if asking:
        for failed, each in zip(failures, every, strict=True):
            failed |= (each.failed + each.wrong == each.queries) & (each.queries > 0)
    rate = measure.units is parts.COUNT  # of which a failure is the least, and not the most
    axis, beyond = parts.with_failures(axis, bool(np.any(failures)), below=rate)
    series: list[Series] = []
    looks = parts.looks(study).values()
    for each, look, own, failed in zip(every, looks, values, failures, strict=True):
        doubtful = each.load_in_doubt | (asking & (each.failed + each.wrong + each.disputed > 0))
        points = Series(look, "dots", each.triples, own, each.column, study.rows.totals)
        order, sized = np.argsort(each.triples), each.triples > 0
        shown = sized & (own > 0)
        series += [
            replace(points, kind="line", column=None).only(order[shown[order]]),
            points.only(shown & ~doubtful),
            replace(points, kind="doubtful").only(shown & doubtful),
            replace(points, kind="failures", y=np.full(len(own), beyond)).only(sized & failed),
        ]
    across = parts.log_axis("Triples", [each.triples for each in every], parts.COUNT)
    meanings: dict[Kind, str] = {"line": "higher is better" if rate else "lower is better"}
    if asking:
        meanings["doubtful"] = "hollow: some queries failed or are in doubt"
    return Plot(f"{measure.title} against size", across, axis, parts.drawn(series), meanings)


def _first_row(study: Study, rows: Array) -> Plot:
    firsts = {column: stores.first_rows(column)[rows] for column in study.columns}
    lasts = [column.median[rows] for column in study.columns]
    axis = parts.log_axis("Median wall time", [*firsts.values(), *lasts], parts.TIME)
    axis, beyond = parts.with_failures(axis, any(c.unfinished[rows].any() for c in study.columns))
    series: list[Series] = []
    for column, look in parts.looks(study, by_step=True).items():
        first, timed, doubtful = firsts[column], column.timed[rows], column.suspect[rows]
        places = parts.lane(study, look, len(rows))
        ends = Series(look, "dots", column.median[rows], places, column, rows)
        series += [
            replace(ends, kind="spans", start=first).only(first > 0),
            replace(ends, kind="ticks", x=first).only(first > 0),
            ends.only(timed & ~doubtful),
            replace(ends, kind="doubtful").only(timed & doubtful),
            replace(ends, kind="failures", x=np.full(len(rows), beyond)).only(
                column.unfinished[rows]
            ),
        ]
    return Plot(
        "Time to the first row",
        axis,
        parts.rows_axis(parts.row_names(study, rows)),
        parts.drawn(series),
        {"ticks": "bar: first row", "dots": "shape: last row"},
        len(study.columns),
    )
