"""Shrink an ontology to the few axioms behind a disputed statement, and ask every engine again."""

import hashlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from benchdesk.answers.answer import Answer
from benchdesk.answers.difference import Claims, Statement
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms
from benchdesk.inputs.axioms import Term
from benchdesk.inputs.preparer import Preparer
from benchdesk.plan import reader
from benchdesk.plan.expand import Action
from benchdesk.results.run import Run
from benchdesk.run.disputes import Difference, Question
from benchdesk.run.job import Job, make_job
from benchdesk.run.shrinking import shrink
from benchdesk.run.workbench import Workbench

TRIGGER_SECONDS = 90  # for finding what else it takes to make an engine miss the statement
_FILLER: Term = ("SubClassOf", "<urn:benchdesk:filler>", f"<{axioms.OWL}Thing>")


@dataclass(frozen=True)
class Explanation:
    question: Question
    statement: Statement
    claimant: str
    reason: list[Term]  # from these, and no fewer, the claimant derives the statement
    trigger: list[Term]  # with these as well, an engine that had missed it still does
    ontology: str
    replies: dict[str, str]  # what each engine says of the small case: yes, no, or a status

    def lines(self, terms: Iterable[Term]) -> list[str]:
        return [axioms.readable(term, self.question.name) for term in terms]


def job_of(run: Run) -> Job:
    """The run's benchmark, with the engines that took part."""
    benchmark, unread = reader.parse(run.facts["benchmark"], Path(run.facts["folder"]) / "run.ben")
    return make_job(benchmark, unread, [engine.name for engine in run.engines])


def explain(
    question: Question,
    difference: Difference,
    job: Job,
    stop: threading.Event,
    progress: Callable[[str], None] = lambda text: None,
) -> Explanation:
    engines = {each.name: each for each in job.engines if each.abilities.infers}
    claimants = [engines[name] for name in difference.has.engines if name in engines]
    if not difference.statement.explainable:
        raise BenchdeskError("Only what a reasoner infers can be explained, not a query's rows.")
    if not claimants:
        raise BenchdeskError(f"No engine that is here derives this: only {difference.has.title}.")
    progress("Reading the ontology")
    with tempfile.TemporaryDirectory() as folder, closing(Workbench(stop)) as bench:
        every = _axioms(question, stop)
        case = _Case(question, difference.statement, every, bench, Path(folder), progress)
        ordered = _nearest_first([a for a in every if axioms.is_logical(a)], case.names)
        claimant = claimants[0]
        if case.ask(claimant, ordered) != "yes":
            raise BenchdeskError(f"Asked again, {claimant.name} does not derive this.")
        reason = shrink(ordered, lambda some: case.ask(claimant, some) == "yes")
        doubters = [engines[name] for name in difference.lacks.engines if name in engines]
        trigger = _trigger(case, doubters[0], reason, ordered) if doubters else []
        replies = {name: case.ask(engine, reason + trigger) for name, engine in engines.items()}
        ontology = case.text(reason + trigger)
    return Explanation(
        question, difference.statement, claimant.name, reason, trigger, ontology, replies
    )


def _trigger(case: "_Case", doubter: Engine, reason: list[Term], every: list[Term]) -> list[Term]:
    rest = [axiom for axiom in every if axiom not in reason]
    if case.ask(doubter, reason) != "yes" or case.ask(doubter, reason + rest) != "no":
        return []
    deadline = time.monotonic() + TRIGGER_SECONDS
    return shrink(
        rest, lambda some: time.monotonic() < deadline and case.ask(doubter, reason + some) == "no"
    )


def _axioms(question: Question, stop: threading.Event) -> list[tuple[Term, ...]]:
    files, hashes = question.files, {each.path: each.sha256 for each in question.run.inputs}
    with closing(Preparer(stop)) as preparer:
        prepared = preparer.prepare(files, files, ["functional"], True)
    for source in prepared.sources:
        if hashes.get(source.path) != source.sha256:
            raise BenchdeskError(f"{source.path} has changed since the run. Run it again.")
    return axioms.read(Path(prepared.file).read_text("utf-8"), question.action.input)


def _nearest_first(every: list[tuple[Term, ...]], names: set[str]) -> list[Term]:
    """Outward from the names: first through the axioms that are about a name, then through any."""
    about: dict[str, list[Term]] = {}
    mentioning: dict[str, list[Term]] = {}
    for axiom in every:
        one_sided = axiom[0] == "SubClassOf"
        for index, part in ((about, axiom[1] if one_sided else axiom), (mentioning, axiom)):
            for name in axioms.signature(part):
                index.setdefault(name, []).append(axiom)
    ordered: dict[Term, None] = {}
    reached = sorted(names)
    for index in (about, mentioning):
        seen = set(reached)
        for name in reached:
            for found in index.get(name, ()):
                ordered[found] = None
                reached += sorted(new := axioms.signature(found) - seen)
                seen |= new
    return list(ordered | dict.fromkeys(every))


class _Case:
    """Puts the run's own step to an engine, on a part of the ontology."""

    def __init__(
        self,
        question: Question,
        statement: Statement,
        every: list[tuple[Term, ...]],
        bench: Workbench,
        folder: Path,
        progress: Callable[[str], None],
    ) -> None:
        self._question, self._statement, self._bench = question, statement, bench
        self._folder, self._progress = folder, progress
        self.names = set(statement.parts) | (
            {question.asked} if question.is_about_a_class else set()
        )
        self._declarations: dict[Term, None] = {a: None for a in every if a[0] == "Declaration"}
        kinds = ("NamedIndividual", "Class") if statement.kind == "type" else ("Class", "Class")
        for kind, name in zip(kinds, statement.parts, strict=False):
            self._declarations["Declaration", (kind, f"<{name}>")] = None
        self._replies: dict[tuple[str, str], str] = {}

    def text(self, some: list[Term]) -> str:
        used = self.names.union(*map(axioms.signature, some))
        declared = [each for each in self._declarations if axioms.signature(each) <= used]
        return axioms.ontology([*declared, *some] or [_FILLER])

    def ask(self, engine: Engine, some: list[Term]) -> str:
        text = self.text(some)
        key = (engine.name, hashlib.sha256(text.encode()).hexdigest())
        if key not in self._replies:
            self._progress(f"Trying {len(some):,} axioms on {engine.name}")
            file = self._folder / f"{key[1]}.ofn"
            file.write_text(text, "utf-8")
            self._replies[key] = self._reply(engine, file)
            file.unlink()
        return self._replies[key]

    def _reply(self, engine: Engine, file: Path) -> str:
        question, action = self._question, self._question.action
        argument = question.asked if question.is_about_a_class else action.command.partition(" ")[2]
        load = Action(
            0, (0,), "1", "load", "", action.input, "", str(file), action.timeout_s or 600
        )
        step = replace(load, index=1, task=action.task, argument=argument)
        trial = self._bench.perform(engine, (load, step), 0, self._folder)[-1]
        if trial.status != "ok":
            return trial.status
        claims = Claims(action.task, Answer(trial.answer, None, trial.body), question.asked)
        return "yes" if self._statement in claims else "no"
