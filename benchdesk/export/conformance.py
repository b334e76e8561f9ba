"""The outcomes of the conformance tests as CSV."""

from collections.abc import Sequence

from benchdesk.export.csv import table
from benchdesk.run.conformance import Outcome, pass_table


def passes(found: Sequence[Outcome]) -> str:
    headers, rows = pass_table(found, " of ")  # a spreadsheet takes 6/6 for a date
    return table([headers, *rows])


def each_test(found: Sequence[Outcome]) -> str:
    return table([Outcome._fields, *found])
