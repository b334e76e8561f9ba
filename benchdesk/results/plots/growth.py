"""Time against the size of the input."""

from dataclasses import replace

import numpy as np

from benchdesk.results import stores
from benchdesk.results.columns import Array
from benchdesk.results.plot import Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.study import Study

_LEAST_SIZES = 3  # for a slope, and for a plot over bytes


def growing(study: Study) -> dict[tuple[str, str], Array]:
    """By a step's number and description, its rows, where it met enough sizes of input."""
    groups: dict[tuple[str, str], dict[int, int]] = {}
    triples = stores.triples(study)
    for row in study.shown[np.argsort(study.shown < len(study.rows.steps), kind="stable")].tolist():
        if (action := study.rows[row]).loaded_bytes:
            groups.setdefault((action.step, action.what), {})[row] = action.loaded_bytes
    return {
        key: np.array(list(sizes))
        for key, sizes in groups.items()
        if len(set(sizes.values())) >= _LEAST_SIZES or _spread(triples[list(sizes)])
    }


def _spread(triples: Array) -> bool:
    """Whether they are all known, and differ."""
    return bool(0 < triples.min() < triples.max())


def against_size(study: Study, what: str, rows: Array) -> Plot:
    sizes = stores.triples(study)[rows]
    across = parts.log_axis("Triples", [sizes], parts.COUNT)
    if not _spread(sizes):
        sizes = np.array([study.rows[row].loaded_bytes for row in rows.tolist()], float)
        across = parts.log_axis("Size of the loaded files", [sizes], parts.SIZE)
    axis = parts.log_axis("Median wall time", [c.median[rows] for c in study.columns], parts.TIME)
    axis, beyond = parts.with_failures(axis, any(c.unfinished[rows].any() for c in study.columns))
    series: list[Series] = []
    for column, look in parts.looks(study, by_step=rows[0] < len(study.rows.steps)).items():
        good = (column.solved & column.timed)[rows]
        if len(set(sizes[good])) >= _LEAST_SIZES:
            slope, level = np.polyfit(np.log(sizes[good]), np.log(column.median[rows][good]), 1)
            look = look._replace(name=f"{look.name} (slope {slope:.2f})")
            ends = np.geomspace(sizes[good].min(), sizes[good].max(), 50)
            fitted = np.exp(level) * ends**slope
            within = (axis.low <= fitted) & (fitted <= axis.high)
            series.append(Series(look, "dashed", ends, fitted).only(within))
        elif good.sum() == 2:
            series.append(Series(look, "line", sizes, column.median[rows]).only(good))
        medians = Series(look, "dots", sizes, column.median[rows], column, rows)
        failed = replace(medians, kind="failures", y=np.full(len(rows), beyond))
        series += [
            medians.only(good),
            replace(medians, kind="doubtful").only(column.timed[rows] & ~good),
            failed.only(column.unfinished[rows]),
        ]
    return Plot(
        f"Time against size: {what}",
        across,
        axis,
        parts.drawn(series),
        {"dashed": "dashed: fitted power law (slope 1 is linear growth)"},
    )
