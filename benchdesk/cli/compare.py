"""`benchdesk compare`."""

from argparse import Namespace

from benchdesk.cli.main import REGRESSION
from benchdesk.cli.tables import show_comparison, terminal
from benchdesk.results import gate
from benchdesk.results.comparison import Comparison, compare
from benchdesk.units import counted

_MOST_LISTED = 50


def main(arguments: Namespace) -> int:
    comparison = compare(arguments.runs, arguments.baseline)
    show_comparison(comparison)
    return judge(comparison, arguments.threshold) if arguments.fail_on_regression else 0


def judge(comparison: Comparison, threshold: float) -> int:
    found, console = gate.regressions(comparison, threshold), terminal()
    if found:
        console.print(f"\n{counted(len(found), 'regression')}:", style="bold red")
        for line in found[:_MOST_LISTED] + ["…"] * (len(found) > _MOST_LISTED):
            console.print(f"· {line}")
        return REGRESSION
    passed = "No regression: no new failure, no changed answer"
    if all(pair.testable for pair in comparison.pairs.values()):
        console.print(f"\n{passed}, and no significant slowdown past {threshold * 100:g}%.")
    else:
        console.print(f"\n{passed}. Not all times were judged: that takes two launches a side.")
    return 0
