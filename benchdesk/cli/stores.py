"""`benchdesk stores`."""

import shlex
import sys
from argparse import Namespace

from rich.text import Text

from benchdesk.cli.main import BAD_INPUT, INTERRUPTED
from benchdesk.cli.run import run_job, stopping
from benchdesk.cli.tables import terminal
from benchdesk.errors import BenchdeskError
from benchdesk.plan.fields import Value
from benchdesk.process.child import StoppedError
from benchdesk.run import stores
from benchdesk.run.job import open_job


def main(arguments: Namespace) -> int:
    values: dict[str, Value] = {
        name: tuple(value) if isinstance(value, list) else value
        for name in stores.FIELDS
        if (value := getattr(arguments, name))
    }
    if idle := values.keys() - {field.name for field in stores.fields_of(values)}:
        raise BenchdeskError(f"--{min(idle)} has no use with the suite {arguments.suite}.")
    try:
        with stopping() as stop, terminal(stderr=True).status("") as status:
            file = stores.make_benchmark(values, lambda line: status.update(Text(line)), stop)
    except StoppedError:
        return INTERRUPTED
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
