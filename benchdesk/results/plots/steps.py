"""Plots with a row for each step or sequence."""

from dataclasses import replace

import numpy as np

from benchdesk.results import naming
from benchdesk.results.columns import Array
from benchdesk.results.plot import Kind, Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.study import Study

_PREPARING = ("optimise", "classify", "realise")
_ASKING = ("query", "instances", "satisfiable", "entails")


def per_step(study: Study, rows: Array) -> Plot:
    axis, beyond = parts.time_axis(study.columns, rows)
    series: list[Series] = []
    for column, look in parts.looks(study, by_step=True).items():
        places = parts.lane(study, look, len(rows))
        spread = 0.35 / len(study.columns)
        series += map(parts.turned, parts.samples(look, column, rows, places, beyond, spread))
        medians = Series(look, "ticks", column.median[rows], places, column, rows)
        series.append(medians.only(column.timed[rows] & (column.count[rows] > 1)))
    names = parts.rows_axis(parts.row_names(study, rows))
    meanings: dict[Kind, str] = {"dots": "shape: one repetition", "ticks": "bar: median"}
    return Plot("Time of each step", axis, names, parts.drawn(series), meanings, len(study.columns))


def asked_twice(study: Study) -> Array:
    """Pairs of rows: a question, and the same after preparing or else under another label."""
    first: dict[tuple[str, str, str], tuple[int, frozenset[str]]] = {}
    pairs: dict[int, int] = {}
    done: frozenset[str] = frozenset()
    firsts = set(study.rows.firsts.tolist())
    for row, step in enumerate(study.rows.steps):
        done = frozenset() if row in firsts else done
        if step.task in _PREPARING or step.task == "consistency":
            done |= {step.task}
        elif step.task in _ASKING:
            before, then = first.setdefault((step.input, step.query, step.command), (row, done))
            if done > then or step.label != study.rows.steps[before].label:
                pairs[before] = row
    return np.array(list(pairs.items()), int).reshape(-1, 2)


def before_and_after(study: Study, pairs: Array) -> Plot:
    before, after = pairs.T
    axis = parts.log_axis("Median wall time", [c.median[pairs] for c in study.columns], parts.TIME)
    axis, beyond = parts.with_failures(axis, any(c.unfinished[pairs].any() for c in study.columns))
    series: list[Series] = []
    for column, look in parts.looks(study, by_step=True).items():
        places = parts.lane(study, look, len(pairs))
        first, second = (np.where(column.unfinished[r], beyond, column.median[r]) for r in pairs.T)
        ends = Series(look, "dots", second, places, column, after)
        starts = Series(look, "ticks", first, places, column, before)
        doubtful = column.suspect[pairs].any(axis=1)
        series += [
            replace(ends, kind="spans", start=first).only(~np.isnan(first + second)),
            starts.only(column.timed[before]),
            ends.only(column.timed[after] & ~doubtful),
            replace(ends, kind="doubtful").only(column.timed[after] & doubtful),
            *(replace(s, kind="failures").only(column.unfinished[s.rows]) for s in (starts, ends)),
        ]
    labels = [{study.rows.steps[row].label for row in rows.tolist()} for rows in pairs.T]
    one, other = (
        (len(given) == 1 and given.pop()) or usual
        for given, usual in zip(labels, ("before", "after"), strict=True)
    )
    return Plot(
        "Before and after optimising",
        axis,
        parts.rows_axis(parts.row_names(study, before, plain=True)),
        parts.drawn(series),
        {"ticks": f"bar: {one}", "dots": f"shape: {other}"},
        len(study.columns),
    )


def stacked(study: Study, totals: Array) -> Plot:
    rows = study.rows
    axis = parts.linear_axis(
        "Median wall time", [c.median[totals] for c in study.columns], parts.TIME
    )
    axis, beyond = parts.with_failures(axis, any(c.unfinished[totals].any() for c in study.columns))
    series: list[Series] = []
    for column, look in parts.looks(study, by_step=True).items():
        places, whole = parts.lane(study, look, len(totals)), column.median[totals]
        steps = np.nan_to_num(column.median[: len(rows.steps)])
        loads = rows.fold(np.add, steps * (rows.tasks == "load"))[totals]
        # Medians do not add up, so the median total is split as the medians of its steps are.
        loading = whole * loads / np.maximum(rows.fold(np.add, steps)[totals], 1e-300)
        ends = Series(look, "dots", whole, places, column, totals)
        good = (column.solved & column.timed)[totals]
        failed = replace(ends, kind="failures", x=np.full(len(totals), beyond))
        series += [
            replace(ends, kind="pale", x=loading, start=loading * 0).only(good & (loading > 0)),
            replace(ends, kind="bars", start=loading).only(good),
            ends.only(good),
            replace(ends, kind="doubtful").only(column.timed[totals] & ~good),
            failed.only(column.unfinished[totals]),
        ]
    names = [
        naming.data_set(rows, total)
        + (f" · {match.query}" if (match := naming.request(rows, total)) else "")
        for total in totals.tolist()
    ]
    return Plot(
        "Loading and the work that follows",
        axis,
        parts.rows_axis(parts.numbered(study, totals, names)),
        parts.drawn(series),
        {"pale": "pale: loading", "bars": "solid: reasoning and queries"},
        len(study.columns),
    )
