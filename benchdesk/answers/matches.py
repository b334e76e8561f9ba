"""Matchmaking: how well each resource fits each request.

A program may answer in a form of its own, with penalties or explanations. Such a text can only be
held against other texts.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT, Answer, digest

DEGREES = ("exact", "full", "potential", "partial")
COLUMNS = ("request", "resource", "degree")
# The figures of a match step, in the order in which they pass.
PHASES = ("resource_parsing_s", "request_parsing_s", "initialisation_s", "reasoning_s")

_OWN_FORM = "text-"
_IRI = r'(?:"?<([^<>\s]+)>"?|"?([A-Za-z][\w+.-]*:[^\s<>"]*[^\s<>",;])"?)'
_BETWEEN = r"(?:[ \t]*[,;][ \t]*|[ \t]+)"
_DEGREE = rf'"?({"|".join(DEGREES)})"?[,;]*'
_LINE = re.compile(f"{_IRI}{_BETWEEN}{_IRI}{_BETWEEN}{_DEGREE}", re.I)
_HEADER = re.compile(r"\W*request\W+resource\W+degree\W*", re.I)
_LONGEST_LINE = 4000

Pair = tuple[str, str]  # a request and a resource


class Question(NamedTuple):
    """Can anything be `one` and also `other` or, with `outside`, not `other`?"""

    one: str
    other: str
    outside: bool = False


Ask = Callable[[list[Question]], Iterable[bool]]


def _tests(request: str, resource: str) -> tuple[Question, Question, Question]:
    return (
        Question(resource, request),
        Question(resource, request, outside=True),
        Question(request, resource, outside=True),
    )


# For each of the tests, the reply that settles a pair, and the degree that it then has.
_SETTLING = ((False, "partial"), (True, "potential"), (True, "full"))


def questions(pairs: Iterable[Pair]) -> list[Question]:
    """All that `degrees` might ask, for an engine that can be asked only once."""
    return [question for pair in pairs for question in _tests(*pair)]


def degrees(pairs: Sequence[Pair], ask: Ask) -> dict[Pair, str]:
    """In three rounds of questions, each about the pairs that are still open."""
    found = dict.fromkeys(pairs, "exact")
    for number, (settling, degree) in enumerate(_SETTLING):
        replies = ask([_tests(*pair)[number] for pair in pairs]) if pairs else ()
        settled = {pair for pair, reply in zip(pairs, replies, strict=True) if reply == settling}
        found |= dict.fromkeys(settled, degree)
        pairs = [pair for pair in pairs if pair not in settled]
    return found


def table(matches: Iterable[tuple[str, str, str]]) -> Answer:
    lines = sorted({(rows.iri(one), rows.iri(other), degree) for one, other, degree in matches})
    body = {"kind": "table", "columns": list(COLUMNS), "rows": list(map(list, lines))}
    return Answer(digest(body), len(lines), body)


def stated(lines: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """The matches among some lines, each written as `REQUEST RESOURCE DEGREE`."""
    for line in lines:
        if len(line) < _LONGEST_LINE and (found := _LINE.fullmatch(line.strip())):
            yield found[1] or found[2], found[3] or found[4], found[5].lower()


def from_text(text: str) -> Answer:
    """A table if the text is one. A `ValueError` names the line that spoils a table."""
    numbered = [(n, line.rstrip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    lines = [line for _, line in numbered]
    if not lines:
        raise ValueError("it is empty")
    if [line.strip().lower() for line in lines] == [INCONSISTENT.value]:
        return INCONSISTENT
    found = list(stated(lines))
    if not found and not _HEADER.fullmatch(lines[0]):
        body = {"kind": "text", "text": "\n".join(lines)}
        return Answer(_OWN_FORM + digest(body), None, body)
    for number, line in numbered:
        aside = _HEADER.fullmatch(line) or re.match(r"\s*#|[\s,;]*$", line)
        if not aside and not any(stated([line])):
            raise ValueError(
                f"line {number} is not the IRIs of a request and a resource, followed by one of "
                f"{', '.join(DEGREES)}"
            )
    if not found:
        raise ValueError("it has a header, and no match")
    return table(found)


def is_own_form(value: str) -> bool:
    return value.startswith(_OWN_FORM)
