"""Run a job: round by round, sequence by sequence, with the engines taking turns."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from benchdesk import __version__
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Preparer, Source
from benchdesk.plan.expand import Action
from benchdesk.plan.files import locate
from benchdesk.plan.model import StepPath
from benchdesk.process import machine
from benchdesk.process.child import StoppedError
from benchdesk.results.machine import default_memory_limit
from benchdesk.results.records import ActionRecord, EngineRecord, Event, InputRecord, Measurement
from benchdesk.results.run import open_run, read_facts
from benchdesk.results.runfile import SUFFIX
from benchdesk.results.writer import RunWriter
from benchdesk.run.driver import Driver
from benchdesk.run.expected import Expectations
from benchdesk.run.job import MAX_MEASUREMENTS, Job
from benchdesk.run.lane import Lane, Requests
from benchdesk.run.launches import Launches
from benchdesk.run.load import OtherLoad
from benchdesk.run.requests import Translator


class Progress(NamedTuple):
    done: int
    total: int
    text: str  # what is being done now
    path: StepPath = ()


class Turn(NamedTuple):
    warmup: bool
    repetition: int
    sequence: int
    engine: int


def schedule(
    warmups: int, repetitions: int, sequences: int, engines: int, launch: int = 0, done: int = 0
) -> Iterator[Turn]:
    """One launch, after `done` repetitions. Engines alternate, so that drift favours none.

    They take it in turns to go first. Each launch begins with another, since an engine that follows
    itself finds the processor's caches warm, and that must not always be the same one.
    """
    for number in range(warmups + repetitions):
        warmup = number < warmups
        repetition = number + 1 + (0 if warmup else done - warmups)
        for sequence in range(sequences):
            for place in range(engines):
                engine = (place + number + sequence + launch) % engines
                yield Turn(warmup, repetition, sequence, engine)


def run(
    job: Job,
    path: Path,
    stop: threading.Event | None = None,
    report: Callable[[Progress], None] = lambda progress: None,
) -> str:
    """Run `job` into a new run file. Return how it ended: finished or stopped."""
    if job.errors:
        file = job.benchmark.path or job.benchmark.name
        raise BenchdeskError("\n".join(problem.describe(file) for problem in job.errors))
    return _Runner(job, path, stop or threading.Event(), report).run()


class _Runner:
    def __init__(
        self, job: Job, path: Path, stop: threading.Event, report: Callable[[Progress], None]
    ) -> None:
        self._job, self._stop, self._report = job, stop, report
        self._began = time.monotonic()
        self._done, self._total = 0, job.measurements
        memory = job.benchmark.get("memory") or default_memory_limit()
        self._per_round = job.measurements // job.rounds
        self._launches = Launches(
            job.benchmark, partial(open_run, path), MAX_MEASUREMENTS // self._per_round
        )
        self._load = OtherLoad()
        self._expected = Expectations(job, path)
        self._writer = RunWriter(path, _facts(job, memory), _engines(job), _actions(job))
        self._preparer = Preparer(stop)
        self._translator = Translator(self._preparer, job.benchmark.folder, self._used)
        self._lanes = [
            Lane(Driver(engine, stop, memory, partial(self._event, engine.name)), job.benchmark)
            for engine in job.engines
        ]
        self._requests: dict[tuple[int, int], Requests] = {}
        self._hashes: dict[str, str] = {}
        self._hosts: dict[str, object] = {}  # of the engines that run elsewhere
        self._versions: dict[int, str] = {}

    def run(self) -> str:
        state = "failed"
        try:
            self._go()
            state = "finished"
        except StoppedError:
            state = "stopped"
        finally:
            self._preparer.close()
            for lane in self._lanes:
                lane.driver.session.close()
            self._writer.close(
                {
                    "state": state,
                    "seconds": time.monotonic() - self._began,
                    "planned": self._total,
                    "repetitions": self._launches.repetitions,
                    "until": self._launches.ending,
                    "other_load": self._load.cores,
                }
            )
        self._report(Progress(self._done, self._total, state.capitalize()))
        return state

    def _go(self) -> None:
        warmups, done = self._job.benchmark.get("warmup"), 0
        shape = len(self._job.sequences), len(self._lanes)
        for launch, repetitions in enumerate(self._launches):
            self._total = self._per_round * (warmups + self._launches.repetitions)
            for lane in self._lanes:  # all together, so that their launches can be paired
                lane.relaunch()
            for turn in schedule(warmups, repetitions, *shape, launch, done):
                if launch and turn.warmup:
                    self._warm_up(turn, launch)
                else:
                    self._take(turn)
                self._load.look()
            done += repetitions

    def _warm_up(self, turn: Turn, launch: int) -> None:
        text = f"Launch {launch + 1} · {self._job.engines[turn.engine].name} · warming up"
        self._report(Progress(self._done, self._total, text))
        self._lanes[turn.engine].warm_up(self._job.sequences[turn.sequence], self._prepared(turn))

    def _take(self, turn: Turn) -> None:
        lane, engine = self._lanes[turn.engine], self._job.engines[turn.engine]
        sequence = self._job.sequences[turn.sequence]
        round_name = f"{'Warm-up' if turn.warmup else 'Repetition'} {turn.repetition}"

        def begin(action: Action) -> None:
            what = " ".join(filter(None, (action.task, action.query, action.input)))
            text = f"{round_name} · {engine.name} · {what}"
            self._report(Progress(self._done, self._total, text, action.path))

        for action, outcome in lane.turn(sequence, self._prepared(turn), turn.warmup, begin):
            if self._versions.get(turn.engine, "") != (version := lane.driver.session.version):
                self._versions[turn.engine] = version
                self._writer.set_version(turn.engine, version)
            if (host := lane.driver.session.machine) and engine.name not in self._hosts:
                self._hosts[engine.name] = host
                self._writer.add_facts({"hosts": self._hosts})
            self._record(turn, action, outcome)
            if self._stop.is_set():
                raise StoppedError

    def _prepared(self, turn: Turn) -> Requests:
        """Made once, so that every repetition gets the same bytes whatever becomes of the file."""
        key = (turn.sequence, turn.engine)
        if key not in self._requests:
            engine, sequence = self._job.engines[turn.engine], self._job.sequences[turn.sequence]
            what = f"{sequence[0].input or 'steps'} for {engine.name}"
            self._report(Progress(self._done, self._total, f"Preparing {what}", sequence[0].path))
            began = time.monotonic()
            self._read: dict[str, str] = {}
            requests = self._requests[key] = self._translator.translate(sequence, engine)
            self._expected.store(sequence, engine.abilities.infers, self._read)
            self._writer.add_sent(
                (turn.engine, action.index, request.argument)
                for action, request in zip(sequence, requests, strict=True)
                if isinstance(request, Request)
                and action.task != "load"
                and request.argument != action.argument
            )
            given = {each.syntax for each in requests if not isinstance(each, Outcome)} - {""}
            if given:
                what = f"prepare {sequence[0].input} as {', '.join(sorted(given))}"
                self._event(engine.name, what, time.monotonic() - began)
            if len(self._requests) == len(self._job.sequences) * len(self._lanes):
                self._preparer.close()
        return self._requests[key]

    def _used(self, sources: Iterable[Source]) -> None:
        for source in sources:
            self._read[source.path] = source.sha256
            if source.path not in self._hashes:
                self._writer.add_inputs([InputRecord(*source)])
            if self._hashes.setdefault(source.path, source.sha256) != source.sha256:
                raise BenchdeskError(f"{source.path} was changed during the run.")

    def _event(self, engine: str, what: str, seconds: float) -> None:
        self._writer.add_event(Event(time.monotonic() - self._began, engine, what, seconds))

    def _record(self, turn: Turn, action: Action, outcome: Outcome) -> None:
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
            launch=self._lanes[turn.engine].driver.launches,
            at_s=time.monotonic() - self._began,
        )
        self._writer.add(measurement, answer.body, outcome.log, answer.figures)
        self._done += 1


def baseline(job: Job) -> str:
    """An engine's name, or the full path of a run. A wrong one is refused before the run."""
    benchmark, named = job.benchmark, str(job.benchmark.get("baseline"))
    if named.endswith(SUFFIX):
        read_facts(path := locate(named, benchmark.folder))
        return str(path)
    names = dict.fromkeys(each.name for each in (*job.engines, *benchmark.engines))  # type: ignore[attr-defined]
    if named and named not in names:
        raise BenchdeskError(
            f"The baseline {named} is neither a {SUFFIX} file nor one of: {', '.join(names)}."
        )
    return named


def _facts(job: Job, memory: int) -> dict[str, object]:
    benchmark, owner = job.benchmark, psutil.Process()
    return {
        "name": benchmark.name,
        "benchdesk": __version__,
        "benchmark": benchmark.text,
        "folder": str(benchmark.folder),
        "started": datetime.now().astimezone().isoformat(timespec="seconds"),
        "state": "running",
        "owner": [owner.pid, owner.create_time()],
        "planned": job.measurements,
        "machine": machine.describe(),
        "reference": benchmark.get("reference"),
        "baseline": baseline(job),
        "outside": [each.name for each in job.engines if _is_outside(each)],
        "repeat-until": benchmark.get("repeat-until"),
        "memory_limit_bytes": memory,
        **{name: benchmark.get(name) for name in ("mode", "warmup", "repetitions", "on-timeout")},
    }


def _is_outside(engine: Engine) -> bool:
    """A server that someone else started, so that a launch is only a new connection to it."""
    addressed = any(engine.values.get(name) for name in ("url", "host", "port"))
    return addressed and not engine.abilities.serves


def _engines(job: Job) -> Iterator[EngineRecord]:
    for number, engine in enumerate(job.engines):
        infers, options = engine.abilities.infers, json.dumps(engine.values)
        yield EngineRecord(number, engine.name, engine.kind.name, engine.family, infers, options)


def _actions(job: Job) -> Iterator[ActionRecord]:
    for number, sequence in enumerate(job.sequences):
        loaded = 0
        for action in sequence:
            if action.task == "load":
                loaded += Path(action.argument).stat().st_size
            yield ActionRecord(
                action.index,
                number,
                action.step,
                action.task,
                action.label,
                action.input,
                action.query,
                action.command,
                None if math.isinf(action.timeout) else action.timeout,
                loaded,
            )
