"""A conjunctive SPARQL query in the terms of Racer and of Konclude.

Both are asked for every variable, and `adapters.bindings` projects. Left to themselves, they
differ from SPARQL on duplicates and on what a variable that is not selected may stand for.
"""

import json
from collections import Counter
from collections.abc import Callable

from benchdesk.answers.taxonomy import THING
from benchdesk.engines.protocol import Request
from benchdesk.errors import UnsupportedError
from benchdesk.inputs import conjunctive
from benchdesk.inputs.conjunctive import Atom, Conjunctive, Entities, Term
from benchdesk.inputs.krss import symbol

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
    _refuse_what_konclude_gets_wrong(query.atoms)
    write = _writer(query, lambda term: f"<{term.text}>")
    # Asked the same property pattern twice, it crashes unless the subject has a class.
    typed = {atom.subject for atom in query.atoms if not atom.value}
    subjects = dict.fromkeys(a.subject for a in query.atoms if a.subject.kind == "variable")
    atoms = (*query.atoms, *(Atom(THING, term) for term in subjects if term not in typed))
    patterns = " . ".join(
        f"{write(atom.subject)} <{atom.iri}> {write(atom.value)}"
        if atom.value
        else f"{write(atom.subject)} <{_TYPE}> <{atom.iri}>"
        for atom in atoms
    )
    head = " ".join(f"?{name}" for name in _numbered(query).values())
    return _request(query, f"SELECT {head} WHERE {{ {patterns} }}")


def _refuse_what_konclude_gets_wrong(atoms: tuple[Atom, ...]) -> None:
    terms = Counter(term for atom in atoms for term in (atom.subject, atom.value))
    values = [atom.value for atom in atoms if atom.data and atom.value]
    for applies, fault in (
        (not _is_connected(atoms), "patterns that no variable links to the others"),
        (any(atom.subject == atom.value for atom in atoms), "a pattern such as ?x :p ?x"),
        (any(value.kind == "literal" for value in values), "a literal in a pattern"),
        (any(terms[value] > 1 for value in values), "a join on a data value"),
    ):
        if applies:
            raise UnsupportedError(f"Konclude gives wrong answers for {fault}.")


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
