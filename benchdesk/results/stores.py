"""The figures by which RDF stores are compared, for each engine on each data set."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.adapters.first_row import FIGURE
from benchdesk.engines.protocol import Status
from benchdesk.results import intervals
from benchdesk.results.columns import Array
from benchdesk.results.rows import Rows
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.results.summary import STATUSES, VERDICTS

_COUNTING = ("load", "update")  # a store answers these with the triples that it then holds
_BEYOND_ANY_MEMORY = 2.0**44
_NOT_RIGHT = [VERDICTS.index(each) for each in (Verdict.WRONG, Verdict.INCOMPLETE)]


def _median(values: Array) -> Array:
    """Of each row, without its NaNs."""
    return intervals.quantiles(values, 0.5)[0]


def _held(rows: Rows, counts: Array) -> Array:
    """After each step, the count of the last step of its sequence that changed the data."""
    steps, changing = np.arange(len(counts)), np.isin(rows.tasks, _COUNTING)
    last = np.maximum.accumulate(np.where(changing, steps, -1))
    return np.where(last >= rows.firsts[rows.sequence], counts[last], np.nan)


def triples(study: Study) -> Array:
    """For each row, how many the stores held. NaN where no store has said."""
    rows = study.rows
    counts = np.array([column.answer_count for column in study.columns])
    doubtful = np.array([column.suspect[: len(rows.steps)] for column in study.columns])
    trusted: Array = np.fmax.reduce(np.where(doubtful, np.nan, counts))
    any_said: Array = np.fmax.reduce(counts)
    held = _held(rows, np.where(np.isnan(trusted), any_said, trusted))
    return np.concatenate([held, held[rows.firsts + rows.sizes - 1]])


def first_rows(column: Samples) -> Array:
    """For each step, the median time to its first row."""
    return np.where(column.timed[: len(column.answer)], _median(column.figure(FIGURE)), np.nan)


def empty(column: Samples) -> Array:
    """The queries that gave no row."""
    return (column.rows.tasks == "query") & (column.answer_count == 0)  # type: ignore[no-any-return]


class Figures:
    """Of one engine, each an array with an entry for each sequence. NaN is not measured."""

    def __init__(self, column: Samples, held: Array, shared: Array, limits: Array) -> None:
        """By step: the triples `held`, whether all engines have its first row, its time limit."""
        self.column, self._rows = column, column.rows
        self._steps, self._shared, self._limits = len(column.answer), shared, limits
        own = _held(self._rows, column.answer_count)
        self._held = np.where(np.isnan(own), held, own)
        self._loads, self._queries = self._rows.tasks == "load", self._rows.tasks == "query"
        self._wrong = np.isin(column.verdict[: self._steps], _NOT_RIGHT)
        self.loaded = self._sum(self._loads & ~column.finished[: self._steps]) == 0
        self.load_in_doubt = self._sum(self._loads & column.suspect[: self._steps]) > 0

    def _sum(self, values: Array) -> Array:
        return np.add.reduceat(values.astype(float), self._rows.firsts)

    def _of_loads(self, values: Array) -> Array:
        """The sum over the loads, if there are any and all have finished."""
        sums = self._sum(np.where(self._loads, values.T, 0).T)
        return np.where(self.loaded & (self._sum(self._loads) > 0), sums.T, np.nan).T

    @cached_property
    def triples(self) -> Array:
        """Those that the loads added."""
        before = np.roll(self._held, 1)
        changing = np.isin(self._rows.tasks, _COUNTING)
        changes: Array = np.cumsum(changing) - changing
        before[changes == changes[self._rows.firsts][self._rows.sequence]] = 0
        added = self._sum(np.where(self._loads, self._held - before, 0))
        return np.where(added > 0, added, np.nan)

    @cached_property
    def load_s(self) -> Array:
        return _median(self._of_loads(self.column.times[: self._steps]))

    @property
    def triples_per_s(self) -> Array:
        return self.triples / self.load_s

    @cached_property
    def load_cpu_s(self) -> Array:
        return self._of_loads(self.column.cpu[: self._steps])

    @cached_property
    def growth_bytes(self) -> Array:
        """How far the loads took a process beyond its size when it was new.

        A process keeps memory that it has used, so a load tells only where it is the first of its
        kind in that process, and takes it higher than anything before it.
        """
        run, rows = self.column.run, self._rows
        data = run.measurements.data[run.measurements.data["engine"] == self.column.engine.id]
        peaks = np.full(self._steps, np.nan)
        if not len(data):
            return self._of_loads(peaks)
        # Lifting each process above those before it makes one running maximum do for all.
        process = np.cumsum(np.diff(data["launch"], prepend=0) != 0)
        lifted = np.nan_to_num(data["peak_bytes"]) + process * _BEYOND_ANY_MEMORY
        record = np.diff(np.maximum.accumulate(lifted), prepend=0) > 0
        steps, first = np.unique(self.column.of_action[data["action"]], return_index=True)
        peaks[steps] = np.where(
            record[first] & self._loads[steps], data["peak_bytes"][first], np.nan
        )
        highest = np.fmax.reduceat(peaks, rows.firsts) - data["base_bytes"][0]
        return np.where(self.loaded & (highest > 0), highest, np.nan)

    @cached_property
    def first_row_s(self) -> Array:
        """The median over the queries for which every engine has one."""
        times = np.where(self._shared, first_rows(self.column), np.nan)
        parts = (part[~np.isnan(part)] for part in np.split(times, self._rows.firsts[1:]))
        return np.array([np.median(part) if len(part) else np.nan for part in parts])

    @cached_property
    def _misses(self) -> tuple[Array, Array]:
        """For each step, how often it was tried, and how often that gave no right answer."""
        statuses = self.column.statuses[: self._steps]
        tried = statuses.sum(axis=1)
        return tried, np.where(self._wrong, tried, tried - statuses[:, STATUSES.index(Status.OK)])

    @cached_property
    def queries(self) -> Array:
        return self._sum(self._queries)

    @cached_property
    def failed(self) -> Array:
        return self._sum(self._queries & (self._misses[1] > 0)) - self.wrong

    @cached_property
    def wrong(self) -> Array:
        """Or incomplete."""
        return self._sum(self._queries & self._wrong)

    @cached_property
    def disputed(self) -> Array:
        doubtful = self.column.suspect[: self._steps]
        return self._sum(self._queries & doubtful & (self._misses[1] == 0))

    @cached_property
    def unchecked(self) -> Array:
        unchecked = (self.column.unchecked & ~self.column.suspect)[: self._steps]
        return self._sum(self._queries & unchecked & (self._misses[1] == 0))

    @cached_property
    def empty(self) -> Array:
        return self._sum(empty(self.column) & (self._misses[1] == 0))

    @cached_property
    def mixes_per_hour(self) -> Array:
        """A mix is all the queries of a sequence. One that fails costs its time limit."""
        tried, missed = self._misses
        spent = np.nansum(self.column.times[: self._steps], axis=1) * (missed < tried)
        cost = (spent + np.where(missed > 0, missed * self._limits, 0)) / np.where(
            tried, tried, np.nan
        )
        seconds = self._sum(np.where(self._queries, cost, 0))
        known = self.loaded & (seconds > 0) & (self.failed + self.wrong < self.queries)
        return 3600 / np.where(known, seconds, np.nan)


_FIGURES: WeakKeyDictionary[Study, list[Figures]] = WeakKeyDictionary()  # for tables and plots


def figures(study: Study) -> list[Figures]:
    """For each engine, or for none unless a store has loaded or been asked something."""
    if study not in _FIGURES:
        _FIGURES[study] = _figures(study)
    return _FIGURES[study]


def _figures(study: Study) -> list[Figures]:
    rows, steps = study.rows, len(study.rows.steps)
    held = triples(study)[:steps]
    asked = (
        c.measured[:steps][rows.tasks == "query"].any() and not c.engine.infers
        for c in study.columns
    )
    if np.isnan(held).all() and not any(asked):
        return []
    told = ~np.isnan([first_rows(column) for column in study.columns])
    tells = np.logical_or.reduceat(told, rows.firsts, axis=1)[:, rows.sequence]
    limits = np.array([step.timeout_s for step in rows.steps], float)
    shared = np.logical_and.reduce(told | ~tells)
    return [Figures(column, held, shared, limits) for column in study.columns]
