"""Reading and rewriting RDF triple by triple, which loses nothing and needs no JVM."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.syntax import SYNTAXES
from benchdesk.paths import replacing

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
_BUILT_IN = (RDF, RDFS, OWL, "http://www.w3.org/2001/XMLSchema#", "http://www.w3.org/2003/11/swrl")
_FORMATS = {
    "rdfxml": ox.RdfFormat.RDF_XML,
    "turtle": ox.RdfFormat.TURTLE,
    "ntriples": ox.RdfFormat.N_TRIPLES,
}
_TYPE, _IMPORTS, _VERSION = RDF + "type", OWL + "imports", OWL + "versionIRI"

DECLARATIONS = {
    "class": OWL + "Class",
    "individual": OWL + "NamedIndividual",
    "object property": OWL + "ObjectProperty",
    "data property": OWL + "DatatypeProperty",
    "annotation property": OWL + "AnnotationProperty",
    "datatype": RDFS + "Datatype",
}
_DECLARED_BY = {iri: kind for kind, iri in DECLARATIONS.items()} | {RDFS + "Class": "class"}
_DECLARED_BY |= {
    f"{OWL}{trait}Property": "object property"
    for trait in ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "InverseFunctional")
}
_BETWEEN_CLASSES = (RDFS + "subClassOf", OWL + "equivalentClass", OWL + "disjointWith")


def triples(file: Path | str, syntax: str, *, lenient: bool = True) -> Iterator[Any]:
    return ox.parse(path=file, format=_FORMATS[syntax], lenient=lenient)


def valid_iri(iri: str) -> str:
    """With what an IRI may not hold percent-encoded. Each engine has its own way with a space."""
    return re.sub(r'[ <>"{}|^`\\]|%(?![0-9A-Fa-f]{2})', lambda match: f"%{ord(match[0]):02X}", iri)


def survey(file: Path, syntax: str, title: str) -> dict[str, Any]:
    """Read the whole file, to be sure that it can be read, and note its ontology header."""
    try:
        with contextlib.suppress(SyntaxError):
            return _header(triples(file, syntax, lenient=False), syntax, title)
        with replacing(file) as mended, mended.open("wb") as stream:
            ox.serialize(map(_mended, triples(file, syntax)), stream, ox.RdfFormat.N_TRIPLES)
        return _header(triples(file, "ntriples"), "ntriples", title)
    except SyntaxError as error:
        place = f", line {error.lineno}" if error.lineno else ""
        cause = re.sub(r"^Parser error .*?: ", "", error.msg)
        raise BenchdeskError(
            f"{title}{place}: broken {SYNTAXES[syntax].title}: {cause}."
        ) from error


def _mended(quad: Any) -> Any:
    try:
        return ox.Triple(
            *(_node(t.value) if isinstance(t, ox.NamedNode) else t for t in quad.triple)
        )
    except ValueError as error:
        raise SyntaxError(f"an IRI of {quad} is not valid: {error}") from error


def _node(iri: str) -> ox.NamedNode:
    try:
        return ox.NamedNode(valid_iri(iri))
    except ValueError:  # dumps of the web hold addresses with a broken port, or a second #
        scheme, colon, rest = valid_iri(iri).partition(":")
        return ox.NamedNode(scheme + colon + quote(rest, safe="/%"))


def _header(quads: Iterator[Any], syntax: str, title: str) -> dict[str, Any]:
    names, imports, empty = [], [], True
    ontology = ox.NamedNode(OWL + "Ontology")
    for triple in quads:
        empty = False
        predicate = triple.predicate.value
        if predicate == _TYPE and triple.object == ontology:
            names.append(triple.subject.value)
        elif predicate == _VERSION:
            names.append(triple.object.value)
        elif predicate == _IMPORTS:
            imports.append(triple.object.value)
    if empty:
        raise BenchdeskError(f"{title} holds no triples.")
    return {"syntax": syntax, "names": names, "imports": imports}


def convert(file: str, syntax: str, target: Path, to: str = "rdfxml") -> dict[str, Any]:
    ox.serialize(triples(file, syntax), target, _FORMATS[to])
    return {"syntax": to}


def declare(file: str, syntax: str, target: Path, kinds: Mapping[str, str]) -> int:
    """Write RDF/XML without imports, declaring what the file uses of `kinds`. Say how many."""
    used: set[str] = set()

    def rewritten() -> Iterator[Any]:
        for triple in triples(file, syntax):
            used.update(term.value for term in triple.triple if term.value in kinds)
            if triple.predicate.value != _IMPORTS:
                yield triple
        for iri in sorted(used):
            declaration = ox.NamedNode(DECLARATIONS[kinds[iri]])
            yield ox.Quad(ox.NamedNode(iri), ox.NamedNode(_TYPE), declaration)

    ox.serialize(rewritten(), target, ox.RdfFormat.RDF_XML)
    return len(used)


def entities(file: str, syntax: str) -> list[tuple[str, str, str]]:
    """The IRI, kind and label of everything that the file declares or uses as a class."""
    found: set[tuple[str, str]] = set()
    labels: dict[str, str] = {}

    def note(term: Any, kind: str) -> None:
        if isinstance(term, ox.NamedNode) and not term.value.startswith(_BUILT_IN):
            found.add((term.value, kind))

    for subject, predicate, value, _ in triples(file, syntax):
        if predicate.value == _TYPE:
            if value.value in _DECLARED_BY:
                note(subject, _DECLARED_BY[value.value])
            elif not value.value.startswith(_BUILT_IN):
                note(subject, "individual")
                note(value, "class")
        elif predicate.value in _BETWEEN_CLASSES:
            note(subject, "class")
            note(value, "class")
        elif predicate.value == RDFS + "label" and isinstance(value, ox.Literal):
            english = (value.language or "").startswith("en")
            if english or subject.value not in labels:
                labels[subject.value] = value.value
    return [(iri, kind, labels.get(iri, "")) for iri, kind in sorted(found)]
