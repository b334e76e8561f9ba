"""From the actions of a sequence to what one engine is sent, with every input prepared."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.errors import BenchdeskError, StorageError, UnsupportedError
from benchdesk.inputs import axioms
from benchdesk.inputs.preparer import Entity, Preparer, Source, find_entity
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.literals import STATEMENT
from benchdesk.run import editions
from benchdesk.run.matching import Matcher

_AXIOMS = {
    "subclassof": "SubClassOf",
    "equivalentto": "EquivalentClasses",
    "disjointwith": "DisjointClasses",
    "type": "ClassAssertion",
}


class Translator:
    def __init__(
        self, preparer: Preparer, folder: Path, used: Callable[[Iterable[Source]], None]
    ) -> None:
        """`used` hears of every file that is read, and may refuse it by raising."""
        self._preparer, self._folder, self._used = preparer, folder, used
        self._entities: dict[tuple[str, ...], list[Entity]] = {}
        self._matcher = Matcher(preparer, used)

    def translate(self, sequence: Sequence, engine: Engine) -> list[Request | Outcome]:
        """For each action its request or, where none can be made, its outcome."""
        given = {a.index: editions.chosen(a, engine) for a in sequence if a.task == "load"}
        company = list(dict.fromkeys(given.values()))
        # A match reads what is loaded afresh, and that must not count twice.
        staged = engine.can("match") and {each.task for each in sequence} == {"load", "match"}
        loaded: list[str] = []  # as the benchmark names them, which is the same for all engines
        own: list[str] = []  # in this engine's editions
        requests: list[Request | Outcome] = []
        for action in sequence:
            if action.task == "load":
                loaded.append(action.argument)
                own.append(given[action.index])
            try:
                if not engine.can(action.task):
                    raise UnsupportedError(f"{engine.name} cannot do '{action.task}'.")
                if action.task == "load":
                    request = self._load(action, engine, own, company)
                    request = request._replace(task="stage") if staged else request
                else:
                    request = self._request(action, engine, loaded)
                if action.editions:
                    self._used(editions.sources(action))
                entities = partial(self._entities_of, loaded)
                requests.append(engine.kind.translate(engine, request, entities))
            except UnsupportedError as error:
                requests.append(Outcome(Status.UNSUPPORTED, str(error)))
            except StorageError:
                raise
            except BenchdeskError as error:
                requests.append(Outcome(Status.ERROR, str(error)))
        return requests

    def _load(self, action: Action, engine: Engine, own: list[str], company: list[str]) -> Request:
        able = engine.abilities
        prepared = None if own[1:] else editions.as_it_is(action, engine)
        if prepared is None:
            paths = own[-1:] if able.adds else own
            prepared = self._preparer.prepare(
                paths, company, editions.writable(engine), able.infers
            )
        self._used(prepared.sources)
        return Request("load", prepared.file, prepared.syntax, action.input)

    def _request(self, action: Action, engine: Engine, loaded: list[str]) -> Request:
        if action.task == "match":
            return self._matcher.request(action, engine, loaded)
        if action.task == "entails":
            return Request("entails", axioms.ontology(self._conclusion(action, loaded)))
        declared = KINDS[action.task].argument
        if declared and declared.type == "class":
            return Request(action.task, find_entity(action.argument, self._entities_of(loaded)))
        return Request(action.task, action.argument, folder=str(self._folder))

    def _conclusion(self, action: Action, loaded: list[str]) -> list[tuple[axioms.Term, ...]]:
        if not Path(action.argument).is_absolute() and (
            said := STATEMENT.fullmatch(action.argument)
        ):
            entities, word = self._entities_of(loaded), said[2].lower()
            one = f"<{find_entity(said[1], entities, 'individual' if word == 'type' else 'class')}>"
            other = f"<{find_entity(said[3], entities)}>"
            return [(_AXIOMS[word], *((other, one) if word == "type" else (one, other)))]
        file = [action.argument]
        prepared = self._preparer.prepare(file, [*loaded, *file], ["functional"], True)
        self._used(prepared.sources)
        found = axioms.read(Path(prepared.file).read_text("utf-8"), action.query)
        if not (logical := list(filter(axioms.is_logical, found))):
            raise BenchdeskError(f"{action.query} holds no logical axiom. Are its names declared?")
        return logical

    def _entities_of(self, loaded: list[str]) -> list[Entity]:
        key = tuple(loaded)
        if key not in self._entities:
            self._entities = {key: self._preparer.entities(loaded)}
        return self._entities[key]
