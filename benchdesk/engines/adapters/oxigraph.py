"""Oxigraph as a library."""

import shutil
import tempfile
from itertools import islice
from typing import Any

import pyoxigraph as ox

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, size, yes_or_no
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.protocol import Request
from benchdesk.process.clock import Clock
from benchdesk.process.serve import scratch

_MEDIA_TYPES = {
    "rdfxml": "application/rdf+xml",
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
}

_LAZY = (ox.QuerySolutions, ox.QueryTriples)


class OxigraphAdapter(Adapter):
    def start(self) -> None:
        self.works_in_background = self.options["storage"] == "disk"
        self._folder = ""
        self._store = ox.Store()

    def version(self) -> str:
        return str(ox.__version__)

    def reset(self) -> None:
        self._store = ox.Store()
        super().reset()
        if self._folder:
            shutil.rmtree(self._folder)
        if self.options["storage"] == "disk":
            self._folder = tempfile.mkdtemp(dir=scratch())
            self._store = ox.Store(self._folder)

    def load(self, request: Request, clock: Clock) -> Answer:
        media_type = _MEDIA_TYPES[request.syntax]
        given: dict[str, Any] = {"input": request.argument, "mime_type": media_type}  # as in 0.3
        if hasattr(ox, "RdfFormat"):
            given = {"path": request.argument, "format": ox.RdfFormat.from_media_type(media_type)}
        load = self._store.bulk_load if self._folder else self._store.load
        with clock:
            load(**given)
        return size(len(self._store))

    def update(self, request: Request, clock: Clock) -> Answer:
        with clock:
            self._store.update(request.argument)
        return size(len(self._store))

    def optimise(self, request: Request, clock: Clock) -> Answer:
        with clock:
            self._store.optimize()
        return Answer(note="" if self._folder else "Oxigraph has nothing to optimise in memory.")

    def query(self, request: Request, clock: Clock) -> Answer:
        first, found = FirstRow(), None
        with clock:
            first.begin()
            result: Any = self._store.query(request.argument)
            if isinstance(result, _LAZY):
                found = list(islice(result, 1))
                first.arrived()
                found += result if found else ()
        if found is None:
            return yes_or_no(bool(result))
        terms = ([term_of(term) for term in row] for row in found)
        if isinstance(result, ox.QueryTriples):
            return first.noted(rows.graph(terms))
        return first.noted(rows.table([variable.value for variable in result.variables], terms))


def term_of(term: Any) -> str:
    if isinstance(term, ox.NamedNode):
        return rows.iri(term.value)
    if isinstance(term, ox.Literal):
        return rows.literal(term.value, term.datatype.value, term.language)
    if isinstance(term, ox.BlankNode):
        return rows.blank(term.value)
    return "" if term is None else f"<<{term}>>"
