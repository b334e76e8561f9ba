"""One engine's part in a run: its turns, and what follows from its failures."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark
from benchdesk.results.records import ONE_SHOT
from benchdesk.run.driver import Driver
from benchdesk.run.rules import Rules

Requests = list[Request | Outcome]


def _as_it_was(outcome: Outcome, _: Action) -> Outcome:
    return outcome


class Lane:
    def __init__(self, driver: Driver, benchmark: Benchmark) -> None:
        self.driver = driver
        self._cold = benchmark.get("mode") == "cold"
        self._warmups = 0 if self._cold else benchmark.get("warmup")
        self._stops = benchmark.get("on-timeout") == "stop"
        self._one_shot = driver.session.engine.kind.name in ONE_SHOT
        self._rules = Rules(benchmark, driver.session.engine)
        self.retired = ""  # why the engine does no more
        self._passes: Counter[tuple[int, int]] = Counter()  # by launch and sequence
        self._failing: set[int] = set()

    def turn(
        self,
        sequence: Sequence,
        requests: Requests,
        warmup: bool,
        begin: Callable[[Action], None],
        recorded: list[Outcome],
    ) -> Iterator[tuple[Action, Outcome]]:
        """Take the engine through a sequence from a fresh start.

        Its first steps may be `recorded` already. Those that succeeded are replayed, untimed.
        """
        requests = self._rules.begin(sequence, requests)
        self.driver.rewind(
            (request, action.timeout)
            for action, request, outcome in zip(sequence, requests, recorded, strict=False)
            if outcome.status == Status.OK and isinstance(request, Request)
        )
        blocked = lacking = ""
        for place, (action, request) in enumerate(zip(sequence, requests, strict=True)):
            if place < len(recorded):
                outcome = recorded[place]
                self._rules.within_total(action, partial(_as_it_was, outcome))
            elif isinstance(request, Outcome) and request.status == Status.UNSUPPORTED:
                outcome = request
            elif self.retired or blocked:
                outcome = Outcome(Status.SKIPPED, self.retired or blocked)
            elif isinstance(request, Outcome):
                outcome = request
            else:
                begin(action)
                outcome = self._perform(action, request, sequence, requests, warmup)
            if outcome.status == Status.OK and lacking:
                outcome = replace(outcome, message=f"{lacking} {outcome.message}".strip())
            elif outcome.status != Status.OK and not blocked:
                failure = f"step {action.step}, {action.task} ({outcome.status})"
                if KINDS[action.task].changes_data or outcome.status == Status.SKIPPED:
                    blocked = f"Skipped after {failure}."
                elif action.task in ("classify", "realise", "optimise"):
                    lacking = f"Measured without {failure}."
            if place >= len(recorded):
                yield action, outcome
        self._passes[self.driver.launches, sequence[0].index] += 1
        if self._cold:
            self.driver.session.close()
        elif self.driver.session.alive:
            self.driver.session.settle()

    def recall(self, sequence: Sequence, recorded: list[Outcome]) -> None:
        """Draw the consequences of what was recorded before the run was cut short."""
        for action, outcome in zip(sequence, recorded, strict=False):
            if outcome.status not in (Status.SKIPPED, Status.UNSUPPORTED):
                self._note(action, outcome)

    def relaunch(self) -> None:
        """Have the next turn meet a new process."""
        if not self._one_shot:
            self.driver.session.close()

    def warm_up(self, sequence: Sequence, requests: Requests) -> None:
        """One unrecorded warm-up after `relaunch`. What goes wrong is for the next turn to find."""
        if self._warmups and not self._one_shot and not self.retired:
            self.driver.rewind()
            if self.driver.start().status == Status.OK:
                self._passes[self.driver.launches, sequence[0].index] += 1
                self._rehearse(sequence, self._rules.begin(sequence, requests))
            if self.driver.session.alive:
                self.driver.session.settle()

    def _perform(
        self, action: Action, request: Request, sequence: Sequence, requests: Requests, warmup: bool
    ) -> Outcome:
        while True:
            started = self.driver.start()
            if started.status != Status.OK:
                self.retired = started.message
                return started
            key = (self.driver.launches, sequence[0].index)
            if warmup or self._passes[key] >= self._warmups:
                break
            self._rehearse(sequence, requests)
            self._passes[key] += 1
            if self.retired:
                return Outcome(Status.SKIPPED, self.retired)
        outcome = self._rules.within_total(action, lambda step: self._attempt(step, request))
        self._note(action, outcome)
        return outcome

    def _note(self, action: Action, outcome: Outcome) -> None:
        if outcome.status != Status.OK:
            self._failing.add(action.index)
        if outcome.status == Status.TIMEOUT and self._stops:
            self.retired = f"This engine was stopped after the timeout in step {action.step}."

    def _attempt(self, action: Action, request: Request, *, recorded: bool = True) -> Outcome:
        # A worker sends an answer's content once, which must not be for an unrecorded step.
        outcome = self.driver.perform(request, action.timeout, body=not recorded)
        if self.driver.abandoned:
            self.retired = (
                f"The server may still be at work on step {action.step}, which would slow all "
                "that follows. If it drops a request whose client is gone, set cancels: true."
            )
        return outcome

    def _rehearse(self, sequence: Sequence, requests: Requests) -> None:
        """Warm a restarted engine up again, unrecorded, or its times would be cold ones."""
        done = self.driver.done
        self.driver.rewind()
        for action, request in zip(sequence, requests, strict=True):
            if isinstance(request, Request) and action.index not in self._failing:
                if self._attempt(action, request, recorded=False).status == Status.OK:
                    continue
                self._failing.add(action.index)
            if KINDS[action.task].changes_data or not self.driver.session.alive:
                break
        self.driver.rewind(done)
