"""Where a SPARQL text goes wrong, found without any data."""

import re
from typing import NamedTuple

from benchdesk.plan import sparql


class Mistake(NamedTuple):
    line: int
    column: int
    message: str


def first_mistake(text: str, *, update: bool = False) -> Mistake | None:
    """Oxigraph has no parser apart, so the text is put to an empty store, unless it would fetch."""
    import pyoxigraph

    if sparql.reaches_out(text) or not text.strip():
        return None
    searched = 0
    for part in [text] if update else sparql.split(text) or [text]:
        try:
            (pyoxigraph.Store().update if update else pyoxigraph.Store().query)(part)
        except SyntaxError as error:
            return _located(error.msg, part, text, searched)
        except (RuntimeError, OSError):  # it was understood, and could not be carried out
            continue
        searched = max(searched, text.find(part))
    return None


def _located(message: str, part: str, text: str, searched: int) -> Mistake:
    place = re.search(r"at (\d+):(\d+)", message)
    lines = part.split("\n")
    line, column = (int(place[1]), int(place[2])) if place else (1, 1)
    offset = min(sum(len(each) + 1 for each in lines[: line - 1]) + column - 1, len(part))
    tokens = list(sparql.TOKEN.finditer(part))
    declared = set(re.findall(r"(?i)prefix\s*([\w.-]*):", part))
    unknown = [
        t
        for t in tokens
        if t.lastgroup == "name" and ":" in t[0] and t[0].partition(":")[0] not in declared
    ]
    if unknown:
        offset, cause = (
            unknown[0].start(),
            f"The prefix {unknown[0][0].partition(':')[0]}: is not declared.",
        )
    elif [t[0] for t in tokens].count("{") > [t[0] for t in tokens].count("}"):
        offset, cause = len(part), "A closing } is missing."
    else:
        cause = "This is not valid SPARQL."
    # `part` may have gained the prefixes above it, so places are counted back from its end.
    tail = part[offset:]
    start = text.find(part, searched)
    offset = start + offset if start >= 0 else max(text.rfind(tail) if tail else len(text), 0)
    return Mistake(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset), cause)
