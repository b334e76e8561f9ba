"""The phases of matchmaking, and the energy of each step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchdesk.answers.matches import PHASES
from benchdesk.process import energy
from benchdesk.results import phases
from benchdesk.results.columns import Array
from benchdesk.results.plot import Kind, Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study

_JOULES: parts.Units = ((1e3, "kJ"), (1.0, "J"), (1e-3, "mJ"))


def offers(study: Study) -> dict[str, tuple[str, Callable[[], Plot]]]:
    """By name, each with its title."""
    stored = {name for run in study.runs for name in run.figure_names}
    found: dict[str, tuple[str, Callable[[], Plot]]] = {}
    for key, title, figures in (
        ("phases", "Phases of matchmaking", PHASES),
        ("energy", "Energy of each step", (energy.FIGURE,)),
    ):
        if stored.intersection(figures):
            medians = {
                column: np.transpose([phases.median(column, name) for name in figures])
                for column in study.columns
            }
            if (np.array(list(medians.values())) > 0).any():
                found[key] = title, partial(_plot, study, title, figures, medians)
    return found


def _plot(
    study: Study, title: str, figures: tuple[str, ...], medians: dict[Samples, Array]
) -> Plot:
    """A row for each figure of each step. `medians` are by step and figure."""
    rows, kinds = np.nonzero((np.array(list(medians.values())) > 0).any(axis=0))
    values = {c: np.where(each > 0, each, np.nan)[rows, kinds] for c, each in medians.items()}
    caption, units = ("Median time", parts.TIME) if figures[1:] else ("Median energy", _JOULES)
    axis = parts.log_axis(caption, list(values.values()), units)
    axis, beyond = parts.with_failures(axis, any(c.unfinished[rows].any() for c in study.columns))
    series: list[Series] = []
    for column, look in parts.looks(study).items():
        points = Series(
            look, "dots", values[column], parts.lane(study, look, len(rows)), column, rows
        )
        there, doubtful = values[column] > 0, column.suspect[rows]
        failed = replace(points, kind="failures", x=np.full(len(rows), beyond))
        series += [
            points.only(there & ~doubtful),
            replace(points, kind="doubtful").only(there & doubtful),
            failed.only(column.unfinished[rows]),
        ]
    steps, places = np.unique(rows, return_inverse=True)
    named = parts.row_names(study, steps)
    names = [named[place] for place in places.tolist()]
    if figures[1:]:
        words = (phases.TITLES[figures[kind]].lower() for kind in kinds.tolist())
        names = [
            f"{name.replace('match ', '', 1)} · {w}" for name, w in zip(names, words, strict=True)
        ]
    meanings: dict[Kind, str] = {"dots": "no shape: not measured"}
    rows_axis = parts.rows_axis(names)
    return Plot(title, axis, rows_axis, parts.drawn(series), meanings, len(study.columns))
