"""What the commands that write a benchmark have in common."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from benchdesk.cli.main import BAD_INPUT
from benchdesk.cli.run import run_job
from benchdesk.plan.fields import Value
from benchdesk.run.job import open_job


def answers(arguments: Namespace, names: Iterable[str]) -> dict[str, Value]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name in names
        if (value := getattr(arguments, name))
    }


def run_written(file: Path, arguments: Namespace) -> int:
    job = open_job(file)
    print(f"Wrote {file}", file=sys.stderr)
    for problem in job.problems:
        print(problem.describe(file), file=sys.stderr)
    if job.errors:
        return BAD_INPUT
    if arguments.write_only:
        print(f"To run it: benchdesk run {shlex.quote(str(file))}")
        return 0
    return run_job(job, arguments.out)
