"""`benchdesk run`."""

import shlex
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchdesk.cli.main import BAD_INPUT, INTERRUPTED
from benchdesk.cli.tables import show_summary, terminal
from benchdesk.results.history import new_run_path
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import Job, open_job


def main(arguments: Namespace) -> int:
    job = open_job(arguments.file, arguments.engine)
    for problem in job.problems:
        print(problem.describe(arguments.file), file=sys.stderr)
    return BAD_INPUT if job.errors else run_job(job, arguments.out)


def run_job(job: Job, out: Path | None) -> int:
    path = out or new_run_path(job.benchmark.name)
    with stopping() as stop, _progress(job) as report:
        state = runner.run(job, path, stop, report)
    show_summary(open_run(path))
    print(f"\nSaved as {path}\nTo see its plots: benchdesk {shlex.quote(str(path))}")
    return 0 if state == "finished" else INTERRUPTED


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
def _progress(job: Job) -> Iterator[Callable[[runner.Progress], None]]:
    if not sys.stderr.isatty():
        print(f"{job.benchmark.name}: {job.size_text}", file=sys.stderr)
        yield lambda progress: None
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
        yield lambda progress: bar.update(task, completed=progress.done, description=progress.text)
