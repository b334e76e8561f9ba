"""Where a SPARQL text goes wrong, found without any data."""

import re
import uuid
from typing import NamedTuple

from benchdesk.plan import sparql

_DOOMED = "DROP GRAPH <urn:benchdesk:absent> ;\n"
_ABSENT = uuid.uuid4().hex  # a variable that no query has


class Mistake(NamedTuple):
    line: int
    column: int
    message: str


def first_mistake(text: str, *, update: bool = False) -> Mistake | None:
    if not text.strip():
        return None
    before = ""
    for part in [text] if update else sparql.split(text) or [text]:
        if not sparql.is_intricate(part) and (message := _complaint(part, update)):
            return _located(message, part, text, max(text.find(before), 0))
        before = part
    return None


def _complaint(text: str, update: bool) -> str:
    """Oxigraph has no parser apart, so it is given a request that fails right after parsing."""
    import pyoxigraph as ox

    try:
        if update:
            ox.Store().update(_DOOMED + text)
        else:
            ox.Store().query(text, substitutions={ox.Variable(_ABSENT): ox.Literal("")})
    except SyntaxError as error:
        return re.sub(r"at (\d+)", lambda at: f"at {int(at[1]) - update}", error.msg, count=1)
    except (RuntimeError, UnicodeEncodeError):
        pass
    return ""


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
