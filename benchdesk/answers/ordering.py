"""A query's rows, judged with its ORDER BY, LIMIT and the like.

Where SPARQL allows several right answers, the answer's value has two parts: a digest of what all
right answers have in common, then `~` and a digest of this one.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import OPEN, Answer, digest
from benchdesk.answers.rows import Row
from benchdesk.plan.sparql import Shape, shape

Keys = Sequence[tuple[int, bool]]
_NUMBERS = ("integer", "decimal", "double", "float")


def as_asked(answer: Answer, query: str) -> Answer:
    asked, given = shape(query), answer.in_order
    if given is None or answer.body is None:
        return left_open(answer) if asked.free_rows and answer.value else answer
    columns = answer.body["columns"]
    keys = [(columns.index(name), down) for name, down in asked.order if name in columns]
    steps = [_compare_rows(one, other, keys) for one, other in pairwise(given)] if keys else []
    if asked.order or asked.hidden_order:
        answer = replace(answer, body=answer.body | {"rows": given})
    if 1 in steps:
        note = f"Row {steps.index(1) + 2} is out of order."
        assert answer.body is not None
        body = answer.body | {"misordered": note}
        return Answer(digest(["misordered", given]), answer.count, body, note=note)
    if asked.reduced:
        answer = replace(answer, value=rows.table(columns, set(map(tuple, given))).value)
    whole = replace(answer, value=digest(given)) if asked.hidden_order else answer
    if asked.free_rows:
        return left_open(whole)
    cut = asked.offset or len(given) == asked.limit
    if asked.free_values or (cut and (asked.reduced or not keys or None in steps)):
        return left_open(whole, None if asked.reduced else len(given))
    if cut and len(keys) < len(columns):
        return left_open(whole, _certain(given, keys, asked))
    return left_open(whole, answer.value) if asked.hidden_order else answer


def left_open(answer: Answer, common: object = None) -> Answer:
    """As one of several right answers, which all have `common`."""
    return replace(answer, value=f"{digest(common)[:16]}{OPEN}{answer.value}")


def _certain(given: Sequence[Row], keys: Keys, asked: Shape) -> object:
    """All keys, and the rows that do not tie with one at which the result was cut."""
    of_rows = [[row[place] for place, _ in keys] for row in given]
    edges = of_rows[: asked.offset] + (of_rows[-1:] if len(given) == asked.limit else [])
    inner = [row for row, key in zip(given, of_rows, strict=True) if key not in edges]
    # A blank node's name depends on the rows that were left out here.
    return of_rows, sorted(["_:" if term[:2] == "_:" else term for term in row] for row in inner)


def _compare_rows(one: Row, other: Row, keys: Keys) -> int | None:
    for place, descending in keys:
        order = _compare(one[place], other[place])
        if order != 0:
            return order and (-order if descending else order)
    return 0


def _compare(one: str, other: str) -> int | None:
    """As SPARQL orders terms, or None where it leaves that to the engine."""
    (rank, kind, value), (other_rank, other_kind, other_value) = _sortable(one), _sortable(other)
    if rank != other_rank:
        return -1 if rank < other_rank else 1
    if one == other:
        # Numbers are rounded here, so the engine may have seen a difference.
        return None if one.endswith(("xsd:double", "xsd:float")) or rank == 1 else 0
    if kind and kind == other_kind and value != other_value:
        with contextlib.suppress(TypeError, ArithmeticError):  # one has no time zone, or is NaN
            return -1 if value < other_value else 1
    return None


def _sortable(term: str) -> tuple[int, str, Any]:
    if not term.startswith('"'):
        return (
            (0, "", "") if not term else (1, "", "") if term[0] == "_" else (2, "iri", term[1:-1])
        )
    text, _, suffix = term[1:].rpartition('"')
    name = suffix.removeprefix("^^xsd:")
    with contextlib.suppress(ValueError, ArithmeticError):
        if name in _NUMBERS:
            return 3, "number", Decimal(text)
        if name == "dateTime":
            return 3, name, datetime.fromisoformat(text)
    return 3, {"": "string", "boolean": name}.get(name, ""), text
