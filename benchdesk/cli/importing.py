"""`benchdesk import`."""

from argparse import Namespace

from benchdesk.cli.tables import show_comparison
from benchdesk.results.comparison import compare
from benchdesk.results.imported.files import import_results


def main(arguments: Namespace) -> int:
    path = import_results(arguments.file, arguments.out, arguments.task)
    show_comparison(compare([path]))
    print(f"\nSaved as {path}")
    return 0
