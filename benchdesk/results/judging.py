"""The verdict on every answer of a run.

The first of these that exists decides: the user's ruling, an expected answer, the reference engine,
a vote. Stores and reasoners are judged apart, since inference changes what is right. A store
with its inference on counts among the reasoners, but its rules are weaker, so it outvotes nobody.
Matches in a program's own form are judged apart too: they say nothing about those in ours.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from benchdesk.answers import matches, rows
from benchdesk.answers.answer import Answer, Body
from benchdesk.answers.verdicts import Ballot, Verdict, against, vote
from benchdesk.engines.factories import EL_FAMILIES
from benchdesk.errors import BenchdeskError
from benchdesk.results.records import ActionRecord, EngineRecord
from benchdesk.results.runfile import packed

Key = tuple[int, int, str, bool]  # action, engine, answer, and whether the engine doubted it


class Known(NamedTuple):
    """A right answer, as it stands among a run's facts."""

    origin: str  # in words
    answer: str = ""  # if only its size is known, none
    size: int | None = None
    as_text: bool = False  # it came from CSV, which has no datatypes


def fact_name(what: str, action: int, infers: bool) -> str:
    """`what` is ruling, expected, hashed or imports."""
    return f"{what}/{action}/{'reasoners' if infers else 'stores'}"


def known(facts: Mapping[str, Any], action: int, infers: bool) -> Known | None:
    stored = (facts.get(fact_name(what, action, infers)) for what in ("ruling", "expected"))
    return next((Known(*each) for each in stored if each), None)


def note(path: Path, facts: Mapping[str, object], answers: Iterable[Answer] = ()) -> None:
    """Add facts, such as rulings, and answers to a run, which may have ended long ago."""
    named = [(name, json.dumps(value)) for name, value in facts.items()]
    bodies = [(each.value, packed(each.body)) for each in answers if each.body]
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            with database:
                database.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", named)
                database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", bodies)
    except sqlite3.Error as error:
        raise BenchdeskError(f"{path} cannot be written: {error}.") from error


def verdicts(
    given: Mapping[Key, int | None],
    engines: Sequence[EngineRecord],
    actions: Sequence[ActionRecord],
    facts: Mapping[str, Any],
    body: Callable[[str], Body | None],
) -> dict[Key, Verdict]:
    """`given` has each distinct answer with its count; `body` fetches what a digest stands for."""
    questions: dict[tuple[int, bool, bool], dict[Key, Ballot]] = {}
    for key in given:
        action, engine, answer, doubted = key
        family = engines[engine].family
        if (actions[action].task, answer) == ("entails", "inconsistent"):
            answer = "true"  # anything follows from a contradiction
        # A competition keeps an EL reasoner within its profile, so others can confirm its answer.
        outside = bool(doubted) and family in EL_FAMILIES and not facts.get("competition")
        ballot = Ballot(family, answer, bool(doubted), outside)
        question = (action, bool(engines[engine].infers), matches.is_own_form(answer))
        questions.setdefault(question, {})[key] = ballot
    reference = next((each.id for each in engines if each.name == facts.get("reference")), None)
    found: dict[Key, Verdict] = {}
    ruled = {each.id for each in engines if _has_rules(each) and each.id != reference}
    for (action, infers, own_form), ballots in questions.items():
        right, weak = known(facts, action, infers), [key for key in ballots if key[1] in ruled]
        among_weak = len(weak) == len(ballots) and not right
        for key in _lacking(weak, body) if among_weak else weak:
            ballots[key] = replace(ballots[key], doubted=True)
        if right and matches.is_own_form(right.answer) == own_form:
            found |= {key: _by(right, each, given[key], body) for key, each in ballots.items()}
            continue
        voted = vote(set(ballots.values()))
        if among_weak:  # which of them is right depends on rules that differ
            voted = {b: Verdict.DISPUTED if v == Verdict.WRONG else v for b, v in voted.items()}
        own = {ballot for key, ballot in ballots.items() if key[1] == reference}
        if len(own) == 1 and not (trusted := own.pop()).doubted:
            voted = {ballot: against(ballot, trusted.answer) for ballot in voted}
        if fact_name("hashed", action, infers) in facts:
            # No answer fits the stored hash, which cannot show whether it or they are at fault.
            voted = {
                ballot: Verdict.INCOMPLETE if ballot.doubted else Verdict.DISPUTED
                for ballot in voted
            }
        found |= {key: voted[ballot] for key, ballot in ballots.items()}
    return found


def _has_rules(engine: EngineRecord) -> bool:
    """Whether it is a store with its inference switched on."""
    switch = json.loads(engine.options).get("inference", "") if engine.infers else ""
    return str(switch).strip().lower() not in ("", "off", "false", "no")


def _lacking(keys: Sequence[Key], body: Callable[[str], Body | None]) -> list[Key]:
    """Those whose rows are only some of another's."""
    if len(answers := {key[2] for key in keys}) < 2:
        return []
    found = {each: set(map(tuple, (body(each) or {}).get("rows", ()))) for each in answers}
    return [key for key in keys if any(found[key[2]] < other for other in found.values())]


def _by(
    right: Known, ballot: Ballot, count: int | None, body: Callable[[str], Body | None]
) -> Verdict:
    if not right.answer:
        same = count == right.size
    elif right.as_text:
        table = body(ballot.answer) or {}
        same = (
            "rows" in table
            and "misordered" not in table
            and rows.as_text(table).value == right.answer
        )
    else:
        return against(ballot, right.answer)
    return against(ballot, ballot.answer if same else "")
