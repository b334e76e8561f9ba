"""What one engine did in one run, as arrays with an entry for each row. No warm-up is in them."""

from functools import cached_property
from typing import Any

import numpy as np

from benchdesk.answers.answer import OPEN
from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.protocol import Status
from benchdesk.results import intervals
from benchdesk.results.columns import Array
from benchdesk.results.records import EngineRecord
from benchdesk.results.rows import Rows
from benchdesk.results.run import Run
from benchdesk.results.summary import FAILURES, STATUSES, VERDICTS, engine_title


class Samples:
    def __init__(self, run: Run, engine: EngineRecord, rows: Rows, of_action: Array) -> None:
        self.run, self.engine, self.rows, self.of_action = run, engine, rows, of_action
        self.title = engine_title(engine)
        self.actions = np.full(len(rows), -1)  # the run's own numbers for the rows
        self.actions[of_action] = np.arange(len(of_action))
        data = run.measurements.data
        self._own = np.flatnonzero((data["engine"] == engine.id) & (data["warmup"] == 0))
        self._row = of_action[data["action"][self._own]]
        repetitions, self._column = np.unique(data["repetition"][self._own], return_inverse=True)
        self.repetitions = len(repetitions)
        self._shape = (len(rows.steps), max(len(repetitions), 1))
        self._outcome = data["outcome"][self._own]
        self._count_statuses()
        self._collect_answers()

    def _count_statuses(self) -> None:
        names = self.run.measurements.outcomes["status"]
        self._status = np.array([STATUSES.index(name) for name in names], int)[self._outcome]
        width = len(STATUSES)
        counts = np.bincount(self._row * width + self._status, minlength=self._shape[0] * width)
        self.statuses = self.rows.fold(np.add, counts.reshape(-1, width))
        self.measured: Array = self.statuses.sum(axis=1) > 0
        failures = [STATUSES.index(each) for each in FAILURES]
        self.failed: Array = self.statuses[:, failures].sum(axis=1) > 0
        self.unfinished = self.failed | (self.statuses[:, STATUSES.index(Status.SKIPPED)] > 0)

    def _collect_answers(self) -> None:
        outcomes, steps = self.run.measurements.outcomes, self._shape[0]
        fixed = (each.partition(OPEN)[0] for each in outcomes["answer"])  # the rest may differ
        marks, exact = (
            np.array([hash(each) | 1 if each else 0 for each in answers], np.int64)
            for answers in (fixed, outcomes["answer"])
        )
        counts = np.array(outcomes["answer_count"], float)
        said = marks[self._outcome] != 0
        row, outcome = self._row[said], self._outcome[said]
        self.outcome = np.full(steps, -1)  # that of the last answer
        self.outcome[row] = outcome
        self.answer = np.append(marks, 0)[self.outcome]  # a hash, or 0 with no answer
        self.exact_answer = np.append(exact, 0)[self.outcome]  # with what SPARQL leaves open
        self.answer_count = np.append(counts, np.nan)[self.outcome]
        self.varies = np.zeros(steps, bool)
        self.varies[row[self.answer[row] != marks[outcome]]] = True
        verdict = np.full(steps, -1)
        np.maximum.at(verdict, row, self.run.verdict_numbers[self._own[said]])
        self.verdict = self.rows.fold(np.maximum, verdict)  # in VERDICTS, or -1 with no answer
        self.unchecked = self.verdict == VERDICTS.index(Verdict.UNCHECKED)
        self.suspect = self.verdict > VERDICTS.index(Verdict.UNCHECKED)

    def _matrix(self, values: Array) -> Array:
        matrix = np.full(self._shape, np.nan)
        matrix[self._row, self._column] = values
        return matrix

    def _field(self, name: str) -> Array:
        return self._matrix(self.run.measurements.data[name][self._own])

    @property
    def overstates(self) -> bool:
        """Whether it usually says that it took clearly longer than it was seen to run."""
        data = self.run.measurements.data
        reporting = data[self._own[~np.isnan(data["reported_s"][self._own])]]
        excess = reporting["reported_s"] - 1.1 * reporting["wall_s"] - 0.001
        return bool(len(excess) and (excess > 0).mean() > 0.5)

    def figure(self, name: str) -> Array:
        """A further figure, such as first_row_s, by step and repetition."""
        return self._matrix(self.run.figure(name)[self._own])

    def add_totals(self, wanted: Array) -> None:
        """`wanted` are the steps that a total needs: those that any engine is able to do."""
        self.wanted = wanted
        done = self._matrix(self._status) == STATUSES.index(Status.OK)
        whole = self.rows.fold(np.logical_and, done | ~wanted[:, None])
        whole[: len(done)] = done
        self._whole = whole
        ok = self.statuses[: len(done), STATUSES.index(Status.OK)]
        finished = (ok > 0) & (ok == self.statuses[: len(done)].sum(axis=1))
        self.finished = self.rows.fold(np.logical_and, finished | ~wanted) & whole.any(axis=1)
        self.solved = self.finished & ~self.suspect
        self.times = self._summed("wall_s")
        self.count = np.count_nonzero(~np.isnan(self.times), axis=1)
        # The median of the repetitions that finished would flatter.
        self.timed = self.finished & (self.count == whole.sum(axis=1))
        shares = (0, 0.25, 0.5, 0.75, 0.95, 0.99, 1)
        found = (np.where(self.timed, q, np.nan) for q in intervals.quantiles(self.times, *shares))
        self.quantiles = dict(zip(shares, found, strict=True))
        self.median = self.quantiles[0.5]

    def _summed(self, name: str) -> Array:
        """A step with no time, such as a load that an engine leaves for later, adds nothing."""
        sums = self.rows.fold(np.add, np.nan_to_num(self._field(name)))
        return np.where(self._whole & (sums > 0), sums, np.nan)

    @cached_property
    def cpu(self) -> Array:
        return np.where(self.finished, intervals.quantiles(self._summed("cpu_s"), 0.5)[0], np.nan)

    @cached_property
    def memory(self) -> tuple[Array, Array]:
        """The highest peak, and the most by which a peak lay above the start of its row."""
        own = self._field("peak_bytes")
        peaks = self.rows.fold(np.fmax, own)
        bases = np.where(np.isnan(own), np.nan, self._field("base_bytes"))
        added = np.maximum(peaks[: len(bases)] - bases, 0)
        # A total adds at least what any of its steps does, whatever was freed in between.
        added = self.rows.fold(np.fmax, added)
        added[len(bases) :] = np.fmax(
            added[len(bases) :], peaks[len(bases) :] - bases[self.rows.firsts]
        )
        return np.fmax.reduce(peaks, axis=1), np.fmax.reduce(added, axis=1)

    @cached_property
    def memory_floor(self) -> Array:
        """Where no peak is known, a size that the row's programs stayed below."""
        floors = np.fmax.reduce(self._field("base_bytes"), axis=1)
        return self.rows.fold(np.fmax, floors)

    @cached_property
    def starts(self) -> Array:
        """The repetitions in which no step meets the process that it met in the one before."""
        if self.engine.one_shot:
            return np.arange(self._shape[1])
        launch = np.where(self._whole[: self._shape[0]], self._field("launch"), np.nan)
        return np.flatnonzero([True, *~(launch[:, 1:] == launch[:, :-1]).any(axis=0)])

    @cached_property
    def launches(self) -> Array:
        return intervals.by_launch(self.times, self.starts)

    def overall(self, totals: Array) -> Array:
        """As one row of `launches`, the geometric mean of some totals."""
        return intervals.by_launch(np.exp(np.log(self.times[totals]).mean(0))[None], self.starts)

    @property
    def machine(self) -> dict[str, Any]:
        """Its SSH host's, if it had one. For a cluster, what its machines have in common."""
        first, *others = self.machines
        common = {
            name: value
            for name, value in first.items()
            if all(o.get(name) == value for o in others)
        }
        return common | ({"host": ", ".join(m["host"] for m in self.machines)} if others else {})

    @property
    def machines(self) -> list[dict[str, Any]]:
        facts, used = self.run.facts, set(self.run.places.values())
        cluster = sorted(facts.get("machines", {}).items())
        own = facts.get("hosts", {}).get(self.engine.name, facts["machine"])
        return [{"host": name, **each} for name, each in cluster if name in used] or [own]

    @cached_property
    def messages(self) -> dict[int, dict[str, Status]]:
        """By step, what was said, with the status that it came with."""
        texts, statuses = (self.run.measurements.outcomes[name] for name in ("message", "status"))
        said = np.array([bool(text) for text in texts], bool)[self._outcome]
        found: dict[int, dict[str, Status]] = {}
        for key in np.unique(self._row[said] * len(texts) + self._outcome[said]).tolist():
            row, outcome = divmod(key, len(texts))
            found.setdefault(row, {})[texts[outcome]] = statuses[outcome]
        return found
