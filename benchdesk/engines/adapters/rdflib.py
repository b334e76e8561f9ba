"""rdflib's graph in memory."""

from itertools import islice
from typing import Any

import rdflib
import rdflib.plugins.sparql

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, size, yes_or_no
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.protocol import Request
from benchdesk.process.clock import Clock

_FORMATS = {"rdfxml": "xml", "turtle": "turtle", "ntriples": "nt"}


class RdflibAdapter(Adapter):
    def start(self) -> None:
        # Left as they are, FROM fetches its IRI, and named graphs show through the default one.
        rdflib.plugins.sparql.SPARQL_LOAD_GRAPHS = False
        rdflib.plugins.sparql.SPARQL_DEFAULT_GRAPH_UNION = False
        for name in _FORMATS.values():
            rdflib.plugin.get(name, rdflib.parser.Parser)
        rdflib.Graph().query("ASK {}")  # builds the SPARQL grammar

    def version(self) -> str:
        return rdflib.__version__

    def reset(self) -> None:
        self._data = rdflib.Dataset()
        self._graph = self._data.graph(rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
        super().reset()

    def load(self, request: Request, clock: Clock) -> Answer:
        with open(request.argument, "rb") as stream, clock:  # noqa: PTH123
            self._graph.parse(stream, format=_FORMATS[request.syntax])
        return self._size()

    def update(self, request: Request, clock: Clock) -> Answer:
        with clock:
            self._data.update(request.argument)
        return self._size()

    def _size(self) -> Answer:
        return size(sum(len(graph) for graph in self._data.graphs()))

    def query(self, request: Request, clock: Clock) -> Answer:
        first = FirstRow()
        with clock:
            first.begin()
            result = self._data.query(request.argument)
            # Its public iterator would build a second object for each row, and drop empty ones.
            found = list(islice(result._genbindings or (), 1))
            first.arrived()
            found += result.bindings if result.type == "SELECT" else []
        if result.type == "ASK":
            return yes_or_no(bool(result.askAnswer))
        if result.graph is not None:
            return first.noted(rows.graph(list(map(_term, triple)) for triple in result.graph))
        variables = result.vars or []
        terms = ([_term(row.get(variable)) for variable in variables] for row in found)
        return first.noted(rows.table([str(variable) for variable in variables], terms))


def _term(term: Any) -> str:
    if isinstance(term, rdflib.Literal):
        return rows.literal(str(term), term.datatype and str(term.datatype), term.language)
    if isinstance(term, rdflib.BNode):
        return rows.blank(term)
    return "" if term is None else rows.iri(term)
