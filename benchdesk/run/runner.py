"""Run a job into a run file, or finish one that was cut short, here or on a cluster."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchdesk.errors import BenchdeskError
from benchdesk.process.child import StoppedError
from benchdesk.process.exclusive import Claim
from benchdesk.results.keeper import kept
from benchdesk.results.machine import default_memory_limit
from benchdesk.results.run import open_run
from benchdesk.run import heading
from benchdesk.run.bench import Bench, Work
from benchdesk.run.expected import Expectations
from benchdesk.run.job import MAX_MEASUREMENTS, Job
from benchdesk.run.launches import Launches
from benchdesk.run.load import OtherLoad
from benchdesk.run.recorder import Progress, Recorder, Report
from benchdesk.run.supply import Supply

if TYPE_CHECKING:
    from benchdesk.run.cluster.connection import Cluster

WAITING = "Waiting for another run on this machine to end"
_CLAIM_SECONDS = 0.5


def run(
    job: Job,
    path: Path,
    stop: threading.Event | None = None,
    report: Report = lambda progress: None,
    *,
    cluster: str = "",
    resume: bool = False,
) -> str:
    """Return how it ended: finished or stopped. `cluster` is an address or a cluster file."""
    if job.errors:
        file = job.benchmark.path or job.benchmark.name
        raise BenchdeskError("\n".join(problem.describe(file) for problem in job.errors))
    stop = stop or threading.Event()
    expected = Expectations(job, path)
    with ExitStack() as stack:
        try:
            machines = None
            if cluster:
                from benchdesk.run.cluster import connection, fitness

                fitness.require(job)
                report(Progress(0, job.measurements, "Connecting to the cluster"))
                machines = stack.enter_context(closing(connection.Cluster(cluster, stop)))
            else:
                claim = Claim()
                stack.callback(claim.release)
                while not claim.take():
                    report(Progress(0, job.measurements, WAITING))
                    if stop.wait(_CLAIM_SECONDS):
                        raise StoppedError
            work = _open(job, path, stop, report, expected, machines, resume)
        except StoppedError:
            return "stopped"
        with kept(path):
            return _do(work, machines)


def _open(
    job: Job,
    path: Path,
    stop: threading.Event,
    report: Report,
    expected: Expectations,
    cluster: "Cluster | None",
    resume: bool,
) -> Work:
    past, address = None, cluster.address if cluster else ""
    if resume:
        from benchdesk.run import resuming

        report(Progress(0, job.measurements, "Checking that inputs and engines are as they were"))
        writer, past = resuming.take_over(job, path, address, stop)
        memory = past.run.facts["memory_limit_bytes"]
    else:
        usual = default_memory_limit(cluster.least_memory() if cluster else None)
        memory = job.benchmark.get("memory") or usual
        writer = heading.begin(job, path, memory, address)
    recorder = Recorder(writer, job.measurements, report, past.run if past else None)
    return Work(job, recorder, Supply(job, recorder, expected, stop), stop, memory, past)


def _do(work: Work, cluster: "Cluster | None") -> str:
    job, recorder = work.job, work.recorder
    per_round, warmups = job.measurements // job.rounds, job.benchmark.get("warmup")
    read = partial(open_run, recorder.writer.path)
    launches = Launches(job.benchmark, read, MAX_MEASUREMENTS // per_round)
    if work.past:
        launches.resume(work.past.repetitions, recorder.seconds)
    load, state = OtherLoad(), "failed"

    def counted() -> Iterator[int]:
        for repetitions in launches:
            recorder.total = per_round * (warmups + launches.repetitions)
            yield repetitions

    try:
        if cluster:
            from benchdesk.run.cluster.spread import Spread

            Spread(work, cluster, list(launches)).run()
        else:
            with closing(Bench(work)) as bench:
                bench.take(range(len(job.sequences)), counted(), work.past, load.look)
        state = "finished"
    except StoppedError:
        state = "stopped"
    finally:
        work.supply.close()
        earlier = work.past.run.facts if work.past else {}
        recorder.writer.close(
            {
                "state": state,
                "seconds": recorder.seconds,
                "planned": recorder.total,
                "repetitions": launches.repetitions,
                "until": launches.ending,
                "other_load": max(load.cores, earlier.get("other_load", 0)),
            }
        )
    recorder.say(state.capitalize())
    return state
