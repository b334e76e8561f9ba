"""The verdict on every answer of a run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from benchdesk.answers.answer import Body
from benchdesk.answers.verdicts import Ballot, Verdict, judge
from benchdesk.results.records import ActionRecord, EngineRecord

Key = tuple[int, int, str, bool]  # action, engine, answer, and whether the engine doubted it


def verdicts(
    given: Mapping[Key, int | None],
    engines: Sequence[EngineRecord],
    actions: Sequence[ActionRecord],
    facts: Mapping[str, Any],
    body: Callable[[str], Body | None],
) -> dict[Key, Verdict]:
    """`given` has each distinct answer with its count; `body` fetches what a digest stands for."""
    by_action: dict[int, dict[Key, Ballot]] = {}
    for key, count in given.items():
        action, engine, answer, doubted = key
        voter = engines[engine]
        ballot = Ballot(voter.family, bool(voter.infers), answer, count, bool(doubted))
        by_action.setdefault(action, {})[key] = ballot
    found: dict[Key, Verdict] = {}
    for action, ballots in by_action.items():
        judged = judge(set(ballots.values()), one_answer=actions[action].one_answer)
        found |= {key: judged[ballot] for key, ballot in ballots.items()}
    return found
