"""What an engine is sent for a `match` step."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms, cache, descriptions
from benchdesk.inputs.descriptions import MAX_PAIRS, Axiom
from benchdesk.inputs.preparer import Prepared, Preparer, Source
from benchdesk.plan.expand import Action
from benchdesk.run import editions


class _Resources(NamedTuple):
    axioms: frozenset[Axiom]
    names: set[str]
    document: str
    number: int


class Matcher:
    def __init__(self, preparer: Preparer, used: Callable[[Iterable[Source]], None]) -> None:
        self._preparer, self._used = preparer, used
        self._resources: dict[str, _Resources] = {}
        self._written: dict[tuple[str, tuple[str, ...]], str] = {}

    def request(self, action: Action, engine: Engine, loaded: Sequence[str]) -> Request:
        if not loaded:
            raise BenchdeskError("No file with resources is loaded.")
        if engine.kind.name != "program":
            return self._for_reasoner(engine, action.argument, loaded)
        prepared = editions.as_it_is(action, engine) or self._for_program(
            engine, editions.chosen(action, engine), loaded
        )
        return Request("match", prepared.file, prepared.syntax, action.query)

    def _for_program(self, engine: Engine, file: str, loaded: Sequence[str]) -> Prepared:
        """The request's file. Merged with what it imports, it would hold the resources too."""
        company, syntaxes = [*loaded, file], editions.writable(engine)
        prepared = self._prepare([file], company, syntaxes)
        if not prepared.sources[1:]:
            return prepared
        return self._preparer.prepare(
            [_kept(axioms.ontology(self._own_axioms(file, loaded)))], [], syntaxes, True
        )

    def _for_reasoner(self, engine: Engine, file: str, loaded: Sequence[str]) -> Request:
        title, there = Path(file).name, self._resources_in(loaded)
        requests = descriptions.requests(self._own_axioms(file, loaded), there.axioms, title)
        if not any(axioms.signature(each) & there.names for each in axioms.parse(requests)):
            raise BenchdeskError(
                f"{title} has no name in common with {Path(loaded[-1]).name}. "
                "Do the two use the same IRIs?"
            )
        if (pairs := len(descriptions.carried(requests)) * there.number) > MAX_PAIRS:
            raise BenchdeskError(
                f"{title} makes {pairs:,} pairs of a request and a resource, and the limit is "
                f"{MAX_PAIRS:,}. Spread the requests over several files."
            )
        syntaxes = engine.abilities.syntaxes
        detail = self._written_in(there.document, syntaxes)
        return Request("match", self._written_in(requests, syntaxes), title=title, detail=detail)

    def _prepare(
        self, paths: Sequence[str], company: Sequence[str], syntaxes: Sequence[str]
    ) -> Prepared:
        prepared = self._preparer.prepare(paths, company, syntaxes, True)
        self._used(prepared.sources)
        return prepared

    def _own_axioms(self, file: str, loaded: Sequence[str]) -> list[Axiom]:
        """Without the assertions that it imports, which are about resources."""
        prepared = self._prepare([file], [*loaded, file], ["functional"])
        found = _read(prepared, Path(file).name)
        if imported := [source.path for source in prepared.sources[1:]]:
            theirs = _read(self._prepare(imported, [*loaded, file], ["functional"]), "An import")
            foreign = {each for each in theirs if str(each[0]).endswith("Assertion")}
            return [each for each in found if each not in foreign]
        return found

    def _resources_in(self, loaded: Sequence[str]) -> _Resources:
        prepared, title = self._prepare(loaded, list(loaded), ["functional"]), Path(loaded[-1]).name
        if prepared.file not in self._resources:
            found = _read(prepared, title)
            document = descriptions.resources(found, title)
            names = set().union(*map(axioms.signature, found))
            number = len(descriptions.carried(document))
            self._resources = {prepared.file: _Resources(frozenset(found), names, document, number)}
        return self._resources[prepared.file]

    def _written_in(self, document: str, syntaxes: tuple[str, ...]) -> str:
        if "functional" in syntaxes:
            return document
        if (document, syntaxes) not in self._written:
            prepared = self._preparer.prepare([_kept(document)], [], syntaxes, True)
            self._written[document, syntaxes] = Path(prepared.file).read_text("utf-8")
        return self._written[document, syntaxes]


def _read(prepared: Prepared, title: str) -> list[Axiom]:
    return axioms.read(Path(prepared.file).read_text("utf-8"), title)


def _kept(document: str) -> str:
    """The path of a file with this document in functional syntax."""

    def make(file: Path) -> dict[str, str]:
        file.write_text(document, "utf-8")
        return {"syntax": "functional"}

    return str(cache.remember(["document", document], make)["file"])
