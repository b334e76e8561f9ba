"""What a run had measured when it was cut short."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from benchdesk.engines.protocol import Outcome, Status
from benchdesk.plan.expand import Sequence
from benchdesk.process.clock import Timing
from benchdesk.results.columns import Array
from benchdesk.results.run import Run
from benchdesk.run.schedule import Turn


class Past:
    def __init__(self, run: Run) -> None:
        self.run = run
        data = run.measurements.data
        measured = data["repetition"][data["warmup"] == 0]
        self.repetitions = int(measured.max(initial=0))  # the last that was begun
        self.launches = [
            int(data["launch"][data["engine"] == each.id].max(initial=0)) for each in run.engines
        ]
        fields = ("repetition", "warmup", "engine", "action")
        keys = self._key(*(data[name].astype(np.int64) for name in fields))
        self._order = np.argsort(keys)
        self._keys = keys[self._order]

    def _key(self, repetition: Any, warmup: Any, engine: Any, action: Any) -> Any:
        run = self.run
        return ((repetition * 2 + warmup) * len(run.engines) + engine) * len(run.actions) + action

    def of(self, turn: Turn, sequence: Sequence) -> list[Outcome]:
        """How the first steps of a turn ended: as many as were recorded."""
        first = self._key(turn.repetition, turn.warmup, turn.engine, sequence[0].index)
        found = self._order[slice(*np.searchsorted(self._keys, [first, first + len(sequence)]))]
        measurements = self.run.measurements
        statuses = measurements.outcomes["status"]
        return [
            Outcome(Status(statuses[n]), timing=Timing(None if math.isnan(wall_s) else wall_s))
            for n, wall_s in measurements.data[["outcome", "wall_s"]][found].tolist()
        ]

    def count(self, first: int, last: int) -> int:
        """How many measurements the actions from `first` to `last` have."""
        return int(self._by_action[first : last + 1].sum())

    @cached_property
    def _by_action(self) -> Array:
        return np.bincount(self.run.measurements.data["action"], minlength=len(self.run.actions))
