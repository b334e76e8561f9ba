"""What a benchmark would do beyond reading files, and whether the user has agreed to it."""

import contextlib
import hashlib
import shlex
from collections.abc import Iterable, Iterator

from benchdesk.paths import home
from benchdesk.plan.sparql import reaches_out
from benchdesk.run.job import Job

_ADDRESSES = ("url", "host", "port")  # and the names that end in one of them


def risks(job: Job) -> list[str]:
    """Each program that it starts, each server that it reaches and each that it may clear."""
    return list(dict.fromkeys([*_engine_risks(job), *_step_risks(job)]))


def _engine_risks(job: Job) -> Iterator[str]:
    written = {ref.name: ref.values for ref in job.benchmark.engines}
    for engine in job.engines:
        fields = engine.kind.fields
        for name, value in written.get(engine.name, {}).items():
            text = value if isinstance(value, str) else shlex.join(value)
            if name in fields and fields[name].runs_code:
                yield f"Start the engine {engine.name} with {name}: {text}"
            elif name.endswith(_ADDRESSES):
                yield f"Send data to the engine {engine.name} at {name}: {text}"
        if "may-clear" in fields and engine.get("may-clear"):
            place = ":".join(str(engine.values[key]) for key in _ADDRESSES if key in engine.values)
            yield f"Delete all data on the server of {engine.name} at {place}"


def _step_risks(job: Job) -> Iterator[str]:
    for task, argument in dict.fromkeys((a.task, a.argument) for s in job.sequences for a in s):
        if task == "program":
            yield f"Run the program: {argument}"
        elif task == "command":
            yield f"Send the command: {argument}"
        elif task in ("query", "update") and reaches_out(argument):
            yield f"Reach outside with the {task}: {argument}"


def _marks(job: Job, lines: Iterable[str]) -> Iterator[str]:
    # `./run` is another program in another folder.
    for line in lines:
        yield hashlib.sha256(f"{job.benchmark.folder}\n{line}".encode()).hexdigest()


def is_trusted(job: Job) -> bool:
    agreed: set[str] = set()
    with contextlib.suppress(OSError, ValueError):
        agreed = set(home("trusted.txt").read_text().split())
    return agreed.issuperset(_marks(job, risks(job)))


def trust(job: Job) -> None:
    if not is_trusted(job):
        with contextlib.suppress(OSError):  # the user is merely asked again
            home().mkdir(parents=True, exist_ok=True)
            with home("trusted.txt").open("a") as stream:
                stream.writelines(f"{mark}\n" for mark in _marks(job, risks(job)))
