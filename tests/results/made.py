"""Runs with made-up times, for what needs known timings or thousands of runs."""

import math
import random
import uuid
from pathlib import Path

from benchdesk.plan.model import Benchmark
from benchdesk.process import machine
from benchdesk.results.columns import Measurements
from benchdesk.results.comparison import Comparison
from benchdesk.results.packs import pack
from benchdesk.results.records import ActionRecord, EngineRecord, Measurement
from benchdesk.results.run import Run, open_run
from benchdesk.results.study import Study
from benchdesk.results.writer import RunWriter
from benchdesk.run.launches import Launches
from benchdesk.run.schedule import schedule

FACTS = {
    "name": "Made up",
    "benchdesk": "0",
    "started": "2030-01-02T03:04:05+00:00",
    "state": "finished",
    "planned": 0,
    "machine": machine.describe(),
    "memory_limit_bytes": 1 << 30,
    "mode": "warm",
    "warmup": 0,
}


def engines(names, infers=False):
    return [EngineRecord(n, name, "made", name, infers, "{}") for n, name in enumerate(names)]


def actions(inputs, tasks):
    """A sequence for each input. A task may have a label after a space."""
    steps = [
        (number, step, *task.partition(" ")[::2])
        for number in range(inputs)
        for step, task in enumerate(tasks, 1)
    ]
    return [
        ActionRecord(
            n, number, str(step), task, label, f"in{number}.ttl", "", task, 60, 1000 << number % 20
        )
        for n, (number, step, task, label) in enumerate(steps)
    ]


def measured(engine, action, repetition, launch, outcome):
    """`outcome` is a time, a status, or a time with an answer."""
    if isinstance(outcome, str):
        return Measurement(engine, action, repetition, False, outcome, launch=launch)
    time, answer = outcome if isinstance(outcome, tuple) else (outcome, "true")
    use = (time, 1 << 27, 1 << 26) if time else ()
    return Measurement(
        engine,
        action,
        repetition,
        False,
        "ok",
        time,
        *use,
        answer=answer,
        launch=launch,
        at_s=repetition + action / 1e4,
    )


def made(
    folder,
    outcome,
    names="ab",
    inputs=1,
    tasks=("query",),
    *,
    launches=6,
    each=1,
    infers=False,
    noise=0.01,
    seed=0,
    **facts,
):
    """A run file in which `outcome(engine's name, action, repetition)` says what happened."""
    steps, path, chance = (
        actions(inputs, tasks),
        folder / f"{uuid.uuid4().hex}.benrun",
        random.Random(seed),
    )

    def measurements():
        for repetition in range(launches * each):
            for action in steps:
                for engine, name in enumerate(names):
                    one = measured(
                        engine,
                        action.id,
                        repetition + 1,
                        repetition // each,
                        outcome(name, action, repetition),
                    )
                    yield one._replace(
                        wall_s=one.wall_s and one.wall_s * chance.lognormvariate(0, noise)
                    )

    writer = RunWriter(path, FACTS | facts, engines(names, infers), steps)
    writer.add_many(measurements())
    writer.close({})
    return open_run(path)


def compared(*runs):
    return Comparison(Study(runs))


def simulated(
    seed,
    *,
    slowdown=1.0,
    names="ab",
    inputs=2,
    steps=3,
    noise=0.05,
    luck=0.05,
    drift=0.0,
    spikes=0.0,
    **settings,
):
    """A comparison of a run that the real schedule and the real stopping rule have led.

    Each time has its `noise`, each process its `luck`, and a share of `spikes` take thrice as long.
    With `drift`, the machine slows by that much a round and wanders as much again.
    """
    chance, rows, clock, pace = random.Random(seed), actions(inputs, ["query"] * steps), [], 0.0
    packs, outcomes, rounds = [], {}, inputs * len(names)

    def read():
        return Run(Path(), FACTS, engines(names), rows, Measurements(packs, []), [], [], {})

    benchmark = Benchmark({key.replace("_", "-"): str(value) for key, value in settings.items()})
    for launch, repetitions in enumerate(Launches(benchmark, read, 10**6, lambda: sum(clock))):
        levels = [chance.gauss(0, luck) + math.log(slowdown) * (n == 1) for n in range(len(names))]
        found = []
        for turn in schedule(0, repetitions, inputs, len(names), launch, sum(clock)):
            pace += drift / rounds + chance.gauss(0, drift / math.sqrt(rounds))
            for action in range(turn.sequence * steps, (turn.sequence + 1) * steps):
                time = math.exp(levels[turn.engine] + pace + chance.gauss(0, noise))
                time *= 3 if chance.random() < spikes else 1
                found.append(measured(turn.engine, action, turn.repetition, launch, time))
        clock.append(repetitions)  # a round a second, whatever the drift
        packs.append(pack(found, outcomes))
    return compared(read())


def called_different(comparison):
    """Anywhere: overall, or in any row of the table."""
    return any(
        (pair.overall and (pair.overall.slower or pair.overall.faster))
        or len(pair.slower)
        or len(pair.faster)
        for pair in comparison.pairs.values()
    )
