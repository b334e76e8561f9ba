"""The plots that suit a comparison. Each is made only when it is wanted."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from benchdesk.errors import BenchdeskError
from benchdesk.results.columns import Array
from benchdesk.results.comparison import Comparison
from benchdesk.results.plot import Plot
from benchdesk.results.plots import contest, figures, growth, scaling, steps, timeline
from benchdesk.results.scoreboard import is_competition
from benchdesk.results.study import Study

HISTORY = "history"


class Offer(NamedTuple):
    title: str
    make: Callable[[], Plot]


def offers(comparison: Comparison, followed: int | None = None) -> dict[str, Offer]:
    """By name. The history is offered for a row that is `followed`."""
    study = comparison.study
    found = of_rows(study, np.ones(len(study.rows), bool))
    if not found:
        return found
    found |= {name: Offer(*each) for name, each in scaling.offers(study).items()}
    found |= {name: Offer(*each) for name, each in figures.offers(study).items()}
    for name, what, rows in growth.growing(study):
        make = partial(growth.against_size, study, what, rows)
        found[name] = Offer(f"Time against size: {what}", make)
    if len(contest.contested(comparison)[0]) > 1:
        found["cactus"] = Offer("Cactus", partial(contest.cactus, comparison))
    if is_competition(study.run):
        found = {
            "solved-by": Offer("Solved by how many", partial(contest.solved_by, study))
        } | found
    if comparison.pairs:
        found["versus"] = Offer("Engine against engine", partial(contest.versus, comparison))
    data = study.run.measurements.data
    for name, field, title in (("memory", "peak_bytes", "Memory"), ("cpu", "cpu_s", "CPU")):
        if not np.isnan(data[field] + data["at_s"]).all() and study.run.origin == "benchdesk":
            found[name] = Offer(f"{title} over time", partial(getattr(timeline, name), study))
    if followed is not None:
        make = partial(timeline.history, study, followed)
        found[HISTORY] = Offer("History of the selected row", make)
    return found


def of_rows(study: Study, wanted: Array) -> dict[str, Offer]:
    """The plots that list steps or sequences, for the `wanted` rows only."""
    seen = wanted & np.any([(c.count > 0) | c.unfinished for c in study.columns], axis=0)
    found: dict[str, Offer] = {}
    if len(rows := np.flatnonzero(seen[: len(study.rows.steps)])):
        found["steps"] = Offer("Time of each step", partial(steps.per_step, study, rows))
        pairs = steps.asked_twice(study)
        if len(pairs := pairs[seen[pairs].all(axis=1)]):
            make = partial(steps.before_and_after, study, pairs)
            found["before-after"] = Offer("Before and after optimising", make)
        totals = study.rows.totals[seen[study.rows.totals]]
        if len(totals) and 0 < (study.rows.tasks == "load").sum() < len(study.rows.steps):
            make = partial(steps.stacked, study, totals)
            found["stacked"] = Offer("Loading and the work that follows", make)
    return found


def chosen(comparison: Comparison, name: str, step: str = "") -> dict[str, Plot]:
    """The plot of that name, or `all`. `step` has words of the row that the history follows."""
    study = comparison.study
    followed = _row(study, step) if name == HISTORY and len(study.shown) else None
    offered = offers(comparison, followed)
    if name != "all" and name not in offered:
        names = ", ".join([*offered, HISTORY]) if offered else "none, since nothing was timed"
        raise BenchdeskError(f"{study.run.path} has no plot '{name}'. It has: {names}.")
    return {key: offer.make() for key, offer in offered.items() if name in (key, "all")}


def usual_row(study: Study) -> int:
    """The first total or, if there is none, the first step."""
    return int(study.shown[np.argmax(study.shown >= len(study.rows.steps))])


def _row(study: Study, words: str) -> int:
    if not words:
        return usual_row(study)
    titles = {
        row: f"{study.rows[row].step} {study.rows.title(row)}" for row in study.shown.tolist()
    }
    found = [row for row, title in titles.items() if set(words.split()) <= set(title.split())]
    if len(found) != 1:
        examples = "; ".join([titles[row] for row in found or titles][:5])
        count = "several rows" if found else "no row"
        raise BenchdeskError(
            f"--step '{words}' fits {count}. Give words of one, such as: {examples}."
        )
    return int(found[0])
