"""Where the answers to one step of a run differ."""

import contextlib
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, takewhile
from pathlib import Path

from benchdesk.answers.answer import Answer
from benchdesk.answers.difference import Claims, Statement
from benchdesk.answers.verdicts import Verdict
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Preparer, local_name
from benchdesk.paths import is_at_hand
from benchdesk.results import judging
from benchdesk.results.records import ActionRecord
from benchdesk.results.run import Run
from benchdesk.results.summary import describe_answer


@dataclass
class Side:
    """One answer, with all who gave it."""

    answer: Answer
    claims: Claims
    engines: list[str] = field(default_factory=list)
    known_as: str = ""  # if it is the ruling or the expected answer

    @property
    def title(self) -> str:
        return ", ".join(self.engines) or self.known_as


@dataclass(frozen=True)
class Difference:
    statement: Statement
    has: Side
    lacks: Side


_sent = lru_cache(1)(Run.sent)


class Question:
    """One step, among the reasoners or among the stores."""

    def __init__(self, run: Run, action: int, infers: bool) -> None:
        self.run, self.action, self.infers = run, run.actions[action], infers
        self._labels: dict[str, str] = {}
        sent = (_sent(run).get((engine.id, action)) for engine in run.engines)
        self.asked = next(filter(None, sent), self.action.command.partition(" ")[2])
        self.sides: dict[str, Side] = {}
        for engine in (each for each in run.engines if bool(each.infers) == infers):
            for each in (each for each in run.measurements.of(engine.id, action) if each.answer):
                side = self._side(each.answer, each.answer_count)
                side.engines += [engine.name] * (engine.name not in side.engines)
        self.known = judging.known(run.facts, action, infers)
        if self.known and self.known.answer:
            self._side(self.known.answer, self.known.size).known_as = self.known.origin

    def _side(self, value: str, count: int | None) -> Side:
        if value not in self.sides:
            answer = Answer(value, count, self.run.answer(value))
            self.sides[value] = Side(answer, Claims(self.action.task, answer, self.asked))
        return self.sides[value]

    @property
    def is_about_a_class(self) -> bool:
        """If so, `asked` is its IRI."""
        return self.action.task in ("instances", "satisfiable")

    @property
    def hash_note(self) -> str:
        """Why answers that agree can still be disputed."""
        origin = self.run.facts.get(judging.fact_name("hashed", self.action.id, self.infers))
        return f"No single answer fits the hash of {origin}." if origin and not self.known else ""

    @property
    def unsteady(self) -> list[str]:
        """The engines whose answer changed between repetitions."""
        names = [name for side in self.sides.values() for name in side.engines]
        return [name for name in dict.fromkeys(names) if names.count(name) > 1]

    def side_of(self, engine: str) -> Side:
        for side in self.sides.values():
            if engine in side.engines:
                return side
        raise BenchdeskError(f"{engine} gave no answer to {self.action.what}.")

    def describe(self, side: Side) -> str:
        text = describe_answer(self.action.task, side.answer.value, side.answer.count)
        empty = len((side.answer.body or {}).get("unsatisfiable", ()))
        return f"{text}, {empty:,} unsatisfiable" if empty else text

    @staticmethod
    def differences(one: Side, other: Side) -> list[Difference]:
        ours, theirs = one.claims.against(other.claims)
        return [
            *(Difference(statement, one, other) for statement in ours),
            *(Difference(statement, other, one) for statement in theirs),
        ]

    @property
    def loaded(self) -> list[ActionRecord]:
        earlier = (self.run.actions[number] for number in range(self.action.id, -1, -1))
        own = takewhile(lambda each: each.sequence == self.action.sequence, earlier)
        return [each for each in own if each.task == "load"][::-1]

    @property
    def files(self) -> list[str]:
        return [action.command.partition(" ")[2] for action in self.loaded]

    def read_labels(self, stop: threading.Event) -> None:
        """From the inputs, if they are still there."""
        read_labels([self], stop)

    def name(self, iri: str) -> str:
        label, name = self._labels.get(iri, ""), local_name(iri) or iri
        return f"'{label}'" if " " in label else label or name

    def rule(self, side: Side | None) -> None:
        """Store that this is the right answer or, with None, take the ruling back."""
        ruling = side and judging.Known("your ruling", side.answer.value, side.answer.count)
        name = judging.fact_name("ruling", self.action.id, self.infers)
        judging.note(self.run.path, {name: ruling})


def read_labels(questions: Iterable[Question], stop: threading.Event) -> None:
    """For many questions in one process, and once for all that follow the same loads."""
    with contextlib.closing(Preparer(stop)) as preparer:
        for files, alike in groupby(questions, lambda question: question.files):
            asked = list(alike)
            if files and all(is_at_hand(Path(file), asked[0].run.path) for file in files):
                with contextlib.suppress(BenchdeskError):
                    labels = {e.iri: e.label for e in preparer.entities(files) if e.label}
                    for question in asked:
                        question._labels = labels


def open_questions(run: Run) -> list[tuple[int, bool]]:
    """The steps at which some answer is not accepted, as arguments for `Question`."""
    accepted = (Verdict.CORRECT, Verdict.UNCHECKED)
    troubled = (each for each in run.measurements if run.verdict(each) not in accepted)
    return sorted({(each.action, bool(run.engines[each.engine].infers)) for each in troubled})
