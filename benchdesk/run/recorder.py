"""All that goes into the run file while a run goes on, from one machine or from several."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from benchdesk.engines import fingerprint
from benchdesk.engines.protocol import Outcome
from benchdesk.engines.session import Session
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Source
from benchdesk.plan.expand import Action
from benchdesk.plan.model import StepPath
from benchdesk.results.records import Event, InputRecord, Measurement
from benchdesk.results.run import Run
from benchdesk.results.writer import Appender
from benchdesk.run.schedule import Turn


class Progress(NamedTuple):
    done: int
    total: int
    text: str  # what is being done now
    path: StepPath = ()


Report = Callable[[Progress], None]


class Recorder:
    def __init__(self, writer: Appender, total: int, report: Report, earlier: Run | None) -> None:
        """`earlier` is the run as it stood, if it is being resumed."""
        self.writer, self.total, self._report = writer, total, report
        self.done = len(earlier.measurements) if earlier else 0
        spent = earlier.measurements[-1].at_s if earlier and self.done else 0
        self._began = time.monotonic() - spent
        self._facts: dict[str, Any] = earlier.facts.copy() if earlier else {}
        self._hashes = {each.path: each.sha256 for each in earlier.inputs} if earlier else {}
        self.versions = {e.id: e.version for e in earlier.engines if e.version} if earlier else {}
        self._lock = threading.RLock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def say(self, text: str, path: StepPath = ()) -> None:
        self._report(Progress(self.done, self.total, text, path))

    def event(self, engine: str, what: str, seconds: float) -> None:
        self.writer.add_event(Event(self.seconds, engine, what, seconds))

    def caution(self, text: str) -> None:
        with self._lock:
            if text not in (said := self._facts.get("caution", "")):
                self._set("caution", f"{said} {text}".strip())

    def enter(self, fact: str, name: str, value: object) -> dict[str, Any]:
        """Add to a fact that has an entry for each engine or machine, and return all of it."""
        with self._lock:
            if (entries := self._facts.get(fact, {})).get(name) != value:
                self._set(fact, entries := entries | {name: value})
            return dict(entries)

    def _set(self, fact: str, value: object) -> None:
        self._facts[fact] = value
        self.writer.add_facts({fact: value})

    def meet(self, number: int, session: Session) -> str:
        """Note what an engine that has just started is. Return its version in the run."""
        engine = session.engine
        with self._lock:
            if session.version and number not in self.versions:
                self.versions[number] = session.version
                self.writer.set_version(number, session.version)
            if engine.name not in self._facts.get(fingerprint.FACT, {}):
                self.enter(fingerprint.FACT, engine.name, fingerprint.of(engine))
            if session.footprint and engine.name not in self._facts.get("footprints", {}):
                self.enter("footprints", engine.name, session.footprint)
            if engine.get("ssh") and session.machine:
                self.enter("hosts", engine.name, session.machine)
            return self.versions.get(number, "")

    def used(self, sources: Iterable[Source]) -> None:
        for source in sources:
            if source.path not in self._hashes:
                self.writer.add_inputs([InputRecord(*source)])
            if self._hashes.setdefault(source.path, source.sha256) != source.sha256:
                raise BenchdeskError(f"{source.path} was changed during the run.")

    def record(self, turn: Turn, action: Action, outcome: Outcome, launch: int) -> None:
        answer = outcome.answer
        measurement = Measurement(
            turn.engine,
            action.index,
            turn.repetition,
            turn.warmup,
            outcome.status,
            *outcome.timing,
            reported_s=answer.reported_s,
            answer=answer.value,
            answer_count=answer.count,
            doubted=bool(answer.doubt),
            message=outcome.message,
            launch=launch,
            at_s=self.seconds,
        )
        with self._lock:
            self.writer.add(measurement, answer.body, outcome.log, answer.figures)
            self.done += 1

    def take_back(self, sequences: Iterable[int]) -> None:
        with self._lock:
            self.done -= self.writer.take_back(sequences)
