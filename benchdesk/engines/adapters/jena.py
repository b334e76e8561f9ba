"""Apache Jena as a store, and SPARQL on Pellet through the Jena 2 that ships with it."""

from collections.abc import Callable
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.adapters.java import JavaStore, java, texts
from benchdesk.inputs import jvm
from benchdesk.plan import sparql

_OLD, _NEW = "com.hp.hpl.jena.", "org.apache.jena."
_FORMATS = {"rdfxml": "RDFXML", "turtle": "TURTLE", "ntriples": "NTRIPLES"}


class Queries:
    def __init__(self, package: str, executions: str) -> None:
        self._queries = java(package + "query.QueryFactory")
        self._results = java(package + "query.ResultSetFactory")
        self._model_type = java(package + "rdf.model.Model")
        self._variable = java(package + "sparql.core.Var")
        self._executions = java(executions)
        self._queries.create("ASK {}")  # Jena sets itself up on first use

    def run(self, text: str, data: Any) -> Any:
        query = self._queries.create(text)
        execution = self._execution(text, query, data)
        if query.isSelectType():
            return self._results.copyResults(execution.execSelect())
        if query.isAskType():
            return bool(execution.execAsk())
        return execution.execConstruct() if query.isConstructType() else execution.execDescribe()

    def _execution(self, text: str, query: Any, data: Any) -> Any:
        return self._executions.create(query, data)

    def read(self, result: Any) -> Answer:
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
        self._data = self._datasets.create()

    def count(self) -> int:
        return int(java(_NEW + "atlas.iterator.Iter").count(self._data.asDatasetGraph().find()))

    def loading(self, stream: Any, syntax: str) -> Callable[[], object]:
        read = java(_NEW + "riot.RDFDataMgr").read
        declared = getattr(java(_NEW + "riot.Lang"), _FORMATS[syntax])
        return lambda: read(self._data, stream, declared)

    def updating(self, text: str) -> Callable[[], object]:
        execute = java(_NEW + "update.UpdateAction").parseExecute
        return lambda: execute(text, self._data)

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
