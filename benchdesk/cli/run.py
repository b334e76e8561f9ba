"""`benchdesk run`."""

import shlex
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from benchdesk.cli.main import BAD_INPUT, INTERRUPTED, SETTING_OPTIONS
from benchdesk.cli.tables import show_comparison, terminal
from benchdesk.errors import BenchdeskError
from benchdesk.plan import writer
from benchdesk.plan.checks import value_problems
from benchdesk.plan.settings import SETTINGS
from benchdesk.results.history import new_run_path
from benchdesk.results.records import CUT_SHORT
from benchdesk.results.run import Run, open_run, read_facts
from benchdesk.results.runfile import SUFFIX
from benchdesk.run import again, heading, runner, trust
from benchdesk.run.job import Job, open_job
from benchdesk.run.recorder import Progress


def main(arguments: Namespace) -> int:
    given = {name: getattr(arguments, name.replace("-", "_")) for name in SETTING_OPTIONS}
    threshold = arguments.threshold if arguments.fail_on_regression else None
    if arguments.resume and arguments.file.suffix == SUFFIX:
        if arguments.out or arguments.engine or any(given.values()):
            raise BenchdeskError("A run is resumed as it was, and into its own file.")
        return _resume(None, arguments.file, threshold, arguments.cluster)
    job = _job(arguments.file, arguments.engine)
    if is_run := given["baseline"].endswith(SUFFIX):
        given["baseline"] = str(Path(given["baseline"]).absolute())
    job = _with(job, {name: value for name, value in given.items() if value})
    if is_run and not arguments.engine and not job.errors:
        job = _without_frozen(job, open_run(Path(given["baseline"])))
    for problem in job.problems:
        print(problem.describe(arguments.file), file=sys.stderr)
    if job.errors:
        return BAD_INPUT
    if (
        arguments.fail_on_regression
        and not job.engines[1:]
        and not heading.baseline(job).endswith(SUFFIX)
    ):
        raise BenchdeskError("--fail-on-regression needs a baseline: a second engine, or a run.")
    if arguments.resume:
        return _resume(job, arguments.out, threshold, arguments.cluster)
    with suppress(BenchdeskError):  # whatever else is there is refused as the run begins
        if arguments.out and read_facts(arguments.out)["state"] in CUT_SHORT:
            print(f"{arguments.out} is unfinished. To finish it, add --resume.", file=sys.stderr)
    return run_job(job, arguments.out, threshold, arguments.cluster)


def _resume(job: Job | None, out: Path | None, threshold: float | None, cluster: str) -> int:
    from benchdesk.run import resuming

    if job and out and resuming.clear_if_blank(out):
        return run_job(job, out, threshold, cluster)
    path = out or resuming.latest(job)  # type: ignore[arg-type]
    if read_facts(path)["state"] == "finished":
        print(f"{path} is complete, so there is nothing to resume.", file=sys.stderr)
        return _conclude(path, threshold)
    job = job or _announced(resuming.job_of(open_run(path)))
    return _conclude(execute(job, path, cluster, resume=True), threshold, cluster)


def _job(file: Path, engines: list[str]) -> Job:
    if file.suffix != SUFFIX:
        return open_job(file, engines)
    return _announced(again.job_from(open_run(file), engines))


def _announced(job: Job) -> Job:
    for risk in trust.risks(job):  # a run file cannot be read beforehand as a benchmark can
        print(risk, file=sys.stderr)
    return job


def _with(job: Job, settings: dict[str, str]) -> Job:
    """They go into the text, so that the run can be made again."""
    if job.errors or not settings:
        return job
    for name, _, fix in value_problems(settings, SETTINGS):
        raise BenchdeskError(f"--{name}: {fix}")
    edited = replace(job.benchmark, settings={**job.benchmark.settings, **settings})
    return replace(job, benchmark=writer.apply(edited))


def _without_frozen(job: Job, baseline: Run) -> Job:
    """If no engine's settings have changed, their builds must have, and all of them run."""
    changed = again.not_frozen(job, baseline)
    if not 0 < len(changed) < len(job.engines):
        return job
    frozen = ", ".join(each.name for each in job.engines if each.name not in changed)
    print(f"Taken from the baseline, and not run: {frozen}", file=sys.stderr)
    return replace(job, engines=[each for each in job.engines if each.name in changed])


def execute(job: Job, out: Path | None, cluster: str = "", *, resume: bool = False) -> Path:
    """Run with a progress bar, into `out` or else into the history."""
    path = out or new_run_path(job.benchmark.name)
    with stopping() as stop, _progress(job) as report:
        runner.run(job, path, stop, report, cluster=cluster, resume=resume)
    if not path.exists():  # it was stopped while it waited
        raise KeyboardInterrupt
    return path


def run_job(job: Job, out: Path | None, threshold: float | None = None, cluster: str = "") -> int:
    """With a `threshold`, a regression is a failure."""
    return _conclude(execute(job, out, cluster), threshold, cluster)


def _conclude(path: Path, threshold: float | None, cluster: str = "") -> int:
    from benchdesk.cli.compare import judge
    from benchdesk.results.comparison import compare

    comparison = compare([path])
    show_comparison(comparison)
    print(f"\nSaved as {path}\nTo see its plots: benchdesk {shlex.quote(str(path))}")
    if comparison.study.run.facts["state"] != "finished":
        where = f" --cluster {shlex.quote(cluster)}" * bool(cluster)
        print(f"To finish it: benchdesk run {shlex.quote(str(path))} --resume{where}")
        return INTERRUPTED
    return 0 if threshold is None else judge(comparison, threshold)


@contextmanager
def stopping() -> Iterator[threading.Event]:
    """An event that Ctrl+C or a request to terminate sets."""
    stop = threading.Event()
    before = {
        number: signal.signal(number, lambda *_: stop.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _progress(job: Job) -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        print(f"{job.benchmark.name}: {job.size_text}", file=sys.stderr)
        said = set()

        def tell_of_waiting(progress: Progress) -> None:
            if progress.text.startswith("Waiting") and progress.text not in said:
                said.add(progress.text)
                print(progress.text, file=sys.stderr)

        yield tell_of_waiting
        return
    from rich import progress as bars
    from rich.table import Column

    columns = (
        bars.BarColumn(24),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True)),
    )
    console = terminal(stderr=True)
    with bars.Progress(*columns, console=console, refresh_per_second=4, transient=True) as bar:
        task = bar.add_task("Starting", total=job.measurements)
        yield lambda progress: bar.update(
            task, completed=progress.done, total=progress.total, description=progress.text
        )
