"""SPARQL queries simple enough to be put to a reasoner that has no SPARQL."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs.preparer import Entity, local_name
from benchdesk.plan import sparql

Entities = Callable[[], Iterable[Entity]] | None  # None before anything is loaded
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


class Term(NamedTuple):
    kind: Literal["variable", "iri", "literal"]
    text: str
    datatype: str = ""
    language: str = ""


class Atom(NamedTuple):
    """`subject` is an instance of the class `iri` or, with a `value`, has that property."""

    iri: str
    subject: Term
    value: Term | None = None
    data: bool = False  # it is a data property


@dataclass(frozen=True)
class Conjunctive:
    """As in SPARQL, every variable stands for something named, whether it is selected or not."""

    ask: bool
    selected: tuple[str, ...]
    distinct: bool
    atoms: tuple[Atom, ...]

    @property
    def variables(self) -> list[str]:
        terms = (term for atom in self.atoms for term in (atom.subject, atom.value))
        return list(dict.fromkeys(term.text for term in terms if term and term.kind == "variable"))


def parse(text: str, entities: Entities = None) -> Conjunctive:
    """Raises `UnsupportedError`, with the reason, for a query that is not conjunctive."""
    query = _shape(text)
    if entities is None:
        return query
    known = {(entity.iri, entity.kind) for entity in entities()}
    atoms = []
    for atom in query.atoms:
        data = (atom.iri, "data property") in known
        wanted = "object property" if atom.value else "class"
        if not data and (atom.iri, wanted) not in known:
            what = "an object or data property" if atom.value else "a class"
            raise UnsupportedError(f"{local_name(atom.iri)} is not {what} of the ontology.")
        if atom.value and atom.value.kind == ("iri" if data else "literal"):
            raise UnsupportedError(f"{local_name(atom.iri)} cannot have that sort of value.")
        for term in (atom.subject, atom.value):
            if term and term.kind == "iri" and (term.text, "individual") not in known:
                raise UnsupportedError(f"{local_name(term.text)} is no individual of the ontology.")
        atoms.append(atom._replace(data=data))
    return Conjunctive(query.ask, query.selected, query.distinct, tuple(atoms))


@lru_cache(maxsize=4096)
def _shape(text: str) -> Conjunctive:
    from rdflib.plugins.sparql import prepareQuery

    if sparql.is_intricate(text):
        raise UnsupportedError("The query is too long or too deeply nested to be translated.")
    try:
        root = prepareQuery(text).algebra
    except Exception as error:  # rdflib raises plain Exception for an unknown prefix
        raise BenchdeskError(f"This is not valid SPARQL: {error}") from error
    if root.name not in ("SelectQuery", "AskQuery") or root.datasetClause:
        raise UnsupportedError("Only SELECT and ASK without FROM can be translated.")
    distinct = root.p.name == "Distinct"
    part = root.p.p if distinct else root.p
    atoms = tuple(_atom(*triple) for triple in _triples(part.p if part.name == "Project" else part))
    if not atoms:
        raise UnsupportedError("The query has no pattern.")
    ask = root.name == "AskQuery"
    return Conjunctive(ask, () if ask else tuple(map(str, root.PV)), distinct, atoms)


def _triples(part: Any) -> list[Any]:
    if part.name == "BGP":
        return list(part.triples)
    if part.name == "Join":
        return _triples(part.p1) + _triples(part.p2)
    names = {"LeftJoin": "OPTIONAL", "Slice": "LIMIT or OFFSET", "OrderBy": "ORDER BY"}
    names |= {"Extend": "an expression or aggregate", "ToMultiSet": "a subquery or VALUES"}
    name = names.get(part.name, part.name.upper())
    raise UnsupportedError(f"Only plain triple patterns can be translated, not {name}.")


def _atom(subject: Any, predicate: Any, value: Any) -> Atom:
    from rdflib import URIRef

    if not isinstance(predicate, URIRef):
        raise UnsupportedError("A property must be named: no variable and no path.")
    if _term(subject).kind == "literal":
        raise UnsupportedError("A literal cannot be a subject.")
    if str(predicate) != _TYPE:
        return Atom(str(predicate), _term(subject), _term(value), _term(value).kind == "literal")
    if not isinstance(value, URIRef):
        raise UnsupportedError("A class must be named.")
    return Atom(str(value), _term(subject))


def _term(term: Any) -> Term:
    import rdflib

    if isinstance(term, rdflib.BNode):
        raise UnsupportedError("Engines differ on what a blank node asks for. Use a variable.")
    if isinstance(term, rdflib.Literal):
        return Term("literal", str(term), str(term.datatype or ""), term.language or "")
    return Term("variable" if isinstance(term, rdflib.Variable) else "iri", str(term))
