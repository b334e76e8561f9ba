"""Corese's graph in memory, with or without its rules."""

from collections.abc import Callable
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.adapters.java import JavaStore, java
from benchdesk.inputs import jvm

_FORMATS = {"turtle": "TURTLE_FORMAT", "ntriples": "NT_FORMAT"}
# Left as it is, Corese fetches what a file imports, and matches 1 with 1.0.
_SWITCHES = ("DISABLE_OWL_AUTO_IMPORT", "SPARQL_COMPLIANT")
_PROFILES = {"rdfs": "RDFS", "owl": "OWLRL"}


def _corese(name: str) -> Any:
    return java(f"fr.inria.corese.core.{name}")


class CoreseAdapter(JavaStore):
    def open(self) -> None:
        self._unnamed = str(_corese("logic.Entailment").DEFAULT)  # the default graph's name
        self._first = FirstRow()
        self._profile = _PROFILES.get(self.options["inference"])
        entailment = _corese("logic.Entailment")
        self._inferred = {str(entailment.RULE), str(entailment.CONSTRAINT)}  # names of graphs
        for switch in _SWITCHES:
            _corese("util.Property").set(_corese("util.Property$Value").valueOf(switch), True)

    def version(self) -> str:
        return jvm.version_of(_corese("Graph").class_, ["corese"]) or str(
            _corese("util.CoreseInfo").getVersion()
        )

    def empty(self) -> None:
        self._graph = _corese("Graph").create()
        self._rules: Any = None
        if self._profile:
            self._rules = _corese("rule.RuleEngine").create(self._graph)
            self._rules.setProfile(_corese("rule.RuleEngine$Profile").valueOf(self._profile))

    def count(self) -> int:
        """Without what was inferred, which is each engine's own affair."""
        if self._rules is None:
            return int(self._graph.size())
        others = ", ".join(f"<{name}>" for name in self._inferred)
        text = f"SELECT (COUNT(*) AS ?n) {{ GRAPH ?g {{ ?s ?p ?o }} FILTER(?g NOT IN ({others})) }}"
        counted = _corese("query.QueryProcess").create(self._graph).query(text)
        return int(counted.getValue("?n").intValue())

    def _settle(self) -> None:
        """Infer, and build the index, which the first query would otherwise pay for."""
        if self._rules is not None:
            self._rules.process()
        self._graph.init()

    def loading(self, stream: Any, syntax: str) -> Callable[[], object]:
        loader = _corese("load.Load").create(self._graph)
        declared = _corese("api.Loader$format").valueOf(_FORMATS[syntax])

        def work() -> None:
            loader.parse(stream, self._unnamed, declared)
            self._settle()

        return work

    def updating(self, text: str) -> Callable[[], object]:
        run = self._running(text)

        def work() -> None:
            if self._rules is not None:  # what followed from a deleted triple must go with it
                self._rules.remove()
            run()
            self._settle()

        return work

    def querying(self, text: str) -> Callable[[], object]:
        run = self._running(text)

        def work() -> object:
            self._first.begin()
            result = run()
            self._first.arrived()  # Corese hands over no row before it has them all
            return result

        return work

    def _running(self, text: str) -> Callable[[], object]:
        process = _corese("query.QueryProcess").create(self._graph)
        default = {self._unnamed, *(self._inferred if self._profile else ())}
        named = {str(node.getLabel()) for node in self._graph.getGraphNodes()} - default
        if not named and "graph" not in text.lower():
            return lambda: process.query(text)
        # Without it, the default graph would hold all the others, and be one of them.
        dataset = _corese("sparql.triple.parser.Dataset").create()
        for name in sorted(default):
            dataset.addFrom(name)
        for name in named:
            dataset.addNamed(name)
        return lambda: process.sparql(text, dataset)

    def read(self, result: Any) -> Answer:
        return self._first.noted(self._answer(result))

    def _answer(self, result: Any) -> Answer:
        query = result.getAST()
        if query.isAsk():
            return yes_or_no(result.size() > 0)
        if not query.isSelect():
            return rows.graph(
                [_term(node) for node in (edge.getNode(0), edge.getEdgeNode(), edge.getNode(1))]
                for edge in result.getGraph().getEdges().iterator()
            )
        columns = list(result.getSelect())
        table = ([_term(row.getNode(column)) for column in columns] for row in result)
        return rows.table([str(column.getLabel())[1:] for column in columns], table)


def _term(node: Any) -> str:
    if node is None:
        return ""
    value = node.getDatatypeValue()
    text = str(value.getLabel())
    if value.isBlank():
        return rows.blank(text)
    if value.isURI():
        return rows.iri(text)
    return rows.literal(text, value.getDatatypeURI(), value.getLang())
