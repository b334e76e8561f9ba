"""What holds for a whole sequence: the engines that it is open to, and the total limit."""

import math
from collections.abc import Callable
from dataclasses import replace

from benchdesk.engines.model import Engine
from benchdesk.engines.profiles import is_for_el
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.model import Benchmark, walk
from benchdesk.units import format_seconds


class Rules:
    def __init__(self, benchmark: Benchmark, engine: Engine) -> None:
        self._total: float = benchmark.get("total-timeout") or math.inf
        loads = {p: s for p, s in walk(benchmark.steps, disabled=False) if s.kind == "load"}
        self._closed = {
            p for p, s in loads.items() if s.get("profile") == "dl" and is_for_el(engine)
        }
        self._unlimited = {path for path, step in loads.items() if not step.get("timeout")}
        self._refusal = Outcome(Status.UNSUPPORTED, f"{engine.name} is for OWL 2 EL, not DL.")
        self._left, self._loads_late = self._total, False

    def begin(
        self, sequence: Sequence, requests: list[Request | Outcome]
    ) -> list[Request | Outcome]:
        """Start a turn. Returns the requests, or refusals if the engine takes no part."""
        self._left, self._loads_late = self._total, False
        if self._closed and any(action.path in self._closed for action in sequence):
            return [self._refusal] * len(sequence)
        return requests

    def within_total(self, action: Action, perform: Callable[[Action], Outcome]) -> Outcome:
        """Have a step performed in what its turn has left of the total limit."""
        if math.isinf(self._total):
            return perform(action)
        total = f"the total limit of {format_seconds(self._total)}"
        if self._left <= 0:
            return Outcome(Status.TIMEOUT, f"Nothing was left of {total}.")
        # The total alone bounds loading, also where an engine leaves that to the next step.
        loading = self._loads_late or action.path in self._unlimited
        limit = self._left if loading else min(self._left, action.timeout)
        outcome = perform(replace(action, timeout=limit))
        wall_s = outcome.timing.wall_s
        if outcome.status == Status.TIMEOUT:
            if limit == self._left:
                outcome = replace(outcome, message=f"Stopped at {total}.")
            wall_s = limit
        elif outcome.status == Status.OK and action.task == "load":
            self._loads_late = wall_s is None
        elif outcome.status == Status.OK and self._loads_late:
            reasoning = outcome.answer.reported_s or wall_s or 0
            if reasoning > action.timeout:
                took, most = format_seconds(reasoning), format_seconds(action.timeout)
                message = f"It took {took}, and the limit is {most}."
                outcome = Outcome(Status.TIMEOUT, message, log=outcome.log)
        self._left -= wall_s or 0
        return outcome
