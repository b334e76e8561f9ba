"""Apache Jena as a store, and SPARQL on Pellet through the Jena 2 that ships with it."""

from collections.abc import Callable
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.adapters.java import JavaStore, java, texts
from benchdesk.inputs import jvm
from benchdesk.plan import sparql

_OLD, _NEW = "com.hp.hpl.jena.", "org.apache.jena."
_FORMATS = {"rdfxml": "RDFXML", "turtle": "TURTLE", "ntriples": "NTRIPLES"}
_REASONERS = {"rdfs": "getRDFSReasoner", "owl": "getOWLMicroReasoner"}


class Queries:
    def __init__(self, package: str, executions: str) -> None:
        self._queries = java(package + "query.QueryFactory")
        self._results = java(package + "query.ResultSetFactory")
        self._model_type = java(package + "rdf.model.Model")
        self._variable = java(package + "sparql.core.Var")
        self._executions = java(executions)
        self._queries.create("ASK {}")  # Jena sets itself up on first use
        self._first = FirstRow()

    def run(self, text: str, data: Any) -> Any:
        self._first.begin()
        query = self._queries.create(text)
        execution = self._execution(text, query, data)
        if query.isSelectType():
            found = execution.execSelect()
            found.hasNext()
            self._first.arrived()
            return self._results.copyResults(found)
        if query.isAskType():
            return bool(execution.execAsk())
        graph = execution.execConstruct() if query.isConstructType() else execution.execDescribe()
        self._first.arrived()
        return graph

    def _execution(self, text: str, query: Any, data: Any) -> Any:
        return self._executions.create(query, data)

    def read(self, result: Any) -> Answer:
        return self._first.noted(self._answer(result))

    def _answer(self, result: Any) -> Answer:
        if isinstance(result, bool):
            return yes_or_no(result)
        if isinstance(result, self._model_type):
            triples = (each.asTriple() for each in result.listStatements().toList())
            return rows.graph(
                [_term(t.getSubject()), _term(t.getPredicate()), _term(t.getObject())]
                for t in triples
            )
        columns = texts(result.getResultVars())
        variables = list(map(self._variable.alloc, columns))
        table = []
        while result.hasNext():
            binding = result.nextBinding()
            table.append([_term(binding.get(variable)) for variable in variables])
        return rows.table(columns, table)


class PelletQueries(Queries):
    def __init__(self) -> None:
        super().__init__(_OLD, "com.clarkparsia.pellet.sparqldl.jena.SparqlDLExecutionFactory")
        self._models = java(_OLD + "rdf.model.ModelFactory")
        self._reasoner = java("org.mindswap.pellet.jena.PelletReasoner")
        self._datasets = java(_OLD + "query.DatasetFactory")

    def _execution(self, text: str, query: Any, data: Any) -> Any:
        if sparql.is_plain(text):
            return super()._execution(text, query, data)
        # Pellet's own engine predates SPARQL 1.1, and silently skips aggregates, VALUES and more.
        # Here Jena evaluates the query, and hands only its triple patterns to Pellet.
        mixed = self._executions.QueryEngineType.MIXED
        return self._executions.create(query, self._datasets.create(data), None, mixed)

    def bind(self, knowledge_base: Any) -> Any:
        return self._models.createInfModel(self._reasoner().bind(knowledge_base))


class JenaAdapter(JavaStore):
    def open(self) -> None:
        self._sparql = Queries(_NEW, _NEW + "query.QueryExecutionFactory")
        self._datasets = java(_NEW + "query.DatasetFactory")

    def version(self) -> str:
        return jvm.version_of(self._datasets.class_, ["jena-arq", "arq", "fuseki"])

    def empty(self) -> None:
        self._data = self._stated = self._datasets.create()
        self._model: Any = None
        if reasoner := _REASONERS.get(self.options["inference"]):
            rules = getattr(java(_NEW + "reasoner.ReasonerRegistry"), reasoner)()
            models = java(_NEW + "rdf.model.ModelFactory")
            self._model = models.createInfModel(rules, self._stated.getDefaultModel())
            self._data = self._datasets.createGeneral()
            self._data.setDefaultModel(self._model)

    def count(self) -> int:
        """Without what was inferred, which is each engine's own affair."""
        quads = self._stated.asDatasetGraph().find()
        stated = int(java(_NEW + "atlas.iterator.Iter").count(quads))
        if self._model is None:
            return stated
        return stated + sum(self._data.getNamedModel(n).size() for n in self._data.listNames())

    def _inferring(self, change: Callable[[], object]) -> Callable[[], object]:
        """Followed by the forward rules, which the first query would otherwise pay for."""
        if self._model is None:
            return change
        return lambda: (change(), self._model.rebind(), self._model.prepare())

    def loading(self, stream: Any, syntax: str) -> Callable[[], object]:
        read = java(_NEW + "riot.RDFDataMgr").read
        declared = getattr(java(_NEW + "riot.Lang"), _FORMATS[syntax])
        return self._inferring(lambda: read(self._stated, stream, declared))

    def updating(self, text: str) -> Callable[[], object]:
        execute = java(_NEW + "update.UpdateAction").parseExecute
        return self._inferring(lambda: execute(text, self._data))

    def querying(self, text: str) -> Callable[[], object]:
        return lambda: self._sparql.run(text, self._data)

    def read(self, result: Any) -> Answer:
        return self._sparql.read(result)


def _term(node: Any) -> str:
    if node is None:
        return ""
    if node.isURI():
        return rows.iri(node.getURI())
    if node.isBlank():
        return rows.blank(node.getBlankNodeLabel())
    return rows.literal(
        node.getLiteralLexicalForm(), node.getLiteralDatatypeURI(), node.getLiteralLanguage()
    )
