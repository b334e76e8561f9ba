"""From the actions of a sequence to what one engine is sent, with every input prepared."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs import axioms
from benchdesk.inputs.preparer import Entity, Preparer, Source, find_entity
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.literals import STATEMENT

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

    def translate(self, sequence: Sequence, engine: Engine) -> list[Request | Outcome]:
        """For each action its request or, where none can be made, its outcome."""
        company = list(dict.fromkeys(each.argument for each in sequence if each.task == "load"))
        loaded: list[str] = []
        requests: list[Request | Outcome] = []
        for action in sequence:
            if action.task == "load":
                loaded.append(action.argument)
            try:
                request = self._request(action, engine, loaded, company)
                entities = partial(self._entities_of, loaded)
                requests.append(engine.kind.translate(engine, request, entities))
            except UnsupportedError as error:
                requests.append(Outcome(Status.UNSUPPORTED, str(error)))
            except BenchdeskError as error:
                requests.append(Outcome(Status.ERROR, str(error)))
        return requests

    def _request(
        self, action: Action, engine: Engine, loaded: list[str], company: list[str]
    ) -> Request:
        if not engine.can(action.task):
            raise UnsupportedError(f"{engine.name} cannot do '{action.task}'.")
        if action.task == "load":
            able = engine.abilities
            paths = loaded[-1:] if able.adds else loaded
            prepared = self._preparer.prepare(paths, company, able.syntaxes, able.infers)
            self._used(prepared.sources)
            return Request("load", prepared.file, prepared.syntax, action.input)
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
