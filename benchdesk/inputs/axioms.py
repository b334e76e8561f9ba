"""Functional syntax as nested terms: to pick axioms apart, write some of them, and show them."""

import re
from collections.abc import Callable, Iterable, Iterator

from benchdesk.errors import BenchdeskError

Term = str | tuple["Term", ...]  # an IRI in brackets or a literal; or a constructor and its parts

MAX_DEPTH = 400  # what walks a term recurses
_TOKEN = re.compile(
    r'\#.*|("(?:[^"\\]++|\\[\s\S])*+"?(?:\^\^|@[\w-]+)?|<[^<>\n]*+>|[()=]|[^\s()<>"=]++|\S)'
)
OWL = "http://www.w3.org/2002/07/owl#"
_STANDARD = {
    "owl": OWL,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def parse(text: str) -> Iterator[tuple[Term, ...]]:
    """The axioms of an ontology, without annotations and with every IRI in full.

    A `ValueError` says what is wrong with a text that is cut short or is something else.
    """
    prefixes = dict(_STANDARD)
    stack: list[list[Term]] = [[]]
    before, whole = "", False
    for token in filter(None, _TOKEN.findall(text)):
        top = stack[-1]
        if whole or (token == ")" and len(stack) == 1):
            raise ValueError(f"{token[:80]} is out of place")
        if token == "(":  # only the list of a key has no constructor before it
            stack.append([top.pop() if before.isalpha() else ""])
            if len(stack) > MAX_DEPTH + 2:  # the text and the ontology are no levels of an axiom
                raise ValueError(f"an axiom is nested over {MAX_DEPTH} deep")
        elif token == ")":
            name, *parts = term = tuple(stack.pop())
            whole = name == "Ontology" and len(stack) == 1
            if name == "Prefix":
                prefix, _, namespace = map(str, parts)
                prefixes[prefix.removesuffix(":")] = namespace[1:-1]
            elif len(stack) == 2 and name not in ("Annotation", "Import"):
                yield term
            elif name != "Annotation":
                stack[-1].append(term)
        else:
            full = token if top[:1] == ["Prefix"] else _in_full(token, prefixes)
            top.append(f"{top.pop()}{full}" if before.endswith('"^^') else full)
        before = token
    if not whole:
        raise ValueError("it ends before its closing bracket")


def _in_full(token: str, prefixes: dict[str, str]) -> str:
    prefix, colon, local = token.partition(":")
    if not colon or token[0] in '<"' or prefix == "_":
        return token
    if prefix not in prefixes:
        raise ValueError(f"{token[:80]} is no IRI, and has no declared prefix")
    return f"<{prefixes[prefix]}{local}>"


def read(text: str, title: str) -> list[tuple[Term, ...]]:
    try:
        return list(parse(text))
    except ValueError as error:
        raise BenchdeskError(f"{title} cannot be read: {error}.") from error


def write(term: Term) -> str:
    return term if isinstance(term, str) else f"{term[0]}({' '.join(map(write, term[1:]))})"


def ontology(axioms: Iterable[Term]) -> str:
    return "Ontology(\n" + "".join(f"{write(axiom)}\n" for axiom in axioms) + ")\n"


def signature(term: Term) -> set[str]:
    if isinstance(term, str):
        return {term[1:-1]} if term.startswith("<") else set()
    return set().union(*map(signature, term[1:]))


def is_logical(axiom: tuple[Term, ...]) -> bool:
    return axiom[0] != "Declaration" and "Annotation" not in str(axiom[0])


# With "Object" and "Data" left out of the constructor. A word stands between any number of parts.
_BETWEEN = {
    "IntersectionOf": "and",
    "UnionOf": "or",
    "SomeValuesFrom": "some",
    "AllValuesFrom": "only",
    "HasValue": "value",
    "SubClassOf": "SubClassOf",
    "EquivalentClasses": "EquivalentTo",
    "DisjointClasses": "DisjointWith",
    "SubPropertyOf": "SubPropertyOf",
    "EquivalentProperties": "EquivalentTo",
    "DisjointProperties": "DisjointWith",
    "InverseProperties": "InverseOf",
    "PropertyDomain": "Domain",
    "PropertyRange": "Range",
    "PropertyChain": "o",
    "SameIndividual": "SameAs",
    "DifferentIndividuals": "DifferentFrom",
}
_PATTERNS = {
    "ComplementOf": "not {0}",
    "InverseOf": "inverse {0}",
    "HasSelf": "{0} Self",
    "MinCardinality": "{1} min {0} {2}",
    "MaxCardinality": "{1} max {0} {2}",
    "ExactCardinality": "{1} exactly {0} {2}",
    "ClassAssertion": "{1} Type {0}",
    "PropertyAssertion": "{1} {0} {2}",
    "NegativePropertyAssertion": "not ({1} {0} {2})",
}


def readable(term: Term, name: Callable[[str], str], depth: int = 0) -> str:
    """In the manner of Manchester syntax."""
    if isinstance(term, str):
        return name(term[1:-1]) if term.startswith("<") else term.partition("^^<")[0]
    constructor = re.sub("Object|Data(?!type)", "", str(term[0]))
    inner = depth + 1 + (constructor == "DisjointClasses")
    parts = [readable(part, name, inner) for part in term[1:]]
    many = len(parts) > 2 and constructor.startswith(("Disjoint", "Different"))
    if constructor == "OneOf":
        return f"{{{', '.join(parts)}}}"
    if constructor in _BETWEEN and not many:
        text = f" {_BETWEEN[constructor]} ".join(parts)
    elif constructor in _PATTERNS:
        text = _PATTERNS[constructor].format(*parts, "", "", "").strip()
    else:
        text = f"{constructor.removesuffix('Property')}: {', '.join(parts)}"
    return f"({text})" if depth > 1 else text
