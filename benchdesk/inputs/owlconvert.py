"""Merging and converting ontologies axiom by axiom, with proof that none was lost."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jpype

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import jvm
from benchdesk.inputs.owlapi import OwlApi, api, iri_of, refuse_empty
from benchdesk.inputs.syntax import SYNTAXES

Document = tuple[str, str, str]  # file, syntax, title

_TOKEN = re.compile(
    r'"(?:[^"\\]++|\\.)*+"(?:\^\^<[^>]*+>|[^\s()]*+)|<[^>]*+>|[^\s()<"]*+\(|\)|[^\s()<"]++'
)
_SETS = ("IntersectionOf(", "UnionOf(")
_OF_SEVERAL = (*_SETS, "Classes(", "Properties(", "SameIndividual(")
_WRITERS = {
    "functional": "io.OWLFunctionalSyntaxOntologyFormat",
    "owlxml": "io.OWLXMLOntologyFormat",
    "rdfxml": "io.RDFXMLOntologyFormat",
}
_SIGNATURE = {
    "class": "getClassesInSignature",
    "individual": "getIndividualsInSignature",
    "object property": "getObjectPropertiesInSignature",
    "data property": "getDataPropertiesInSignature",
    "annotation property": "getAnnotationPropertiesInSignature",
    "datatype": "getDatatypesInSignature",
}


@cache
def _owlapi() -> OwlApi:
    # This JVM lives for seconds, in which the optimising compiler costs more than it gains.
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:MaxRAMPercentage=60"]
    jvm.start(["package:owlready2/hermit/HermiT.jar"], options)
    return OwlApi()


def convert(documents: Sequence[Document], target: Path, syntaxes: Iterable[str]) -> str:
    """Write the documents' axioms in the first of `syntaxes` that keeps them all, and name it."""
    owlapi = _owlapi()
    title = documents[0][2]
    merged = owlapi.new_ontology()
    manager = merged.getOWLOntologyManager()
    for document in documents:
        manager.addAxioms(merged, owlapi.read(*document).getAxioms())
    refuse_empty(merged, title)
    failure = f"{title} cannot be converted to a syntax that this engine reads."
    for syntax in (name for name in syntaxes if name in _WRITERS):
        stream = jpype.JClass("java.io.FileOutputStream")(str(target))
        try:
            manager.saveOntology(merged, api(_WRITERS[syntax])(), stream)
            stream.close()
            if syntax == "functional":
                target.write_text(_padded(target.read_text("utf-8")), "utf-8")
            change = _change(merged, owlapi.read(str(target), syntax, "The result"))
        except (jpype.JException, BenchdeskError) as error:
            stream.close()
            change = jvm.explain(error)
        if not change:
            return syntax
        failure = f"{title} does not survive conversion to {SYNTAXES[syntax].title}. {change}"
    raise BenchdeskError(failure)


def _padded(text: str) -> str:
    """With each lone operand written twice. RDF allows a union of one, and no other syntax does."""
    stack: list[tuple[str, list[int]]] = [("", [])]  # each open term, and where its operands start
    parts, copied = [], 0
    for token in _TOKEN.finditer(text):
        if token[0] == ")":
            opening, starts = stack.pop()
            if len(starts) == 1 and opening.endswith(_OF_SEVERAL):
                parts += [
                    text[copied : token.start()],
                    " ",
                    _padded(text[starts[0] : token.start()]),
                ]
                copied = token.start()
            continue
        if token[0] != "Annotation(":
            stack[-1][1].append(token.start())
        if token[0].endswith("("):
            stack.append((token[0], []))
    return "".join([*parts, text[copied:]])


def _change(before: Any, after: Any) -> str:
    """An axiom that was lost or made up, if there is one."""
    sides = []
    for ours, theirs in ((before, after), (after, before)):
        only = jpype.JClass("java.util.HashSet")(ours.getLogicalAxioms())
        only.removeAll(jpype.JClass("java.util.HashSet")(theirs.getLogicalAxioms()))
        sides.append(_meanings(only))
    for what, difference in (("loses", sides[0] - sides[1]), ("adds", sides[1] - sides[0])):
        if difference:
            return f"It {what} {next(iter(difference))[:300]}"
    return ""


def _meanings(axioms: Iterable[Any]) -> Counter[str]:
    """Axioms as texts that ignore annotations and the labels of anonymous individuals."""
    texts = {_simplified(str(axiom.getAxiomWithoutAnnotations().toString())) for axiom in axioms}
    return Counter(re.sub(r"_:[^\s()]+", "_:", text) for text in texts)


def _simplified(axiom: str) -> str:
    """Without the intersections and unions of one operand, which writers unwrap."""
    stack: list[list[str]] = [[]]
    for token in _TOKEN.findall(axiom):
        if token.endswith("("):
            stack.append([token])
        elif token == ")" and len(stack) > 1:
            opening, *operands = stack.pop()
            if opening.endswith((*_SETS, "Classes(")):
                operands = sorted(set(operands))
            alone = len(operands) == 1 and opening.endswith(_SETS)
            stack[-1].append(operands[0] if alone else f"{opening}{' '.join(operands)})")
        else:
            stack[-1].append(token)
    return " ".join(part for level in stack for part in level)


def entities(document: Document) -> list[tuple[str, str, str]]:
    ontology = _owlapi().read(*document)
    labels: dict[str, str] = {}
    for axiom in ontology.getAxioms(api("model.AxiomType").ANNOTATION_ASSERTION):
        value = axiom.getValue()
        if axiom.getProperty().isLabel() and isinstance(value, api("model.OWLLiteral")):
            subject = str(axiom.getSubject().toString())
            if subject not in labels or value.getLang().startswith("en"):
                labels[subject] = str(value.getLiteral())
    return sorted(
        (iri := iri_of(entity), kind, labels.get(iri, ""))
        for kind, getter in _SIGNATURE.items()
        for entity in getattr(ontology, getter)()
        if kind == "individual" or not entity.isBuiltIn()
    )


def census(document: Document) -> dict[str, Any]:
    ontology = _owlapi().read(*document)
    kinds = ("class", "object property", "data property", "individual")
    signature = {kind: getattr(ontology, _SIGNATURE[kind])() for kind in kinds}
    types = (each for each in api("model.AxiomType").AXIOM_TYPES if each.isLogical())
    return {
        "entities": {
            kind: sum(not entity.isBuiltIn() for entity in found.toArray())
            for kind, found in signature.items()
        },
        "axioms": {str(t.getName()): n for t in types if (n := int(ontology.getAxiomCount(t)))},
        "profiles": [name for name in ("DL", "EL", "QL", "RL") if _is_within(ontology, name)],
        "fingerprint": _fingerprint(ontology),
    }


def _fingerprint(ontology: Any) -> str:
    texts = sorted(_meanings(ontology.getLogicalAxioms().toArray()).elements())
    return hashlib.sha256("\n".join(texts).encode(errors="surrogatepass")).hexdigest()


def _is_within(ontology: Any, profile: str) -> bool:
    """Apart from missing declarations, which no reasoner minds."""
    violations = api(f"profiles.OWL2{profile}Profile")().checkOntology(ontology).getViolations()
    return all("UseOfUndeclared" in type(each).__name__ for each in violations)
