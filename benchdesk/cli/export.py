"""`benchdesk export`."""

from argparse import Namespace

from benchdesk.errors import BenchdeskError
from benchdesk.export.formats import FORMATS, export
from benchdesk.results.run import open_run


def main(arguments: Namespace) -> int:
    targets = {name: target for name in FORMATS if (target := getattr(arguments, name))}
    if not targets:
        raise BenchdeskError(f"Say what to write: {', '.join(f'--{n} PATH' for n in FORMATS)}.")
    run = open_run(arguments.run)
    for name, target in targets.items():
        export(run, name, target)
        print(f"Wrote {target}")
    return 0
