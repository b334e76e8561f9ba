"""What a run file says of its job before anything is measured."""

import json
import math
import shlex
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import psutil

from benchdesk import __version__
from benchdesk.engines import fingerprint
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.plan.files import locate
from benchdesk.process import machine
from benchdesk.results.records import ActionRecord, EngineRecord
from benchdesk.results.run import read_facts
from benchdesk.results.runfile import SUFFIX
from benchdesk.results.writer import RunWriter
from benchdesk.run.job import Job


def begin(job: Job, path: Path, memory: int, cluster: str) -> RunWriter:
    facts = _facts(job, memory) | ({"cluster": cluster} if cluster else {})
    return RunWriter(path, facts, _engines(job), actions(job))


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def ownership() -> dict[str, object]:
    """The facts of a run that this process is writing."""
    owner = psutil.Process()
    began = owner.create_time()
    return {"state": "running", "owner": [owner.pid, began, began - psutil.boot_time()]}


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
    benchmark = job.benchmark
    return {
        "name": benchmark.name,
        "benchdesk": __version__,
        "benchmark": benchmark.text,
        "folder": str(benchmark.folder),
        "started": now(),
        **ownership(),
        "programs": _programs(job),
        "planned": job.measurements,
        "machine": machine.describe(),
        "reference": benchmark.get("reference"),
        "baseline": baseline(job),
        "outside": [each.name for each in job.engines if is_outside(each)],
        "repeat-until": benchmark.get("repeat-until"),
        "memory_limit_bytes": memory,
        **{name: benchmark.get(name) for name in ("competition", "total-timeout", "energy")},
        **{name: benchmark.get(name) for name in ("mode", "warmup", "repetitions", "on-timeout")},
    }


def is_outside(engine: Engine) -> bool:
    """A server that someone else started, so that a launch is only a new connection to it."""
    addressed = any(engine.values.get(name) for name in ("url", "host", "port"))
    return addressed and not engine.abilities.serves


def _programs(job: Job) -> dict[str, str]:
    commands = {a.argument for sequence in job.sequences for a in sequence if a.task == "program"}
    words = {shlex.split(command)[0] for command in commands}
    return fingerprint.hashes(fingerprint.program(word, job.benchmark.folder) for word in words)


def _engines(job: Job) -> Iterator[EngineRecord]:
    for number, engine in enumerate(job.engines):
        infers, options = engine.abilities.infers, json.dumps(engine.values)
        yield EngineRecord(number, engine.name, engine.kind.name, engine.family, infers, options)


def actions(job: Job) -> Iterator[ActionRecord]:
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
