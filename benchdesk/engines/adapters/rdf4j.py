"""Eclipse RDF4J's memory store."""

from collections.abc import Callable
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.adapters.java import JavaStore, java, texts
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import jvm

_FORMATS = {"rdfxml": "RDFXML", "turtle": "TURTLE", "ntriples": "NTRIPLES"}
_UNNAMED = "http://www.openrdf.org/schema/sesame#nil"  # the graph of triples that are in no other


def _rdf4j(name: str) -> Any:
    return java(f"org.eclipse.rdf4j.{name}")


class Rdf4jAdapter(JavaStore):
    def open(self) -> None:
        self._connection: Any = None
        self._first = FirstRow()
        self._store = _rdf4j("sail.memory.MemoryStore")
        self._sparql = _rdf4j("query.QueryLanguage").SPARQL
        self._list = _rdf4j("query.QueryResults").asList
        self._literal, self._blank = _rdf4j("model.Literal"), _rdf4j("model.BNode")

    def version(self) -> str:
        return jvm.version_of(self._store.class_, ["rdf4j-sail-memory", "rdf4j"])

    def empty(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection.getRepository().shutDown()
        sail = self._store()
        if self.options["inference"] == "rdfs":
            try:
                sail = _rdf4j("sail.inferencer.fc.SchemaCachingRDFSInferencer")(sail)
            except BenchdeskError:  # as in 2.2
                sail = _rdf4j("sail.inferencer.fc.ForwardChainingRDFSInferencer")(sail)
        repository = _rdf4j("repository.sail.SailRepository")(sail)
        repository.init() if hasattr(repository, "init") else repository.initialize()
        self._connection = repository.getConnection()

    def count(self) -> int:
        return int(self._connection.size())

    def loading(self, stream: Any, syntax: str) -> Callable[[], object]:
        declared = getattr(_rdf4j("rio.RDFFormat"), _FORMATS[syntax])
        return lambda: self._connection.add(stream, "", declared)

    def _dataset(self) -> Any:
        """Without one, named graphs would show through the default graph."""
        named = self._list(self._connection.getContextIDs())
        if named.isEmpty():
            return None
        dataset = _rdf4j("query.impl.SimpleDataset")()
        unnamed = self._connection.getValueFactory().createIRI(_UNNAMED)
        dataset.addDefaultGraph(unnamed)
        dataset.addDefaultRemoveGraph(unnamed)
        for graph in named:
            dataset.addNamedGraph(graph)
        return dataset

    def updating(self, text: str) -> Callable[[], object]:
        dataset = self._dataset()

        def work() -> None:
            update = self._connection.prepareUpdate(self._sparql, text)
            if dataset is not None:
                update.setDataset(dataset)
            update.execute()

        return work

    def querying(self, text: str) -> Callable[[], object]:
        dataset = self._dataset()
        select, ask = _rdf4j("query.TupleQuery"), _rdf4j("query.BooleanQuery")

        def work() -> object:
            self._first.begin()
            query = self._connection.prepareQuery(self._sparql, text)
            if dataset is not None and query.getParsedQuery().getDataset() is None:
                query.setDataset(dataset)
            result = query.evaluate()
            if isinstance(query, ask):
                return bool(result)
            result.hasNext()
            self._first.arrived()
            columns = result.getBindingNames() if isinstance(query, select) else None
            return columns, self._list(result)

        return work

    def read(self, result: Any) -> Answer:
        return self._first.noted(self._answer(result))

    def _answer(self, result: Any) -> Answer:
        if isinstance(result, bool):
            return yes_or_no(result)
        columns, found = result
        if columns is None:
            triples = ((t.getSubject(), t.getPredicate(), t.getObject()) for t in found)
            return rows.graph([self._term(term) for term in triple] for triple in triples)
        names = texts(columns)
        return rows.table(names, ([self._term(row.getValue(n)) for n in names] for row in found))

    def _term(self, value: Any) -> str:
        if value is None:
            return ""
        text = str(value.stringValue())
        if isinstance(value, self._literal):
            language = value.getLanguage().orElse(None)
            return rows.literal(text, value.getDatatype().stringValue(), language and str(language))
        return rows.blank(text) if isinstance(value, self._blank) else rows.iri(text)
