"""Time against the size of the input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchdesk.paths import file_stem
from benchdesk.results import stores
from benchdesk.results.columns import Array
from benchdesk.results.plot import Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.records import NAMING_FILES
from benchdesk.results.rows import Rows
from benchdesk.results.study import Study

_LEAST_SIZES = 3  # for a slope, and for a plot over bytes


def growing(study: Study) -> Iterator[tuple[str, str, Array]]:
    """The name, the description and the rows of each piece of work that met enough sizes."""
    rows, triples = study.rows, stores.triples(study)
    groups = [
        np.array(list(sizes))
        for sizes in _alike(study)
        if len(set(sizes.values())) >= _LEAST_SIZES or _spread(triples[list(sizes)])
    ]
    whats = Counter(rows[group[0]].what for group in groups)
    ends = np.array([rows.steps[last].input for last in (rows.firsts + rows.sizes - 1).tolist()])
    sequences = np.concatenate([rows.sequence, np.arange(len(rows.totals))])
    inputs, taken = len(set(ends.tolist()) - {""}), set()
    for group in groups:
        first = rows[group[0]]
        name, what = f"size-{file_stem(first.what)}", first.what
        name += f"-{file_stem(first.step)}" * (name in taken)
        taken.add(name)
        if whats[what] > 1:
            what += f" [{_labels(rows, group) or first.step}]"
        if (met := len(set(ends[sequences[group]].tolist()))) < inputs:
            what += f", {met:,} of {inputs:,} inputs"
        yield name, what, group


def _alike(study: Study) -> list[dict[int, int]]:
    """The size of each row, in groups that do the same work and meet each input once.

    The rounds of a loop are alike even if each has a query of its own.
    """
    works, of_step = _works(study.rows), dict[tuple[str, str], int]()
    groups: dict[tuple[int, str, int], dict[int, int]] = {}
    met: Counter[tuple[int, str, str]] = Counter()
    for row in study.shown[np.argsort(study.shown < len(study.rows.steps), kind="stable")].tolist():
        if (action := study.rows[row]).loaded_bytes:
            work = of_step.setdefault((action.step, action.what), works[row]), action.label
            met[*work, action.input] += 1
            groups.setdefault((*work, met[*work, action.input]), {})[row] = action.loaded_bytes
    return list(groups.values())


def _works(rows: Rows) -> list[int]:
    """For each row, a number for what it does after what, whichever files it has loaded."""
    known: dict[tuple[int, str, str], int] = {}
    steps, totals = [], []
    for total in rows.totals.tolist():
        done, last = 0, ""
        for step in map(rows.steps.__getitem__, rows.members(total)):
            named = step.query or (step.task in NAMING_FILES and step.task != "program")
            key = (done, step.task, step.query if named else step.command)
            steps.append(known.setdefault(key, len(known) + 1))
            done, last = done if step.task == last == "load" else steps[-1], step.task
        totals.append(-done)
    return steps + totals


def _labels(rows: Rows, group: Array) -> str:
    """Those with which the sequences of some totals end, if they are few."""
    totals = group[group >= len(rows.steps)].tolist()
    labels = dict.fromkeys(rows.steps[rows.members(total)[-1]].label for total in totals)
    return ", ".join(labels) if len(labels) <= 2 and all(labels) else ""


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
