"""What reasoners share in a `match` step.

Its request has the requests as `argument` and the resources as `detail`, in the documents of
`inputs.descriptions`. The step leaves the engine as it was: it reads the loaded files afresh, into
a knowledge base of its own. So where nothing else follows a load, that comes as `stage`, which is
not timed, or the reading would count twice.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from time import perf_counter

from benchdesk.answers import matches
from benchdesk.answers.answer import INCONSISTENT, Answer
from benchdesk.answers.matches import Pair, Question
from benchdesk.inputs.descriptions import REQUEST, RESOURCE

STAGED = Answer(note="Not timed: each match reads the file afresh, as its first phase.")


def pairs(carriers: Collection[str]) -> list[Pair]:
    requests, resources = (
        sorted(name for name in carriers if name.startswith(prefix))
        for prefix in (REQUEST, RESOURCE)
    )
    return [(request, resource) for request in requests for resource in resources]


def probes(asked: Iterable[Pair]) -> dict[Question, str]:
    """For an engine that takes only names: a new class for each question, to be put below it."""
    questions = matches.questions(asked)
    return {question: f"urn:benchdesk:probe:{n}" for n, question in enumerate(questions)}


class Laps:
    """Made as the first phase begins, and called as each ends."""

    def __init__(self) -> None:
        self._marks = [perf_counter()]

    def __call__(self) -> None:
        self._marks.append(perf_counter())

    def __iter__(self) -> Iterator[float]:
        return (end - start for start, end in pairwise(self._marks))


def answer(found: Mapping[Pair, str] | None, laps: Iterable[float] = (), doubt: str = "") -> Answer:
    """Nothing is `found` in an inconsistent ontology."""
    figures = dict(zip(matches.PHASES, laps, strict=False))
    if found is None:
        return replace(INCONSISTENT, figures=figures)
    named = (
        (request.removeprefix(REQUEST), resource.removeprefix(RESOURCE), degree)
        for (request, resource), degree in found.items()
    )
    return replace(matches.table(named), doubt=doubt, figures=figures)
