"""Each engine of a study against its baseline."""

from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchdesk.answers.verdicts import Verdict
from benchdesk.errors import BenchdeskError
from benchdesk.paths import is_at_hand
from benchdesk.results import intervals
from benchdesk.results.columns import Array
from benchdesk.results.run import Run, open_run, read_facts
from benchdesk.results.runfile import SUFFIX
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.results.summary import VERDICTS, known

Baseline = Samples | Run  # one engine for all, or a run in which each engine finds its own


class Ratio(NamedTuple):
    """An engine's time over its baseline's."""

    value: float
    low: float | None
    high: float | None
    firm: bool = True  # false where the engines may do the same work in different steps

    @property
    def slower(self) -> bool:
        return self.firm and self.low is not None and self.low > 1

    @property
    def faster(self) -> bool:
        return self.firm and self.high is not None and self.high < 1


class Bar(IntEnum):
    """Why a row has no ratio."""

    NONE = 0
    UNSOLVED = 1
    ANSWERS = 2
    WORK = 3
    SIZES = 4


class Pair:
    def __init__(self, ours: Samples, theirs: Samples) -> None:
        self.ours, self.theirs, self.rows = ours, theirs, ours.rows
        self.together = ours.run is theirs.run and np.array_equal(ours.starts, theirs.starts)
        self.differing = self.rows.fold(np.logical_or, self._differing())
        solved = ours.solved & ours.timed & theirs.solved & theirs.timed
        sizes = np.append(self.unlike_sizes, np.zeros(len(self.rows.totals), bool))
        self.bars = np.select(
            [self.differing, ~solved, self._unlike_work(), sizes],
            [Bar.ANSWERS, Bar.UNSOLVED, Bar.WORK, Bar.SIZES],
        )
        # A reasoner may leave work for whichever step first needs it, each in its own way.
        reasoning = ours.engine.infers or theirs.engine.infers
        self.firm = np.ones(len(self.rows), bool)
        if reasoning and ours.engine.family != theirs.engine.family:
            self.firm[: len(self.rows.steps)] = self.rows.sizes[self.rows.sequence] == 1
        self.counted = self.rows.totals[:0]  # the totals that `overall` rests on
        self.overall: Ratio | None = None

    @cached_property
    def checked(self) -> Array:
        """The steps in which the two answers can be held against each other."""
        if self.ours.run.origin == self.theirs.run.origin:
            return (self.ours.answer != 0) & (self.theirs.answer != 0)  # type: ignore[no-any-return]
        return ~np.isnan(self.ours.answer_count + self.theirs.answer_count)  # type: ignore[no-any-return]

    @cached_property
    def left_open(self) -> Array:
        """The steps in which the answers differ only where SPARQL allows that."""
        ours, theirs = self.ours, self.theirs
        return (ours.answer == theirs.answer) & (ours.exact_answer != theirs.exact_answer)  # type: ignore[no-any-return]

    @cached_property
    def unlike_sizes(self) -> Array:
        """Those of them in which one engine had more to fetch, as after a DESCRIBE."""
        return self.left_open & (abs(self.ours.answer_count - self.theirs.answer_count) > 0)  # type: ignore[no-any-return]

    def _differing(self) -> Array:
        ours, theirs, steps = self.ours, self.theirs, len(self.rows.steps)
        if ours.run.origin == theirs.run.origin:
            differing = (ours.answer != theirs.answer) | ours.varies | theirs.varies
        else:
            differing = ours.answer_count != theirs.answer_count
        if ours.run is theirs.run and ours.engine.infers == theirs.engine.infers:
            right = VERDICTS.index(Verdict.CORRECT)  # two right answers may be written differently
            differing &= (ours.verdict[:steps] != right) | (theirs.verdict[:steps] != right)
        return differing & self.checked  # type: ignore[no-any-return]

    def _unlike_work(self) -> Array:
        """Steps that come after one which the two did not both do, or do on the clock."""
        ours, theirs, rows, steps = self.ours, self.theirs, self.rows, len(self.rows.steps)
        one_did = (ours.finished != theirs.finished)[:steps]
        if not (ours.engine.infers or theirs.engine.infers):  # a store's queries leave nothing
            one_did &= rows.tasks != "query"
        apart = one_did | ((ours.timed != theirs.timed)[:steps] & (rows.tasks == "load"))
        before = np.cumsum(apart) - apart
        after = before > before[rows.firsts][rows.sequence]
        return np.concatenate([after, np.zeros(len(rows.totals), bool)])

    @cached_property
    def tested(self) -> Array:
        """The rows of the table that may be called faster or slower."""
        shown = self.rows.shown
        return shown[(self.bars[shown] == Bar.NONE) & self.firm[shown]]  # type: ignore[no-any-return]

    def estimate(self, counted: Array, overall_risk: float, row_risk: float) -> None:
        ours, theirs, self.counted = self.ours, self.theirs, counted
        self._ratios = intervals.ratios(
            ours.launches, theirs.launches, row_risk, together=self.together
        )
        if len(counted):
            value, low, high = intervals.ratios(
                ours.overall(counted), theirs.overall(counted), overall_risk, together=self.together
            )
            if known(value[0]):
                self.overall = Ratio(float(value[0]), known(low[0]), known(high[0]))
        if len(counted) == 1 and self.overall:
            # It is the same question as that row's, so it must have the same answer.
            members = self.rows.members(counted[0])
            same = [counted[0], *members] if len(members) == 1 else [counted[0]]
            self._ratios.low[same], self._ratios.high[same] = low[0], high[0]

    def ratio(self, row: int) -> Ratio | None:
        value, low, high = (known(each[row]) for each in self._ratios)
        barred = self.bars[row] != Bar.NONE or value is None
        return None if barred else Ratio(value or 0, low, high, bool(self.firm[row]))

    @property
    def testable(self) -> bool:
        return bool((~np.isnan(self._ratios.low[self.tested])).any())

    @property
    def slower(self) -> Array:
        return self.tested[self._ratios.low[self.tested] > 1]

    @property
    def faster(self) -> Array:
        return self.tested[self._ratios.high[self.tested] < 1]


class Comparison:
    def __init__(self, study: Study, baseline: Baseline | None = None) -> None:
        self.study, self.baseline = study, baseline or _usual_baseline(study)

    @cached_property
    def pairs(self) -> dict[Samples, Pair]:
        study = self.study
        pairs = {
            column: Pair(column, theirs)
            for column in study.columns
            if (theirs := self._baseline_of(column))
        }
        totals = study.rows.totals
        fair = {pair: pair.bars[totals] == Bar.NONE for pair in pairs.values()}
        # An engine that solved nothing has no say in what the others are compared on.
        common = np.all([each for each in fair.values() if each.any()], axis=0)
        rows = sum(len(pair.tested) for pair in fair)
        for pair, its in fair.items():
            pair.estimate(
                totals[its & common if common.any() else its],
                intervals.OVERALL_RISK / len(fair),
                intervals.ROWS_RISK / max(rows, 1),
            )
        return pairs

    def _baseline_of(self, column: Samples) -> Samples | None:
        if isinstance(self.baseline, Samples):
            return None if column is self.baseline else self.baseline
        if column.run is self.baseline:
            return None
        engine = column.engine
        return max(
            (each for each in self.study.columns if each.run is self.baseline),
            key=lambda each: (each.engine.name == engine.name, each.engine.family == engine.family),
        )

    def ratio(self, column: Samples, row: int) -> Ratio | None:
        return self.pairs[column].ratio(row) if column in self.pairs else None

    @property
    def choices(self) -> dict[str, Baseline]:
        """Every baseline that the user may pick, by a title."""
        study = self.study
        runs = {f"The run [{study.marks[run]}]": run for run in study.runs if study.runs[1:]}
        return {column.title: column for column in study.columns} | runs

    def noteworthy(self, most: int) -> list[int]:
        """The rows of the table or, of too many, first those that need attention."""
        shown, weight = self.study.shown, np.zeros(len(self.study.rows))
        for column in self.study.columns:
            weight += 4 * (column.failed | column.suspect)
        for pair in self.pairs.values():
            weight += 4 * pair.differing
            weight[pair.slower] += 1
        return list(shown[np.sort(np.argsort(-weight[shown], kind="stable")[:most])].tolist())

    def is_baseline(self, column: Samples) -> bool:
        return any(pair.theirs is column for pair in self.pairs.values())


def _usual_baseline(study: Study) -> Baseline:
    if study.runs[1:]:
        return study.runs[-1]
    named = (c for c in study.columns if c.engine.name == study.run.facts.get("baseline"))
    return next(named, study.columns[0])


def is_run(baseline: str) -> bool:
    """Whether what the user gave as a baseline is a run, and not an engine."""
    return baseline.endswith(SUFFIX)


def frozen_baseline(run: Run) -> Path | None:
    """The run that this one was made to be compared with, if it is still there."""
    named = str(run.facts.get("baseline", ""))
    places = (Path(named), run.path.with_name(Path(named).name)) if is_run(named) else ()
    for path in places:
        if is_at_hand(path, run.path) and not path.samefile(run.path):
            with suppress(BenchdeskError):  # or a damaged baseline would lock a sound run up
                read_facts(path)
                return path
    return None


def compare(paths: Sequence[Path], baseline: str = "") -> Comparison:
    """`baseline` is a run file or an engine's name."""
    runs = [open_run(path) for path in dict.fromkeys(paths)]
    named = any(engine.name == baseline for run in runs for engine in run.engines)
    if not named and (is_run(baseline) or Path(baseline).is_file()):
        runs = [runs[0], *(run for run in runs[1:] if run.path != Path(baseline))]
        return Comparison(Study([*runs, open_run(Path(baseline))]))
    if not runs[1:] and (frozen := frozen_baseline(runs[0])):
        runs.append(open_run(frozen))
    study = Study(runs)
    return Comparison(study, study.column(baseline) if baseline else None)
