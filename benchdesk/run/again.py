"""A job made from a run file, and a job that leaves out the engines of a frozen baseline."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchdesk.engines import catalogue
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.paths import sha256
from benchdesk.plan import reader, writer
from benchdesk.plan.model import Benchmark, EngineRef
from benchdesk.results.records import NAMING_FILES, EngineRecord
from benchdesk.results.run import Run
from benchdesk.run.job import Job, make_job

_MOST_NAMED = 10


def job_from(run: Run, chosen: Sequence[str] = (), changes: Mapping[str, str] | None = None) -> Job:
    """The same steps on the same inputs, by the same engines or by the `chosen` as they are now."""
    if run.origin != "benchdesk":
        raise BenchdeskError(f"{run.path} was imported from {run.origin}, and has no benchmark.")
    old = Path(run.facts["folder"])
    folder = old if old.is_dir() else run.path.absolute().parent  # it may have come with its data
    benchmark, unread = reader.parse(run.facts["benchmark"], folder / f"{run.path.stem}.ben")
    recorded = {each.name: each for each in run.engines if each.kind != "none"}
    refs = [_ref(benchmark, name, recorded.get(name), bool(chosen)) for name in chosen or recorded]
    names, baseline = [ref.name for ref in refs], str(run.facts.get("baseline", ""))
    settings = {**benchmark.settings, "name": run.name, "baseline": baseline}
    if settings.get("reference") not in names:
        settings["reference"] = ""
    if baseline not in names and not Path(baseline).is_file():
        settings["baseline"] = ""
    settings = {name: value for name, value in {**settings, **(changes or {})}.items() if value}
    edited = writer.apply(replace(benchmark, engines=tuple(refs), settings=settings))
    job = make_job(edited, unread)
    problems = [f"{each.message} {each.fix}" for each in job.errors]
    if (
        problems := list(changed_files(run, old, folder))
        or problems
        or list(changed_steps(run, job))
    ):
        raise refusal(f"{run.path} cannot be run again as it was.", problems)
    return job


def refusal(opening: str, problems: list[str]) -> BenchdeskError:
    more = [f"… and {len(problems) - _MOST_NAMED:,} more."] * (len(problems) > _MOST_NAMED)
    return BenchdeskError("\n".join([opening, *problems[:_MOST_NAMED], *more]))


def _ref(benchmark: Benchmark, name: str, record: EngineRecord | None, current: bool) -> EngineRef:
    ref = next((each for each in benchmark.engines if each.name == name), EngineRef(name))
    try:
        engine = catalogue.resolve(ref, catalogue.known(), benchmark.folder)
        if record is None or current or _same(engine, record):
            return ref
    except catalogue.EngineError:
        if record is None:
            raise
    options = json.loads(record.options).items()
    values = {key: tuple(value) if isinstance(value, list) else value for key, value in options}
    return EngineRef(name, {"kind": record.kind, **values})


def _same(engine: Engine, record: EngineRecord) -> bool:
    ours = (engine.name, engine.kind.name, json.loads(json.dumps(engine.values)))
    return ours == (record.name, record.kind, json.loads(record.options))


def changed_files(run: Run, old: Path, new: Path) -> Iterator[str]:
    for each in run.inputs:
        path = Path(each.path)
        if new != old and not path.exists():
            path = new / os.path.relpath(path, old)
        try:
            if sha256(path) != each.sha256:
                yield f"{path} has changed."
        except OSError as error:
            yield f"{each.path} cannot be read: {error.strerror}."


def changed_steps(run: Run, job: Job) -> Iterator[str]:
    then, now = (
        {
            (a.step, a.task, a.query, a.input): "" if a.task in NAMING_FILES else a.command
            for a in actions
        }
        for actions in (run.actions, [a for sequence in job.sequences for a in sequence])
    )
    for key in then | now:
        if then.get(key) != now.get(key):
            change = "is new" if key not in then else "is gone" if key not in now else "has changed"
            yield f"Step {' '.join(filter(None, key))} {change}."


def not_frozen(job: Job, baseline: Run) -> list[str]:
    """The engines of a job that the baseline does not hold with the same settings."""
    return [e.name for e in job.engines if not any(_same(e, each) for each in baseline.engines)]
