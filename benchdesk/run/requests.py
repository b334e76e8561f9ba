"""From the actions of a sequence to what one engine is sent, with every input prepared."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs.preparer import Entity, Preparer, Source, find_class
from benchdesk.inputs.syntax import sniff
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS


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
            if "krss" not in able.syntaxes and sniff(Path(action.argument)) == "krss":
                raise UnsupportedError(f"{action.input} is KRSS, which {engine.name} cannot read.")
            paths = loaded[-1:] if able.adds else loaded
            prepared = self._preparer.prepare(paths, company, able.syntaxes, able.infers)
            self._used(prepared.sources)
            return Request("load", prepared.file, prepared.syntax, action.input)
        declared = KINDS[action.task].argument
        if declared and declared.type == "class":
            return Request(action.task, find_class(action.argument, self._entities_of(loaded)))
        return Request(action.task, action.argument, folder=str(self._folder))

    def _entities_of(self, loaded: list[str]) -> list[Entity]:
        key = tuple(loaded)
        if key not in self._entities:
            self._entities = {key: self._preparer.entities(loaded)}
        return self._entities[key]
