"""The engines of a job on one machine, taking turns at some of its sequences."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from benchdesk.engines.session import Connect
from benchdesk.errors import BenchdeskError
from benchdesk.plan.expand import Action
from benchdesk.process.child import StoppedError
from benchdesk.run.driver import Driver
from benchdesk.run.job import Job
from benchdesk.run.lane import Lane
from benchdesk.run.recorder import Recorder
from benchdesk.run.schedule import Turn, schedule
from benchdesk.run.supply import Supply

if TYPE_CHECKING:
    from benchdesk.run.past import Past


class UnfitError(BenchdeskError):
    """A machine of a cluster lacks an engine, or has another version of it."""


@dataclass(frozen=True)
class Work:
    """What all the machines of a run share."""

    job: Job
    recorder: Recorder
    supply: Supply
    stop: threading.Event
    memory: int
    past: "Past | None"


def turns(
    job: Job, sequences: Sequence[int], repetitions: int, launch: int, done: int
) -> Iterator[Turn]:
    """Those of one launch, after `done` repetitions."""
    shape = len(sequences), len(job.engines)
    warmups = job.benchmark.get("warmup")
    for turn in schedule(warmups, repetitions, *shape, launch + sequences[0], done):
        yield Turn(turn.warmup, turn.repetition, sequences[turn.sequence], turn.engine)


class Bench:
    def __init__(self, work: Work, connect: Connect | None = None, name: str = "") -> None:
        """`connect` and `name` are those of a machine of a cluster."""
        self._work, self._job, self._recorder = work, work.job, work.recorder
        self._name, self._prefix = name, f"{name} · " * bool(name)
        self._lanes = []
        for number, engine in enumerate(work.job.engines):
            untimed = partial(work.recorder.event, engine.name)
            driver = Driver(engine, work.stop, work.memory, untimed, connect)
            driver.launches = work.past.launches[number] if work.past else 0
            self._lanes.append(Lane(driver, work.job.benchmark))
        self._met: dict[int, int] = {}  # by engine, the last launch that was looked at

    def take(
        self,
        sequences: Sequence[int],
        launches: Iterator[int],
        past: "Past | None",
        between: Callable[[], None] = lambda: None,
    ) -> None:
        """Measure all that `past` lacks. `launches` gives the repetitions of each."""
        done = 0
        for launch, repetitions in enumerate(launches):
            for lane in self._lanes if launch else ():  # together, so that launches can be paired
                lane.relaunch()
            for turn in turns(self._job, sequences, repetitions, launch, done):
                for lane in self._lanes:
                    lane.driver.session.hurry(turn.warmup)
                if not (launch and turn.warmup):
                    self._take(turn, past)
                elif not (past and past.repetitions > done):  # else a lane warms up if it must
                    self._warm_up(turn, launch)
                between()
            done += repetitions

    def _warm_up(self, turn: Turn, launch: int) -> None:
        engine = self._job.engines[turn.engine]
        self._recorder.say(f"{self._prefix}Launch {launch + 1} · {engine.name} · warming up")
        requests = self._work.supply.requests(turn)
        self._lanes[turn.engine].warm_up(self._job.sequences[turn.sequence], requests)

    def _take(self, turn: Turn, past: "Past | None") -> None:
        lane, engine = self._lanes[turn.engine], self._job.engines[turn.engine]
        sequence = self._job.sequences[turn.sequence]
        recorded = past.of(turn, sequence) if past else []
        lane.recall(sequence, recorded)
        if len(recorded) == len(sequence):
            return
        round_name = f"{self._prefix}{'Warm-up' if turn.warmup else 'Repetition'} {turn.repetition}"

        def begin(action: Action) -> None:
            what = " ".join(filter(None, (action.task, action.query, action.input)))
            self._recorder.say(f"{round_name} · {engine.name} · {what}", action.path)

        requests = self._work.supply.requests(turn)
        for action, outcome in lane.turn(sequence, requests, turn.warmup, begin, recorded):
            if self._met.get(turn.engine) != lane.driver.launches:
                self._met[turn.engine] = lane.driver.launches
                self._meet(turn.engine, lane.driver)
            self._work.supply.recognise(action, engine.abilities.infers, outcome.answer)
            self._recorder.record(turn, action, outcome, lane.driver.launches)
            if self._work.stop.is_set():
                raise StoppedError

    def _meet(self, number: int, driver: Driver) -> None:
        name, version = driver.session.engine.name, driver.session.version
        if self._name and driver.refusal:
            raise UnfitError(driver.refusal)
        known = self._recorder.meet(number, driver.session)
        if version and version != known:
            if self._name:
                raise UnfitError(f"Its {name} is {version}, and that of the run is {known}.")
            self._recorder.caution(f"{name} did not show the same version at every start.")

    def close(self) -> None:
        for lane in self._lanes:
            lane.driver.session.close()
