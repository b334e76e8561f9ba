"""A conjunctive SPARQL query in the terms of Racer and of Konclude.

Both are asked for every variable, and `adapters.bindings` projects. Left to themselves, they
differ from SPARQL on duplicates and on what a variable that is not selected may stand for.
"""

import json
from collections.abc import Callable

from benchdesk.answers.rows import XSD
from benchdesk.engines.adapters.racer_wire import symbol
from benchdesk.engines.protocol import Request
from benchdesk.errors import UnsupportedError
from benchdesk.inputs import conjunctive
from benchdesk.inputs.conjunctive import Atom, Conjunctive, Entities, Term

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def _numbered(query: Conjunctive) -> dict[str, str]:
    """Racer would take ?x and ?X for one variable."""
    return {name: f"x{number}" for number, name in enumerate(query.variables, 1)}


def _request(query: Conjunctive, text: str) -> Request:
    plan = {
        "ask": query.ask,
        "distinct": query.distinct,
        "selected": query.selected,
        "variables": query.variables,
        "sent": list(_numbered(query).values()),
    }
    return Request("query", text, detail=json.dumps(plan))


def _writer(query: Conjunctive, constant: Callable[[Term], str]) -> Callable[[Term], str]:
    names = _numbered(query)
    return lambda term: f"?{names[term.text]}" if term.kind == "variable" else constant(term)


def as_nrql(text: str, entities: Entities) -> Request:
    query = conjunctive.parse(text, entities)
    if any(atom.data for atom in query.atoms):
        raise UnsupportedError("nRQL's variables stand for individuals, not for data values.")
    write = _writer(query, lambda term: symbol(term.text))
    atoms = [
        f"({' '.join(write(t) for t in (atom.subject, atom.value) if t)} {symbol(atom.iri)})"
        for atom in query.atoms
    ]
    body = atoms[0] if len(atoms) == 1 else f"(and {' '.join(atoms)})"
    head = " ".join(f"?{name}" for name in _numbered(query).values())
    return _request(query, f"(retrieve ({head}) {body})")


def as_konclude_select(text: str, entities: Entities) -> Request:
    """Always a plain SELECT: Konclude's ASK is wrong both ways, and its DISTINCT crashes it."""
    query = conjunctive.parse(text, entities)
    if not _is_connected(query.atoms):
        raise UnsupportedError(
            "Konclude answers wrongly unless variables link every pattern to the others."
        )
    write = _writer(query, _konclude_constant)
    patterns = " . ".join(
        f"{write(atom.subject)} <{atom.iri}> {write(atom.value)}"
        if atom.value
        else f"{write(atom.subject)} <{_TYPE}> <{atom.iri}>"
        for atom in query.atoms
    )
    head = " ".join(f"?{name}" for name in _numbered(query).values())
    return _request(query, f"SELECT {head} WHERE {{ {patterns} }}")


def _konclude_constant(term: Term) -> str:
    if term.kind == "iri":
        return f"<{term.text}>"
    if term.language or any(character in term.text for character in '"\\\r\n'):
        raise UnsupportedError("Konclude finds no literal that has a language tag or an escape.")
    return f'"{term.text}"^^<{term.datatype or XSD + "string"}>'


def _is_connected(atoms: tuple[Atom, ...]) -> bool:
    left = [
        {term.text for term in (atom.subject, atom.value) if term and term.kind == "variable"}
        for atom in atoms
    ]
    reached = set(left[0])
    while linked := [names for names in left if names & reached]:
        reached = reached.union(*linked)
        left = [names for names in left if names not in linked]
    return not left
