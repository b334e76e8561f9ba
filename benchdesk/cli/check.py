"""`benchdesk check`."""

from argparse import Namespace

from benchdesk.cli.main import BAD_INPUT
from benchdesk.run import rehearsal
from benchdesk.run.job import open_job
from benchdesk.units import counted


def main(arguments: Namespace) -> int:
    job = open_job(arguments.file, arguments.engine)
    job.problems.extend([] if job.errors else rehearsal.problems(job))
    for problem in sorted(job.problems, key=lambda problem: problem.line):
        print(problem.describe(arguments.file))
    errors, warnings = len(job.errors), len(job.problems) - len(job.errors)
    found = [counted(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n]
    print(f"{' and '.join(found) or 'No problems'}.", "" if errors else f"{job.size_text}.")
    return BAD_INPUT if errors else 0
