"""Files that hold a hierarchy or a realisation: a program's result, or an expected answer.

Each reader refuses a file that is cut short or is something else, and none fetches an import.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT, Answer
from benchdesk.answers.taxonomy import NOTHING, THING, closure, taxonomy
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms
from benchdesk.inputs.owlxml import ELEMENTS
from benchdesk.inputs.syntax import head, sniff

_OWL = "http://www.w3.org/2002/07/owl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
_VOCABULARY = (_OWL, _TYPE.removesuffix("type"), _SUBCLASS.removesuffix("subClassOf"))

Operand = str | None  # an IRI, or None for anything without a name


@dataclass
class Stated:
    """What a result says about named classes and individuals."""

    superclasses: dict[str, set[str]] = field(default_factory=dict)
    types: dict[str, set[str]] = field(default_factory=dict)

    def add(self, axiom: str, operands: list[Operand]) -> None:
        named = [operand for operand in operands if operand]
        if axiom in ("SubClassOf", "ClassAssertion") and len(operands) != 2:
            raise ValueError(f"{axiom} takes two arguments")
        if axiom == "SubClassOf" and len(named) == 2:
            self.superclasses.setdefault(named[0], set()).add(named[1])
        elif axiom == "EquivalentClasses":
            for one, other in pairwise(named + named[:1]):
                self.superclasses.setdefault(one, set()).add(other)
        elif axiom == "ClassAssertion" and len(named) == 2:
            self.types.setdefault(named[1], set()).add(named[0])
        elif axiom == "Class" and named:
            self.superclasses.setdefault(named[0], set())
        elif axiom == "NamedIndividual" and named:
            self.types.setdefault(named[0], set())

    def answer(self, task: str) -> Answer:
        """Edges and types may be direct or redundant."""
        hierarchy = taxonomy(self.superclasses)
        if task == "classify" and not any(NOTHING in types for types in self.types.values()):
            return hierarchy
        if hierarchy.body is None:
            return INCONSISTENT
        above, empty = closure(hierarchy.body), {NOTHING, *hierarchy.body["unsatisfiable"]}
        if any(types & empty for types in self.types.values()):
            return INCONSISTENT
        universal = self.superclasses.get(THING, set())
        return rows.realisation(
            {
                individual: set().union(*(above.get(name, {name}) for name in types | universal))
                for individual, types in self.types.items()
            }
        )

    @property
    def classes(self) -> set[str]:
        return set(self.superclasses).union(*self.superclasses.values()) - {THING, NOTHING}


def read_ontology(file: Path) -> Stated:
    syntax = sniff(file)
    if syntax == "xml":
        root = re.search(r"<(?:[\w.-]+:)?(Ontology|RDF)[\s>]", head(file))
        syntax = "owlxml" if root and root[1] == "Ontology" else "rdfxml"
    if syntax == "functional":
        found = _functional(file)
    elif syntax == "owlxml":
        found = _owlxml(file)
    elif syntax in ("rdfxml", "turtle"):
        found = _rdf(file, syntax)
    else:
        raise BenchdeskError(
            f"{file.name} must be in functional syntax, OWL/XML, RDF/XML, Turtle or N-Triples."
        )
    stated = Stated()
    try:
        for axiom, operands in found:
            stated.add(axiom, operands)
    except (ValueError, SyntaxError, LookupError) as error:
        raise BenchdeskError(f"{file.name} cannot be read: {error}.") from error
    return stated


def _expanded(name: str, prefixes: dict[str, str]) -> str:
    prefix, colon, local = name.partition(":")
    if not colon or prefix not in prefixes:
        raise ValueError(f"{name[:80]} is no IRI, and has no declared prefix")
    return prefixes[prefix] + local


def _functional(file: Path) -> Iterator[tuple[str, list[Operand]]]:
    for axiom in axioms.parse(file.read_text("utf-8-sig")):
        name, *parts = tuple(axiom[1]) if axiom[0] == "Declaration" else axiom
        if f"{{{_OWL}}}{name}" not in ELEMENTS:
            raise ValueError(f"{str(name)[:80]} is not part of OWL")
        if name in ("SubClassOf", "EquivalentClasses", "ClassAssertion", *_DECLARED):
            yield str(name), [_operand(part) for part in parts]


def _operand(term: axioms.Term) -> Operand:
    if isinstance(term, tuple) or term.startswith("_:"):
        return None
    if not term.startswith("<") or not term.endswith(">"):
        raise ValueError(f"{term[:80]} is no IRI, and has no declared prefix")
    return term[1:-1]


_DECLARED = ("Class", "NamedIndividual")


def _owlxml(file: Path) -> Iterator[tuple[str, list[Operand]]]:
    prefixes, base, depth = {"owl": _OWL}, "", 0

    def iri(element: ElementTree.Element) -> Operand:
        if (short := element.get("abbreviatedIRI")) is not None:
            return _expanded(short if ":" in short else f":{short}", prefixes)
        text = element.get("IRI")
        if text is None or re.match(r"[A-Za-z][\w+.-]*:", text):
            return text
        if not base:
            raise ValueError(f"{text[:80]} is relative, and there is no xml:base")
        # The OWL API writes what is left after the base, and reads it back by appending.
        return base + text if text[:1] == "#" or base[-1] in "#/" else urljoin(base, text)

    with file.open("rb") as stream:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            depth += 1 if event == "start" else -1
            name = element.tag.removeprefix(f"{{{_OWL}}}")
            if element.tag not in ELEMENTS:
                raise ValueError(f"<{name}> is not part of OWL/XML")
            if (event, depth) == ("start", 1):
                base = element.get("{http://www.w3.org/XML/1998/namespace}base", "")
            elif (event, depth) == ("end", 1):
                parts = [part for part in element if part.tag != f"{{{_OWL}}}Annotation"]
                if name == "Prefix":
                    prefixes[element.attrib["name"].removesuffix(":")] = element.attrib["IRI"]
                elif name == "Declaration":
                    yield parts[0].tag.removeprefix(f"{{{_OWL}}}"), [iri(parts[0])]
                else:
                    yield name, [iri(part) for part in parts]
                element.clear()


def _rdf(file: Path, syntax: str) -> Iterator[tuple[str, list[Operand]]]:
    import pyoxigraph as ox

    if syntax == "rdfxml":  # Oxigraph takes XML that is cut short for whole, and reads only UTF-8
        content = ElementTree.tostring(ElementTree.parse(file).getroot(), "utf-8")
    else:
        content = file.read_text("utf-8-sig").encode()
    for triple in ox.parse(
        content, ox.RdfFormat.TURTLE if syntax == "turtle" else ox.RdfFormat.RDF_XML
    ):
        subject, target = triple.subject, triple.object
        if not isinstance(subject, ox.NamedNode) or not isinstance(target, ox.NamedNode):
            continue
        relation, name = triple.predicate.value, target.value.removeprefix(_OWL)
        if relation == _SUBCLASS:
            yield "SubClassOf", [subject.value, target.value]
        elif relation == _OWL + "equivalentClass":
            yield "EquivalentClasses", [subject.value, target.value]
        elif relation == _TYPE and name in _DECLARED:
            yield name, [subject.value]
        elif relation == _TYPE and (
            target.value in (THING, NOTHING) or not target.value.startswith(_VOCABULARY)
        ):
            yield "ClassAssertion", [target.value, subject.value]


def read_tree(file: Path, classes: Iterable[str]) -> Stated:
    """evOWLuator's indented text. It leaves out those of `classes` that are unsatisfiable."""
    stated = Stated()
    path: list[str] = []
    try:
        lines = file.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise BenchdeskError(f"{file.name} is not UTF-8 text.") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        depth = len(line) - len(line.lstrip("\t"))
        names = [name.strip("<>") for name in line[depth:].rstrip().split(" = ")]
        names = [re.sub("^owl:", _OWL, name) for name in names]
        if not all(re.fullmatch(r"[A-Za-z][\w+.-]*:\S+", name) for name in names):
            raise BenchdeskError(f"{file.name}, line {number}: write tabs, then full IRIs.")
        if depth > len(path) or (depth == 0) != (THING in names):
            raise BenchdeskError(f"{file.name}, line {number}: no path leads here from owl:Thing.")
        stated.add("EquivalentClasses", list(names))
        if depth:
            stated.add("SubClassOf", [names[0], path[depth - 1]])
        path[depth:] = names[:1]
    if listed := stated.classes:
        for name in set(classes) - listed:
            stated.add("SubClassOf", [name, NOTHING])
    return stated
