"""`benchdesk conformance`."""

from argparse import Namespace

from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import execute
from benchdesk.cli.tables import show_table
from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import conformance
from benchdesk.run.job import open_job
from benchdesk.units import format_seconds


def main(arguments: Namespace) -> int:
    values = {
        name: getattr(arguments, name) for name in ("status", "profile", "semantics", "timeout")
    }
    for field in conformance.FILTERS:
        try:
            field.read(values)
        except ValueError as error:
            raise BenchdeskError(f"--{field.name}: {error}") from error
    job = open_job(conformance.make_benchmark(arguments.file, arguments.engine, values))
    if job.errors:
        raise BenchdeskError("\n".join(dict.fromkeys(f"{e.message} {e.fix}" for e in job.errors)))
    run = open_run(execute(job, arguments.out))
    found = conformance.outcomes(run)
    rows = [
        (
            *(each.test, each.kind, each.engine, each.expected, each.result),
            "passed" if each.passed else "FAILED",
            *map(format_seconds, (each.load_s, each.reasoning_s)),
            "" if each.passed else each.message[:160],
        )
        for each in found
        if arguments.all or not each.passed
    ]
    if rows:
        headers = (*conformance.HEADERS[:5], "", *conformance.HEADERS[5:])
        show_table(headers, rows, numbers=headers[6:8])
        print()
    show_table(*conformance.pass_table(found))
    print(f"\nSaved as {run.path}")
    return 0 if run.facts["state"] == "finished" else INTERRUPTED
