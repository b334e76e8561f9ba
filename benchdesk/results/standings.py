"""Engines in order: by how much they solved, and only then by time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.results.summary import inference_matters


class Standing(NamedTuple):
    rank: int | None  # an engine that solved nothing has none
    column: Samples
    solved: int
    unchecked: int  # of those solved
    failed: int
    suspect: int
    mean_s: float | None  # geometric, over what all solved


def merit(solved: int, seconds: float) -> tuple[int, float]:
    """The lower the better."""
    return -solved, seconds


def ranked(merits: Sequence[tuple[int, float]]) -> list[tuple[int, int | None]]:
    """Each place in `merits` with its rank, best first. Equals share one."""
    order = sorted(range(len(merits)), key=merits.__getitem__)
    return [
        (place, 1 + sum(other < merits[place] for other in merits) if merits[place][0] else None)
        for place in order
    ]


def leagues(study: Study) -> dict[str, list[Samples]]:
    """Those that may be ranked together, by what tells them apart."""
    if not inference_matters(study.columns):
        return {"": study.columns}
    sorts = {" (with inference)": True, " (without inference)": False}
    return {
        name: [column for column in study.columns if bool(column.engine.infers) == infers]
        for name, infers in sorts.items()
    }


def standings(study: Study) -> tuple[list[Standing], int]:
    """League by league, with the number of sequences that the means are over."""
    totals = study.rows.totals
    solved = {c: (c.solved & c.timed)[totals] for c in study.columns}
    contenders = [each for each in solved.values() if each.any()]
    common = totals[np.all(contenders, axis=0)] if contenders else totals[:0]
    means = {
        column: float(np.exp(np.log(column.median[common]).mean()))
        for column in study.columns
        if len(common) and solved[column].any()
    }
    return [
        Standing(
            rank,
            column := league[place],
            int(solved[column].sum()),
            int((solved[column] & column.unchecked[totals]).sum()),
            int(column.unfinished[totals].sum()),
            int((column.suspect & ~column.unfinished)[totals].sum()),
            means.get(column),
        )
        for league in leagues(study).values()
        for place, rank in ranked([merit(int(solved[c].sum()), means.get(c, 0)) for c in league])
    ], len(common)
