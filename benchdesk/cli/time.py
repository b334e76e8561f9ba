"""`benchdesk time`: a benchmark of one step, made on the spot."""

from argparse import Namespace
from pathlib import Path

from benchdesk.cli.run import run_job
from benchdesk.errors import BenchdeskError
from benchdesk.plan import reader, writer
from benchdesk.plan.fields import canonical_name
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, EngineRef, Step
from benchdesk.run.job import make_job


def main(arguments: Namespace) -> int:
    words = arguments.words
    on_engine = bool(arguments.engine or arguments.load)
    step = _step(words) if on_engine else Step("program", {"program": tuple(words)})
    loads = [Step("load", {"load": file}) for file in arguments.load]
    settings = {
        "name": " ".join(" ".join(words).split())[:60],
        "mode": "cold" if arguments.cold else "warm",
        "warmup": arguments.warmup or str(int(on_engine)),
        "repetitions": arguments.runs,
        "timeout": arguments.timeout,
    }
    if arguments.pin:
        settings["pin"] = arguments.pin
    steps = loads if step == Step("load") else [*loads, step]
    text = writer.render(Benchmark(settings, tuple(map(EngineRef, arguments.engine)), tuple(steps)))
    job = make_job(*reader.parse(text, Path.cwd() / "time.ben"))
    if job.errors:
        advice = {"Add a load step before this one.": "Add --load FILE."}
        advice["Choose one, such as hermit."] = "Add --engine hermit, for one."
        raise BenchdeskError(
            "\n".join(f"{e.message} {advice.get(e.fix, e.fix)}" for e in job.errors)
        )
    return run_job(job, arguments.out)


def _step(words: list[str]) -> Step:
    name = canonical_name(words[0])
    if name not in KINDS and Path(words[0]).is_file():
        raise BenchdeskError(
            f"{words[0]} is a file, not a step. Give --load for each file, or quote the pattern."
        )
    if len(words) > 2:
        raise BenchdeskError(f"{words[0]} takes one argument at most. Put it in quotes.")
    if name in KINDS and not KINDS[name].timed:
        raise BenchdeskError(f"{name} is not a step that is timed.")
    return Step(name, {name: words[1]} if words[1:] else {})
