"""Who is right: by a known answer if there is one, and otherwise by a vote."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from benchdesk.answers.answer import OPEN


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    DISPUTED = "disputed"
    INCOMPLETE = "incomplete"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Ballot:
    """One answer that an engine gave, in one repetition or in many."""

    family: str  # engines that share their code share their faults, so they count once
    answer: str
    doubted: bool = False  # the engine says that it may have missed something
    outside: bool = False  # the input is outside the engine's profile


def _common(answer: str) -> str:
    return answer.partition(OPEN)[0]


def against(ballot: Ballot, right: str) -> Verdict:
    if ballot.answer == right:
        return Verdict.CORRECT
    if _common(ballot.answer) == _common(right):
        return Verdict.UNCHECKED  # it differs where SPARQL allows that
    return Verdict.INCOMPLETE if ballot.doubted or ballot.outside else Verdict.WRONG


def vote(ballots: set[Ballot]) -> dict[Ballot, Verdict]:
    """Among engines that are to give the same answer."""
    sure: dict[str, set[str]] = {}
    backers: dict[str, set[str]] = {}
    for ballot in ballots:
        if not ballot.outside:
            backers.setdefault(ballot.answer, set()).add(ballot.family)
            if not ballot.doubted:
                sure.setdefault(ballot.family, set()).add(_common(ballot.answer))
    winner = _majority(sure)

    def verdict(ballot: Ballot) -> Verdict:
        if _common(ballot.answer) == winner and not ballot.outside:
            return Verdict.CORRECT if len(backers[ballot.answer]) > 1 else Verdict.UNCHECKED
        if ballot.doubted or ballot.outside:
            return Verdict.INCOMPLETE
        return Verdict.WRONG if winner else Verdict.DISPUTED

    return {ballot: verdict(ballot) for ballot in ballots}


def _majority(answers: Mapping[str, set[str]]) -> str | None:
    """The answer of over half the families. A family at odds with itself backs none."""
    votes = [next(iter(given)) for given in answers.values() if len(given) == 1]
    return next((each for each in votes if 2 * votes.count(each) > len(answers)), None)
