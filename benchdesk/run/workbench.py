"""Engines that stay running between commands: for the console, and for trying a step."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from benchdesk.answers.answer import Body
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.inputs.preparer import Preparer
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.results.machine import default_memory_limit
from benchdesk.results.summary import describe_answer
from benchdesk.run.driver import Done, Driver
from benchdesk.run.requests import Translator
from benchdesk.units import format_seconds


@dataclass(frozen=True)
class Trial:
    """One action on one engine, once or several times."""

    engine: str
    what: str
    status: str
    times: list[float]
    answer: str = ""
    answer_text: str = ""
    message: str = ""
    log: str = ""
    body: Body | None = field(default=None, repr=False)

    @property
    def time_text(self) -> str:
        if self.status != Status.OK:
            return self.status
        return format_seconds(median(self.times)) if self.times else "not timed"

    @property
    def spread_text(self) -> str:
        if self.status != Status.OK or len(self.times) < 2:
            return ""
        low, high = format_seconds(min(self.times)), format_seconds(max(self.times))
        return f"{low} – {high} in {len(self.times)} runs"


class Workbench:
    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._preparer = Preparer(stop)
        self._drivers: dict[str, Driver] = {}
        self._met: set[tuple[str, int, str]] = set()

    def perform(
        self, engine: Engine, sequence: Sequence, start: int, folder: Path, repeats: int = 0
    ) -> list[Trial]:
        """Time `sequence[start:]` on an engine that has done what comes before, and nothing else.

        An engine that is in that state already carries on. With `repeats`, the state is rebuilt
        for each, so that no cache answers, and one more goes first as a warm-up.
        """
        driver = self._driver(engine)
        requests = Translator(self._preparer, folder, lambda used: None).translate(sequence, engine)
        before: list[Done] = []
        for action, request in zip(sequence[:start], requests, strict=False):
            if isinstance(request, Request):
                before.append((request, action.timeout))
            elif KINDS[action.task].changes_data:
                return [self._trial(engine, sequence[start], [request])]
        outcomes: dict[Action, list[Outcome]] = {}
        for round_number in range(repeats + 1):
            if repeats or not before or driver.done != before:
                driver.rewind(before)
            for action, request in zip(sequence[start:], requests[start:], strict=True):
                outcome = (
                    driver.perform(request, action.timeout, body=True)
                    if isinstance(request, Request)
                    else request
                )
                failed = outcome.status != Status.OK
                if round_number or not repeats or failed:
                    outcomes.setdefault(action, []).append(outcome)
                if failed and KINDS[action.task].changes_data:
                    break
            if any(each[-1].status != Status.OK for each in outcomes.values()):
                break
        return [self._trial(engine, action, found) for action, found in outcomes.items()]

    def _driver(self, engine: Engine) -> Driver:
        driver = self._drivers.get(engine.name)
        if driver is None or driver.session.engine != engine:
            if driver:
                driver.session.close()
            driver = Driver(engine, self._stop, default_memory_limit())
            self._drivers[engine.name] = driver
        return driver

    def _trial(self, engine: Engine, action: Action, outcomes: list[Outcome]) -> Trial:
        last = outcomes[-1]
        times = [each.timing.wall_s for each in outcomes if each.timing.wall_s is not None]
        notes = [last.message]
        key = (engine.name, self._drivers[engine.name].launches, action.task)
        if key not in self._met and len(times) == 1:
            notes.append(f"First {action.task} in this process, so the time includes warming up.")
        if len({each.answer.value for each in outcomes if each.status == Status.OK}) > 1:
            notes.append("The answer changed between runs.")
        if self._drivers[engine.name].abandoned:
            notes.append("The server may still be at work on a command that timed out.")
        self._met.add(key)
        return Trial(
            engine.name,
            f"{action.task} {action.input if action.task == 'load' else action.query}".strip(),
            last.status,
            times,
            last.answer.value,
            describe_answer(action.task, last.answer.value, last.answer.count),
            " ".join(filter(None, notes)),
            last.log,
            last.answer.body,
        )

    def close(self) -> None:
        self._preparer.close()
        for driver in self._drivers.values():
            driver.session.close()
