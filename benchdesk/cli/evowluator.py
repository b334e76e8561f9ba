"""`benchdesk evowluator`."""

from argparse import Namespace

from benchdesk.cli import patterns
from benchdesk.run import evowluator


def main(arguments: Namespace) -> int:
    values = patterns.answers(arguments, evowluator.FIELDS)
    return patterns.run_written(evowluator.make_benchmark(values), arguments)
