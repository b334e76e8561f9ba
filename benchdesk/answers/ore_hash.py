"""The 32-bit hash by which the ORE framework compares results.

It is a sum over a result's axioms, among them one that puts each otherwise unplaced class or
individual under owl:Thing. A canonical answer need not list those, so a hash is used in two parts:
that of the ontology's names alone, and the excess that the answer adds to it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from benchdesk.answers.answer import Body
from benchdesk.answers.taxonomy import NOTHING, THING

CONSISTENT, INCONSISTENT = 544085478, 627700006
EMPTY = -1271608333  # what the framework makes of a result that it cannot read
_WRAP = 1 << 32
_PREFIXES = {
    "http://www.w3.org/2002/07/owl#": "owl:",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2001/XMLSchema#": "xsd:",
    "http://www.w3.org/XML/1998/namespace": "xml:",
}


def excess(stored: int, task: str, names: Iterable[str]) -> int:
    """Of a stored hash. `names` are the classes or, for realise, the individuals."""
    if task == "realise":
        return (stored - EMPTY - sum(_typed(THING, name) for name in set(names))) % _WRAP
    return (stored - EMPTY - sum(_below(name, THING) for name in set(names))) % _WRAP


def excesses(body: Body) -> set[int]:
    """Those that a hierarchy or a realisation can have."""
    if body["kind"] == "table":
        return {sum(_typed(name[1:-1], who[1:-1]) for who, name in body["rows"]) % _WRAP}
    roots = [place for place, parents in enumerate(body["parents"]) if not parents]
    # A canonical hierarchy does not say whether its only root is equivalent to owl:Thing.
    tops = [None, *roots] if len(roots) == 1 else [None]
    return {each % _WRAP for top in tops for each in _of_hierarchy(body, top)}


def _of_hierarchy(body: Body, top: int | None) -> Iterator[int]:
    groups, empty = body["groups"], body["unsatisfiable"]
    leaders = [THING if place == top else max(group) for place, group in enumerate(groups)]
    total = _equivalent([NOTHING, *empty]) - sum(_below(name, THING) for name in empty)
    for place, (group, parents) in enumerate(zip(groups, body["parents"], strict=True)):
        total += _equivalent(group + [THING] * (place == top))
        total -= sum(_below(name, THING) for name in group)
        if place != top:
            above = [leaders[each] for each in parents] or [THING]
            total += sum(_below(leaders[place], name) for name in above)
    yield total
    if len(groups) == (top is not None):  # a result without an edge is given this one
        yield total + _below(NOTHING, THING)


def _below(name: str, parent: str) -> int:
    return _joined(_SUBCLASS, _entity(name), _BLANK, _entity(parent), _END)


def _typed(name: str, individual: str) -> int:
    return _joined(_ASSERTION, _entity(name), _BLANK, _entity(individual), _END)


def _equivalent(names: list[str]) -> int:
    if len(names) < 2:
        return 0
    members = (part for name in sorted(names, key=_split) for part in (_entity(name), _BLANK))
    return _joined(_EQUIVALENT, *members, _END)


def _split(iri: str) -> tuple[str, str]:
    """Into a namespace and the longest XML name that ends it, as the OWL API does."""
    ending = re.match(r"[\w.-]*[^\W\d]", iri[::-1])
    cut = len(iri) - (ending.end() if ending else 0)
    return iri[:cut], iri[cut:]


@lru_cache(1 << 16)
def _entity(iri: str) -> tuple[int, int]:
    namespace, name = _split(iri)
    return _piece(_PREFIXES[namespace] + name if namespace in _PREFIXES else f"<{iri}>")


def _piece(text: str) -> tuple[int, int]:
    """Java's hash of a text, and the factor by which that text shifts the hash of one before it."""
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")
    code = 0
    for unit in units:
        code = (code * 31 + unit) % _WRAP
    return code, pow(31, len(units), _WRAP)


def _joined(*pieces: tuple[int, int]) -> int:
    code = 0
    for own, shift in pieces:
        code = (code * shift + own) % _WRAP
    return code


_SUBCLASS, _ASSERTION, _EQUIVALENT, _BLANK, _END = map(
    _piece, ("SubClassOf(", "ClassAssertion(", "EquivalentClasses(", " ", ")")
)
