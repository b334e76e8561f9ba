"""Resources and requests as class expressions, and the documents that carry those to an engine.

Each description stands in an axiom `SubClassOf(<carrier> description)`. Nothing else mentions a
carrier, so the axiom changes nothing that follows about any other name.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms
from benchdesk.inputs.axioms import Term

Axiom = tuple[Term, ...]
REQUEST, RESOURCE = "urn:benchdesk:request:", "urn:benchdesk:resource:"
MAX_PAIRS = 1_000_000
_DEEPEST = 100


def _said(axiom: Axiom) -> tuple[str, Term] | None:
    """The individual that an assertion is about, and the class that it puts it in."""
    name = str(axiom[0])
    if name == "ClassAssertion":
        return str(axiom[2]), axiom[1]
    if not name.endswith(("ObjectPropertyAssertion", "DataPropertyAssertion")):
        return None
    _, role, subject, value = axiom
    if isinstance(role, tuple):  # as RDF has it, which cannot assert an inverse
        role, subject, value = role[1], value, subject
    has = ("DataHasValue" if "Data" in name else "ObjectHasValue", role, value)
    return str(subject), ("ObjectComplementOf", has) if name.startswith("Negative") else has


def of_individuals(found: Iterable[Axiom], title: str) -> dict[str, Term]:
    """By IRI, all that is asserted of each named individual, as one class."""
    told: dict[str, set[Term]] = {}
    for subject, part in filter(None, map(_said, found)):
        told.setdefault(subject, set()).add(part)

    def whole(name: str, depth: int) -> Term:
        if depth > _DEEPEST:
            raise BenchdeskError(f"In {title}, anonymous individuals form a circle.")
        parts = sorted({rolled(part, depth) for part in told.get(name, ())}, key=axioms.write)
        if parts[1:]:
            return ("ObjectIntersectionOf", *parts)
        return parts[0] if parts else f"<{axioms.OWL}Thing>"

    def rolled(part: Term, depth: int) -> Term:
        if part[0] == "ObjectHasValue" and str(part[2]).startswith("_:"):
            return ("ObjectSomeValuesFrom", part[1], whole(str(part[2]), depth + 1))
        return part

    return {name[1:-1]: whole(name, 0) for name in sorted(told) if name.startswith("<")}


def resources(found: Sequence[Axiom], title: str) -> str:
    if not (described := of_individuals(found, title)):
        raise BenchdeskError(f"{title} holds no resources: it asserts nothing of any individual.")
    return axioms.ontology(_carried(RESOURCE, described))


def requests(found: Sequence[Axiom], known: Collection[Axiom], title: str) -> str:
    """The requests of a file, and what it adds to the `known` axioms besides.

    They are its individuals or, if it has none, the classes that it defines.
    """
    added = [a for a in found if axioms.is_logical(a) and not _said(a) and a not in known]
    described = of_individuals(found, title) or {
        name[1:-1]: name
        for axiom in added
        if axiom[0] == "EquivalentClasses"
        for name in axiom[1:]
        if isinstance(name, str)
    }
    if not described:
        raise BenchdeskError(
            f"{title} holds no request. Describe an individual in it, or define a class."
        )
    return axioms.ontology([*added, *_carried(REQUEST, described)])


def _carried(prefix: str, described: Mapping[str, Term]) -> Iterator[Term]:
    return (("SubClassOf", f"<{prefix}{iri}>", term) for iri, term in described.items())


def is_carrier(iri: str) -> bool:
    return iri.startswith((REQUEST, RESOURCE))


def carried(document: str) -> dict[str, Term]:
    """By carrier, the descriptions in a document in functional syntax."""
    return {
        iri: axiom[2]
        for axiom in axioms.parse(document)
        if axiom[0] == "SubClassOf" and is_carrier(iri := str(axiom[1])[1:-1])
    }
