"""What a SPARQL server sends back. A result that is not whole is an error."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.errors import BenchdeskError

_NODE = r"<[^>]*+>|_:\S+?"
_TRIPLE = re.compile(
    rf'({_NODE})\s*({_NODE})\s*(?:({_NODE})|"((?:[^"\\]++|\\.)*+)"(?:@([\w-]+)|\^\^<([^>]*)>)?)\s*\.'
)
_ESCAPE = re.compile(r"\\(?:u(\w{4})|U(\w{8})|(.))")
_TRUTH = {True: True, "true": True, False: False, "false": False}
_LETTERS = dict(zip("tbnrf", "\t\b\n\r\f", strict=True))


def refuse_partial(headers: Mapping[str, str]) -> None:
    """Virtuoso cuts a result at a number of rows or after some time, and still says 200."""
    if limit := headers.get("x-sparql-maxrows"):
        raise BenchdeskError(f"The server cut the result off at {limit} rows (ResultSetMaxRows).")
    if headers.get("x-sql-state") == "S1TAT":
        raise BenchdeskError("The server cut the result off at its own time limit.")


def _broken(end: bytes | str) -> BenchdeskError:
    return BenchdeskError(f"The server's result is cut off or broken. It ends {end[-200:]!r}")


def solutions(body: bytes) -> Answer:
    try:
        result = json.loads(body)
        if "boolean" in result:
            return yes_or_no(_TRUTH[result["boolean"]])
        names, found = result["head"]["vars"], result["results"]["bindings"]
        if names == ["__ASK_RETVAL"]:  # Virtuoso's
            return yes_or_no(any(row[names[0]]["value"] == "1" for row in found))
        total = result.get("meta", {}).get("result-size-total", 0)  # QLever's
        if total > len(found):
            raise BenchdeskError(f"The server sent {len(found)} of {total} rows.")
        return rows.table(names, ([_term(row.get(name)) for name in names] for row in found))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise _broken(body) from error


def first_row_end(body: bytes, *, triples: bool) -> int:
    """After how many bytes a result that has rows has given a whole one."""
    if triples:
        line = re.search(rb"(?m)^[ \t]*[<_].*", body)
        return line.end() if line else len(body)
    text = body.decode("latin-1")  # which keeps the offsets
    start = re.search(r'"bindings"\s*:\s*\[\s*(?=\{)', text)
    return json.JSONDecoder().raw_decode(text, start.end())[1] if start else len(body)


def _term(term: Any) -> str:
    if term is None:
        return ""
    if term["type"] in ("literal", "typed-literal"):
        return rows.literal(term["value"], term.get("datatype"), term.get("xml:lang"))
    return {"uri": rows.iri, "bnode": rows.blank}[term["type"]](term["value"])


def graph(body: bytes) -> Answer:
    try:
        return rows.graph(_triples(body.decode()))
    except (ValueError, OverflowError) as error:
        raise _broken(body) from error


def _triples(text: str) -> Iterator[list[str]]:
    for line in map(str.strip, text.split("\n")):
        if match := _TRIPLE.fullmatch(line):
            subject, predicate, node, value, language, datatype = map(_unescaped, match.groups(""))
            yield [subject, predicate, node or rows.literal(value, datatype, language)]
        elif line and not line.startswith("# Empty"):  # Fuseki reports a timeout in a comment
            raise _broken(line)


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1] or match[2]
        return chr(int(code, 16)) if code else _LETTERS.get(match[3], match[3])

    return _ESCAPE.sub(character, text)
