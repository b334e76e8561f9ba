"""Whether a run that was cut short may be finished: only if all is as it was."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchdesk import __version__
from benchdesk.engines import fingerprint
from benchdesk.engines.protocol import Status
from benchdesk.engines.session import Session
from benchdesk.errors import BenchdeskError
from benchdesk.plan import reader
from benchdesk.plan.settings import SETTINGS
from benchdesk.process import machine
from benchdesk.results.history import past_runs
from benchdesk.results.records import ActionRecord
from benchdesk.results.run import Run, open_run, read_facts
from benchdesk.results.writer import Appender
from benchdesk.run import again, heading
from benchdesk.run.job import Job, make_job
from benchdesk.run.past import Past

_HARMLESS = ("name", "description", "reference", "baseline")  # to what is measured
_HARDWARE = ("processor", "cores")


def job_of(run: Run) -> Job:
    """The run's benchmark, with its engines as they are set up now."""
    _require_unfinished(run)
    path = Path(run.facts["folder"], f"{run.path.stem}.ben")
    names = [each.name for each in run.engines if each.kind != "none"]
    job = make_job(*reader.parse(run.facts["benchmark"], path), names)
    _refuse(run, [f"{each.message} {each.fix}" for each in job.errors])
    return job


def latest(job: Job) -> Path:
    """The newest of the kept runs of a benchmark."""
    for path in past_runs():
        try:
            facts = read_facts(path)
        except BenchdeskError:
            continue
        if (facts.get("folder"), facts["name"]) == (str(job.benchmark.folder), job.benchmark.name):
            return path
    raise BenchdeskError(f"No run of {job.benchmark.name} is kept. Name its file with --out.")


def clear_if_blank(path: Path) -> bool:
    """Whether no run is there: none was begun, or it was killed before it had its heading."""
    if path.exists():
        try:
            with closing(sqlite3.connect(path)) as database:
                if database.execute("SELECT * FROM sqlite_master").fetchone():
                    return False
        except sqlite3.Error:
            return False
        path.unlink()
    return True


def take_over(job: Job, path: Path, cluster: str, stop: threading.Event) -> tuple[Appender, Past]:
    """A run that is refused is left untouched."""
    run = open_run(path)
    _require_unfinished(run)
    if bool(cluster) != bool(began := run.facts.get("cluster")):
        advice = "Name a cluster with --cluster, or under File › Run on a cluster."
        there = f"It began on the cluster at {began}. {advice}"
        _refuse(run, [there if began else "It began on one machine, and must end there."])
    folder = Path(run.facts["folder"])
    _refuse(
        run,
        [
            *again.changed_files(run, folder, folder),
            *_changed_engines(run, job),
            *_changed_settings(run, job),
            *_changed_steps(run, job),
            *_changed_means(run),
        ],
    )
    if not cluster:  # whose machines are held to the versions one by one
        _refuse(run, list(_changed_versions(run, job, stop)))
    writer = Appender(path)
    resumed = [*run.facts.get("resumed", []), heading.now()]
    writer.take_over(run.facts["owner"], {**heading.ownership(), "resumed": resumed})
    return writer, Past(run)


def _require_unfinished(run: Run) -> None:
    if run.facts["state"] == "running":
        raise BenchdeskError(f"{run.path} is still running.")
    if not run.resumable:
        raise BenchdeskError(f"{run.path} is complete, so there is nothing to resume.")


def _refuse(run: Run, problems: list[str]) -> None:
    if problems:
        raise again.refusal(f"{run.path} cannot be resumed, and is left as it is.", problems)


def _changed_engines(run: Run, job: Job) -> Iterator[str]:
    then, now = ([each.name for each in engines] for engines in (run.engines, job.engines))
    if then != now:
        yield f"Its engines were {', '.join(then)}, and are now {', '.join(now)}."
        return
    for name in again.not_frozen(job, run):
        yield f"The settings of the engine {name} have changed."
    recorded = run.facts.get(fingerprint.FACT, {})
    for engine in (each for each in job.engines if each.name in recorded):
        old, new = recorded[engine.name], fingerprint.of(engine)
        # Only what was there counts: a command may name a file that it writes itself.
        for file in (file for file in old if old[file] != new.get(file)):
            yield f"The engine {engine.name} has changed: {file}."
    programs = run.facts.get("programs", {})
    present = fingerprint.hashes(programs)
    yield from (f"The program {f} has changed." for f in programs if programs[f] != present.get(f))


def _changed_settings(run: Run, job: Job) -> Iterator[str]:
    then = reader.parse(run.facts["benchmark"], run.path)[0]
    for name in SETTINGS:
        if name not in _HARMLESS and then.get(name) != job.benchmark.get(name):
            yield f"The setting {name} has changed."


def _changed_steps(run: Run, job: Job) -> Iterator[str]:
    def plain(action: ActionRecord) -> ActionRecord:
        return action._replace(loaded_bytes=0)  # a file that was never read may be mended

    if changes := list(again.changed_steps(run, job)):
        yield from changes
        return
    for then, now in zip(run.actions, heading.actions(job), strict=False):
        if plain(then) != plain(now):
            yield f"Step {then.step} {then.what} {then.input}".strip() + " has changed."
            return


def _changed_means(run: Run) -> Iterator[str]:
    if run.facts["benchdesk"] != __version__:
        yield f"It was begun by benchdesk {run.facts['benchdesk']}, and this is {__version__}."
    then, now = run.facts["machine"], machine.describe()
    for name in () if run.facts.get("cluster") else _HARDWARE:
        if then[name] != now[name]:
            yield f"This is another machine: {name} {now[name]}, against {then[name]}."


def _changed_versions(run: Run, job: Job, stop: threading.Event) -> Iterator[str]:
    for record, engine in zip(run.engines, job.engines, strict=True):
        if record.version:
            session = Session(engine, stop, run.facts["memory_limit_bytes"])
            try:
                outcome = session.start()
            finally:
                session.close()
            if outcome.status != Status.OK:
                yield outcome.message
            elif session.version != record.version:
                yield f"The engine {engine.name} was {record.version}, and is {session.version}."
