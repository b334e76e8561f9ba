"""Canonical tables: query results, instances and realisations.

Rows are a multiset. Literals are compared by value, since stores rewrite `01` as `1`, and blank
nodes by what stands around them, since their labels mean nothing.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation

from benchdesk.answers.answer import Answer, Body, digest
from benchdesk.answers.taxonomy import THING

Row = Sequence[str]  # terms as the functions below write them; "" is unbound

XSD = "http://www.w3.org/2001/XMLSchema#"
_INTEGERS = re.compile(
    r"(non(Nega|Posi)tive|(nega|posi)tive)Integer|(unsigned)?(long|int|short|byte)|integer", re.I
)
# SPARQL leaves the precision of division and the order of summing to the engine.
_DIGITS = {"decimal": 15, "double": 12, "float": 6}


def iri(value: str) -> str:
    return f"<{value}>"


def blank(label: str) -> str:
    return f"_:{label}"


def literal(text: str, datatype: str | None, language: str | None) -> str:
    if language:
        return f'"{text}"@{language.lower()}'
    if not datatype or datatype == XSD + "string":
        return f'"{text}"'
    name = datatype.removeprefix(XSD)
    if name != datatype:
        text, name = _by_value(text, name)
        return f'"{text}"^^xsd:{name}'
    return f'"{text}"^^<{datatype}>'


def _by_value(text: str, name: str) -> tuple[str, str]:
    try:
        if _INTEGERS.fullmatch(name):
            return str(int(text)), "integer"
        if name == "decimal":
            number = Decimal(text)
            whole_digits = max(number.adjusted() + 1, 0)
            if number.is_finite() and whole_digits < 1000:
                number = Decimal(f"{number:.{max(_DIGITS[name], whole_digits + 6) - 1}e}")
                plain = f"{number:f}"
                return (
                    plain.rstrip("0").rstrip(".") if "." in plain else plain
                ) if number else "0", name
        if name in ("double", "float"):
            return f"{float(text):.{_DIGITS[name]}g}", name
    except (ValueError, InvalidOperation):
        return text, name
    if name == "boolean":
        return {"1": "true", "0": "false"}.get(text, text), name
    if name in ("dateTime", "dateTimeStamp", "time", "date"):
        text = re.sub(r"(\.\d*?)0*(?=[Z+-]|$)", lambda match: match[1].rstrip("."), text)
        return re.sub(r"[+-]00:00$", "Z", text), name.removesuffix("Stamp")
    return text, name


def table(columns: Sequence[str], rows: Iterable[Row]) -> Answer:
    order = sorted(range(len(columns)), key=columns.__getitem__)
    given = _relabelled([[row[index] for index in order] for row in rows])
    # Engines differ on whether `SELECT *` lists a variable that is never bound.
    bound = [place for place in range(len(order)) if any(row[place] for row in given)]
    if given and len(bound) < len(order):
        given = [[row[place] for place in bound] for row in given]
    names = [columns[order[place]] for place in bound]
    body = {"kind": "table", "columns": names, "rows": sorted(given)}
    return Answer(digest(body), len(given), body, in_order=given)


def as_text(body: Body) -> Answer:
    """A table as CSV has it: without datatypes, languages, or the brackets around IRIs."""

    def plain(term: str) -> str:
        text = (
            term[1:-1]
            if term[:1] == "<"
            else term[1:].rpartition('"')[0]
            if term[:1] == '"'
            else term
        )
        return _by_value(text, "double")[0]

    return table(body["columns"], ([plain(term) for term in row] for row in body["rows"]))


def graph(triples: Iterable[Row]) -> Answer:
    return table(("1 subject", "2 predicate", "3 object"), set(map(tuple, triples)))


def individuals(names: Iterable[str]) -> Answer:
    return table(("individual",), ([iri(name)] for name in set(names)))


def realisation(types: Mapping[str, Iterable[str]]) -> Answer:
    """From all the classes of each individual, indirect ones included."""
    rows = (
        (iri(individual), iri(name))
        for individual, names in types.items()
        for name in set(names) - {THING}
    )
    return table(("individual", "type"), rows)


def _relabelled(rows: list[list[str]]) -> list[list[str]]:
    """Name each blank node after its surroundings, by colour refinement.

    Equal results always get equal names. Nodes that nothing tells apart share one.
    """
    places: dict[str, list[list[str]]] = {}
    for row in rows:
        for term in row:
            if term.startswith("_:"):
                places.setdefault(term, []).append(row)
    if not places:
        return rows
    colours = dict.fromkeys(places, "_:")
    for _ in range(_MAX_ROUNDS):
        before = len(set(colours.values()))
        colours = {
            node: blank(
                digest(
                    sorted(
                        [colours[node], *("*" if t == node else colours.get(t, t) for t in row)]
                        for row in around
                    )
                )[1:13]
            )
            for node, around in places.items()
        }
        if len(set(colours.values())) in (before, len(colours)):
            break
    return [[colours.get(term, term) for term in row] for row in rows]


_MAX_ROUNDS = 8  # a chain of n blank nodes would take n rounds to tell apart fully
