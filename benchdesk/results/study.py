"""Runs side by side: a row for each step, and a column for each engine of each run."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.protocol import Status
from benchdesk.errors import BenchdeskError, nearest
from benchdesk.results.columns import Array
from benchdesk.results.rows import Rows
from benchdesk.results.run import Run
from benchdesk.results.samples import Samples
from benchdesk.results.summary import STATUSES, VERDICTS, Cell

_SHORT_NAME = 16


class Study(Sequence[Cell]):
    """As a sequence, the cells of the steps that were measured, row by row."""

    def __init__(self, runs: Sequence[Run], *, cross_check: bool = True) -> None:
        """The first run is the one of interest, and the others are there for comparison."""
        self.runs, self.run = list(runs), runs[0]
        self.rows = Rows(runs)
        self.columns = [
            Samples(run, engine, self.rows, of_action)
            for run, of_action in zip(runs, self.rows.of_action, strict=True)
            for engine in run.engines
        ]
        steps = len(self.rows.steps)
        statuses = np.sum([column.statuses[:steps] for column in self.columns], axis=0)
        refused = statuses[:, STATUSES.index(Status.UNSUPPORTED)]
        self.wanted = (refused == 0) | (refused < np.sum(statuses, axis=1))
        if cross_check and runs[1:]:
            for column, doubts in [(c, self._contradicted(c)) for c in self.columns]:
                column.suspect |= self.rows.fold(np.logical_or, doubts)
        for column in self.columns:
            column.add_totals(self.wanted)
        self._tell_apart()

    def _contradicted(self, column: Samples) -> Array:
        """The steps in which nothing confirms its answer, and another run has a different one."""
        steps, sort = len(self.rows.steps), (column.run.origin, column.engine.infers)
        found = np.zeros(steps, bool)
        for other in self.columns:
            if other.run is not column.run and (other.run.origin, other.engine.infers) == sort:
                found |= (
                    (other.answer != 0) & (other.answer != column.answer) & ~other.suspect[:steps]
                )
        return found & (column.verdict[:steps] == VERDICTS.index(Verdict.UNCHECKED))  # type: ignore[no-any-return]

    def _tell_apart(self) -> None:
        taken = Counter(column.title for column in self.columns)
        for column in self.columns:
            if taken[column.title] > 1:
                column.title += f" [{self.marks[column.run]}]"

    @cached_property
    def marks(self) -> dict[Run, str]:
        """The shortest that tells the runs apart: file names, days, times, or else numbers."""
        times = [str(run.facts["started"]).replace("T", " ") for run in self.runs]
        one_day = len({time[:10] for time in times}) == 1
        candidates = (
            [run.path.stem for run in self.runs if len(run.path.stem) <= _SHORT_NAME],
            *([time[11 * one_day : end] for time in times] for end in (10, 16, 19)),
            [f"run {number}" for number in range(1, len(times) + 1)],
        )
        distinct = next(each for each in candidates if len(set(each) - {""}) == len(times))
        return dict(zip(self.runs, distinct, strict=True))

    @cached_property
    def _cells(self) -> Array:
        steps = len(self.rows.steps)
        return np.argwhere(np.transpose([column.measured[:steps] for column in self.columns]))

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, index: int) -> Cell:  # type: ignore[override]
        row, column = self._cells[index].tolist()
        return Cell(self.columns[column], row)

    @cached_property
    def shown(self) -> Array:
        """The rows of its table."""
        measured = np.any([column.measured for column in self.columns], axis=0)
        return self.rows.shown[measured[self.rows.shown]]  # type: ignore[no-any-return]

    @cached_property
    def unit(self) -> str:
        """What a sequence is to the user."""
        return "input" if len(self.rows.inputs) == len(self.rows.totals) else "sequence"

    def column(self, name: str) -> Samples:
        """By its title or its engine's name. Of namesakes, that of the last run."""
        names = {c.engine.name: c for c in self.columns} | {c.title: c for c in self.columns}
        if found := names.get(name) or {n.casefold(): c for n, c in names.items()}.get(
            name.lower()
        ):
            return found
        meant = nearest(name, names)
        known = ", ".join(column.title for column in self.columns)
        advice = f"Did you mean '{meant}'?" if meant else f"It has: {known}."
        raise BenchdeskError(f"'{name}' is no run file, and no engine of {self.run.path}. {advice}")
