"""A run as a competition: tracks of problems, and what each engine made of each problem."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.protocol import Status
from benchdesk.plan.kinds import KINDS
from benchdesk.results.columns import Array
from benchdesk.results.run import Run
from benchdesk.results.samples import Samples
from benchdesk.results.standings import leagues, merit, ranked
from benchdesk.results.study import Study
from benchdesk.results.summary import STATUSES, VERDICTS


class Result(IntEnum):
    CORRECT = 0
    UNCHECKED = 1  # solved, though nothing confirms the answer
    DISPUTED = 2
    INCOMPLETE = 3
    WRONG = 4
    TIMEOUT = 5
    ERROR = 6
    UNSUPPORTED = 7
    WAITING = 8


class Score(NamedTuple):
    rank: int | None  # an engine that solved nothing has none
    column: Samples
    counts: list[int]  # by `Result`
    time_s: float  # over what it solved
    provisional: bool  # unchecked or disputed answers could change its rank

    @property
    def solved(self) -> int:
        return self.counts[Result.CORRECT] + self.counts[Result.UNCHECKED]


def is_competition(run: Run) -> bool:
    return bool(run.facts.get("competition"))


class Track:
    """Its arrays have a row for each entrant and a column for each problem."""

    def __init__(self, board: "Scoreboard", title: str, rows: Array, league: list[Samples]) -> None:
        self.title, self.rows = title, rows
        results = board.results[:, rows]
        # One that can do none of them was not entered. For any other, a refusal is an error.
        refused = results == Result.UNSUPPORTED
        entered = ~refused.any(axis=1) | (results < Result.UNSUPPORTED).any(axis=1)
        entered &= [column in league for column in board.study.columns]
        columns = list(zip(board.study.columns, entered, strict=True))
        self.columns = [column for column, is_in in columns if is_in]
        self.absent = [column for column, is_in in columns if not is_in and column in league]
        self._results: Array = np.where(refused, Result.ERROR, results)[entered]
        self.times: Array = board.times[:, rows][entered]
        self.moments: Array = board.moments[:, rows][entered]

    def results(self, moment: int | None = None) -> Array:
        """After so many of the run's measurements, but with the verdicts as they are now."""
        if moment is None:
            return self._results
        return np.where(self.moments <= moment, self._results, Result.WAITING)

    def scores(self, moment: int | None = None) -> list[Score]:
        """Best first."""
        results = self.results(moment)
        counts = [np.bincount(each, minlength=len(Result)).tolist() for each in results]
        times = (self.times * (results <= Result.UNCHECKED)).sum(axis=1).tolist()

        def merits(last: Result) -> list[tuple[int, float]]:
            return [merit(sum(n[: last + 1]), t) for n, t in zip(counts, times, strict=True)]

        worst, now, best = map(merits, (Result.CORRECT, Result.UNCHECKED, Result.DISPUTED))

        def could_fall_behind(one: int, other: int) -> bool:
            return now[one] < now[other] and best[other] <= worst[one]

        return [
            Score(
                rank,
                self.columns[place],
                counts[place],
                times[place],
                any(
                    could_fall_behind(place, other) or could_fall_behind(other, place)
                    for other in range(len(now))
                ),
            )
            for place, rank in ranked(now)
        ]


class Scoreboard:
    """A problem is a step that gives an answer, and its time includes the loads before it."""

    def __init__(self, study: Study) -> None:
        self.study, rows = study, study.rows
        self._firsts = rows.firsts[rows.sequence]  # for each step, the first of its sequence
        self.results = np.array([self._results(column) for column in study.columns])
        self.times = np.array([self._times(column) for column in study.columns])
        self.moments = np.array([self._moments(column) for column in study.columns])

    @cached_property
    def tracks(self) -> list[Track]:
        """By label in a competition, and in any other run by the kind of step."""
        rows, by_label = self.study.rows, is_competition(self.study.run)
        asking = np.isin(rows.tasks, [name for name, kind in KINDS.items() if kind.answers])
        problems = np.flatnonzero(asking) if asking.any() else rows.firsts + rows.sizes - 1
        grouped: dict[str, list[int]] = {}
        for row in problems.tolist():
            step = rows.steps[row]
            grouped.setdefault(step.label * by_label or step.task, []).append(row)
        apart = leagues(self.study).items()
        return [
            Track(self, title + name, np.array(each), league)
            for title, each in grouped.items()
            for name, league in apart
        ]

    def track_at(self, moment: int) -> int:
        """The place of the track in which the last problem was settled by then."""
        lasts = [each.moments[each.moments <= moment].max(initial=0) for each in self.tracks]
        return int(np.argmax(lasts))

    def _results(self, column: Samples) -> Array:
        steps = len(self._firsts)
        had = {status: column.statuses[:steps, n] > 0 for n, status in enumerate(STATUSES)}
        verdicts = np.array([Result[each.name] for each in (*VERDICTS, Verdict.UNCHECKED)])
        answered = verdicts[column.verdict[:steps]]
        contradicted = column.suspect[:steps] & (answered == Result.UNCHECKED)  # by another run
        failures = {
            Result.TIMEOUT: had[Status.TIMEOUT],
            Result.ERROR: column.failed[:steps],
            Result.UNSUPPORTED: had[Status.UNSUPPORTED],
        }
        own = np.select(list(failures.values()), list(failures), Result.WAITING)
        # A skipped step goes to the account of the last failure in its sequence.
        last = np.maximum.accumulate(np.where(own != Result.WAITING, np.arange(steps), -1))
        cause = np.where(last >= self._firsts, own[last], Result.ERROR)
        return np.select(
            [own != Result.WAITING, had[Status.SKIPPED], ~had[Status.OK], contradicted],
            [own, cause, Result.WAITING, Result.DISPUTED],
            answered,
        )

    def _times(self, column: Samples) -> Array:
        medians = np.nan_to_num(column.median[: len(self._firsts)])
        loads = medians * (self.study.rows.tasks == "load")
        before = np.cumsum(loads) - loads
        return np.asarray(medians + before - before[self._firsts])

    def _moments(self, column: Samples) -> Array:
        """For each step, how many measurements the run held once that step had its last."""
        moments = np.zeros(len(self._firsts), int)
        if column.run is self.study.run:
            data = column.run.measurements.data
            own = np.flatnonzero(data["engine"] == column.engine.id)
            np.maximum.at(moments, column.of_action[data["action"][own]], own + 1)
        return moments
