"""A query about one variable, as the retrieval of the instances of a class expression."""

import json

from benchdesk.engines.protocol import Request
from benchdesk.errors import UnsupportedError
from benchdesk.inputs import conjunctive
from benchdesk.inputs.conjunctive import Atom, Entities
from benchdesk.inputs.preparer import local_name


def as_retrieval(text: str, entities: Entities) -> Request:
    """A `retrieve` request. Its `detail` holds the variable, the form and the conditions."""
    query = conjunctive.parse(text, entities)
    if len(query.variables) != 1 or not set(query.selected) <= set(query.variables):
        # A second variable must stand for a named individual, which no class expression can say.
        raise UnsupportedError("Instance retrieval answers only queries with one variable.")
    conditions = [_condition(atom) for atom in query.atoms]
    shown = " and ".join(sorted(text for text, _ in conditions))
    detail = {"variable": query.variables[0], "ask": query.ask, "of": [c for _, c in conditions]}
    return Request("retrieve", f"instances of {shown}", detail=json.dumps(detail))


def _condition(atom: Atom) -> tuple[str, list[str]]:
    name, value = local_name(atom.iri), atom.value
    if atom.subject.kind != "variable":
        if value is None or value.kind != "variable" or atom.data:
            raise UnsupportedError("Each pattern must be about the individual that is asked for.")
        source = atom.subject.text
        return f"(inverse {name} value {local_name(source)})", ["inverse", atom.iri, source]
    if value is None:
        return name, ["class", atom.iri]
    if value.kind == "variable":
        return f"({name} Self)", ["self", atom.iri]
    if value.kind == "iri":
        return f"({name} value {local_name(value.text)})", ["value", atom.iri, value.text]
    return f'({name} value "{value.text}")', ["data", atom.iri, *value[1:]]
