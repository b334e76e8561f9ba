"""Engines in order: by how much they solved, and only then by time."""

from typing import NamedTuple

import numpy as np

from benchdesk.results.samples import Samples
from benchdesk.results.study import Study


class Standing(NamedTuple):
    rank: int | None  # an engine that solved nothing has none
    column: Samples
    solved: int
    failed: int
    suspect: int
    mean_s: float | None  # geometric, over what all solved


def standings(study: Study) -> tuple[list[Standing], int]:
    """With the number of sequences that the means are over."""
    totals = study.rows.totals
    solved = {c: (c.solved & c.timed)[totals] for c in study.columns}
    contenders = [each for each in solved.values() if each.any()]
    common = totals[np.all(contenders, axis=0)] if contenders else totals[:0]
    means = {
        column: float(np.exp(np.log(column.median[common]).mean()))
        for column in study.columns
        if len(common) and solved[column].any()
    }
    merit = {c: (-int(solved[c].sum()), means.get(c, 0)) for c in study.columns}
    return [
        Standing(
            1 + sum(other < merit[column] for other in merit.values())
            if merit[column][0]
            else None,
            column,
            -merit[column][0],
            int(column.unfinished[totals].sum()),
            int((column.suspect & ~column.unfinished)[totals].sum()),
            means.get(column),
        )
        for column in sorted(merit, key=merit.__getitem__)
    ], len(common)
