"""Strict reading through the OWL API, old (3) or new (4 and 5), in a running JVM.

Left to detect the syntax, the OWL API takes junk for an empty OBO file, and it fetches imports
even when told to be silent about them. So the parser is named, and every import leads nowhere.
"""

from collections.abc import Callable
from typing import Any

import jpype

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import explain
from benchdesk.process.serve import scratch

_OLD, _NEW = "org.coode.owlapi.", "org.semanticweb.owlapi."
_PARSERS = {
    "rdfxml": ("rdfxml.parser.RDFXMLParser", "rdf.rdfxml.parser.RDFXMLParser"),
    "owlxml": ("owlxmlparser.OWLXMLParser", "owlxml.parser.OWLXMLParser"),
    "functional": (
        "functionalparser.OWLFunctionalSyntaxOWLParser",
        "functional.parser.OWLFunctionalSyntaxOWLParser",
    ),
    "manchester": (
        "manchesterowlsyntax.ManchesterOWLSyntaxOntologyParser",
        "manchestersyntax.parser.ManchesterOWLSyntaxOntologyParser",
    ),
    "obo": ("obo.parser.OWLOBOParser", "oboformat.OBOFormatOWLAPIParser"),
}
_MADE_UP = "http://org.semanticweb.owlapi/error#"


def api(name: str) -> Any:
    return jpype.JClass(_NEW + name)


def iri_of(entity: Any) -> str:
    return str(entity.toStringID())


class OwlApi:
    def __init__(self) -> None:
        self.old = not hasattr(api("model.OWLOntologyManager"), "getIRIMappers")
        nowhere = api("model.IRI").create(jpype.JClass("java.io.File")(str(scratch() / "none")))
        self._mapper = jpype.JProxy(
            api("model.OWLOntologyIRIMapper"), {"getDocumentIRI": lambda _: nowhere}
        )
        silent = api("model.MissingImportHandlingStrategy").SILENT
        configuration = api("model.OWLOntologyLoaderConfiguration")()
        self._configuration = configuration.setMissingImportHandlingStrategy(silent)

    def new_ontology(self) -> Any:
        manager = api("apibinding.OWLManager").createOWLOntologyManager()
        manager.addIRIMapper(self._mapper)
        return manager.createOntology()

    def reading(self, file: str, syntax: str, ontology: Any) -> Callable[[], Any]:
        """A call that parses `file` into `ontology`, with all else done beforehand."""
        old, new = _PARSERS[syntax]
        parse = jpype.JClass(_OLD + old if self.old else _NEW + new)().parse
        source = api("io.FileDocumentSource")(jpype.JClass("java.io.File")(file))
        return lambda: parse(source, ontology, self._configuration)

    def read(self, file: str, syntax: str, title: str) -> Any:
        ontology = self.new_ontology()
        try:
            self.reading(file, syntax, ontology)()
        except jpype.JException as error:
            raise BenchdeskError(f"{title} cannot be read: {explain(error)}") from error
        refuse_guesses(ontology, title)
        return ontology


def refuse_guesses(ontology: Any, title: str) -> None:
    """The RDF parser makes up a class wherever it cannot read an expression."""
    if f"<{_MADE_UP}" not in str(ontology.getClassesInSignature().toString()):
        return
    for entity in ontology.getClassesInSignature():
        if iri_of(entity).startswith(_MADE_UP):
            axiom = next(iter(ontology.getReferencingAxioms(entity)))
            raise BenchdeskError(
                f"{title} has a class expression that is incomplete or uses an undeclared "
                f"property, in: {str(axiom.toString())[:300]}"
            )


def refuse_empty(ontology: Any, title: str) -> None:
    if ontology.getLogicalAxiomCount() + ontology.getAxiomCount(api("model.AxiomType").DECLARATION):
        return
    raise BenchdeskError(f"{title} holds no OWL axioms.")
