"""SPARQL on Pellet, through the Jena 2 that ships with it."""

from typing import Any

import jpype

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no


class PelletQueries:
    def __init__(self) -> None:
        def jena(name: str) -> Any:
            return jpype.JClass(f"com.hp.hpl.jena.{name}")

        self._queries = jena("query.QueryFactory")
        self._results = jena("query.ResultSetFactory")
        self._models = jena("rdf.model.ModelFactory")
        self._model_type = jena("rdf.model.Model")
        self._reasoner = jpype.JClass("org.mindswap.pellet.jena.PelletReasoner")
        self._executions = jpype.JClass(
            "com.clarkparsia.pellet.sparqldl.jena.SparqlDLExecutionFactory"
        )
        self._queries.create("ASK {}")  # Jena sets itself up on first use

    def bind(self, knowledge_base: Any) -> Any:
        return self._models.createInfModel(self._reasoner().bind(knowledge_base))

    def run(self, text: str, model: Any) -> Any:
        query = self._queries.create(text)
        execution = self._executions.create(query, model)
        if query.isSelectType():
            return self._results.copyResults(execution.execSelect())
        if query.isAskType():
            return bool(execution.execAsk())
        return execution.execConstruct() if query.isConstructType() else execution.execDescribe()

    def read(self, result: Any) -> Answer:
        if isinstance(result, bool):
            return yes_or_no(result)
        if isinstance(result, self._model_type):
            triples = (each.asTriple() for each in result.listStatements().toList())
            return rows.graph(
                [_term(t.getSubject()), _term(t.getPredicate()), _term(t.getObject())]
                for t in triples
            )
        columns = [str(name) for name in result.getResultVars()]
        variables = list(map(jpype.JClass("com.hp.hpl.jena.sparql.core.Var").alloc, columns))
        table = []
        while result.hasNext():
            binding = result.nextBinding()
            table.append([_term(binding.get(variable)) for variable in variables])
        return rows.table(columns, table)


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
