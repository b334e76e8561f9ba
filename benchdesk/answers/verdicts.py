"""Whether engines agree on one question, and who is outvoted."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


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
    infers: bool  # a plain store is not judged against a reasoner
    answer: str
    count: int | None = None
    doubted: bool = False  # the engine says that it may have missed something


def judge(ballots: set[Ballot], *, one_answer: bool = True) -> dict[Ballot, Verdict]:
    """A verdict for each ballot. Without `one_answer`, right answers may differ."""
    verdicts: dict[Ballot, Verdict] = {}
    for infers in (True, False):
        peers = {ballot for ballot in ballots if ballot.infers == infers}
        verdicts |= _vote(peers) if one_answer else _open_vote(peers)
    return verdicts


def _vote(ballots: set[Ballot]) -> dict[Ballot, Verdict]:
    sure: dict[str, set[str]] = {}
    for ballot in ballots:
        if not ballot.doubted:
            sure.setdefault(ballot.family, set()).add(ballot.answer)
    winner = _majority(sure)
    backers = {ballot.family for ballot in ballots if ballot.answer == winner}

    def verdict(ballot: Ballot) -> Verdict:
        if ballot.answer == winner:
            return Verdict.CORRECT if len(backers) > 1 else Verdict.UNCHECKED
        if ballot.doubted:
            return Verdict.INCOMPLETE
        return Verdict.WRONG if winner else Verdict.DISPUTED

    return {ballot: verdict(ballot) for ballot in ballots}


def _majority(answers: Mapping[str, set[str]]) -> str | None:
    """The answer of over half the families. A family at odds with itself backs none."""
    votes = [next(iter(given)) for given in answers.values() if len(given) == 1]
    return next((vote for vote in votes if 2 * votes.count(vote) > len(answers)), None)


def _open_vote(ballots: set[Ballot]) -> dict[Ballot, Verdict]:
    if len({ballot.answer for ballot in ballots}) == 1:
        return _vote(ballots)
    same_size = len({ballot.count for ballot in ballots}) == 1
    return dict.fromkeys(ballots, Verdict.UNCHECKED if same_size else Verdict.DISPUTED)
