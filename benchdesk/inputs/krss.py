"""KRSS, and Racer's dialect of it: forms in brackets, as in Lisp. Standard library only."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import quote, unquote

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.axioms import OWL

NAMESPACE = "urn:krss:"
_BUILT_IN = {"top": "Thing", "bottom": "Nothing"}
_TOKEN = re.compile(
    r"""(?P<comment>;[^\r\n]*+ | \#\|.*?\|\#) | (?P<unended>\#\|)
      | (?P<open>['`,@\#]*+\() | (?P<close>\))
      | (?P<string>"(?:[^"\\]++|\\.)*+")
      | (?P<symbol>(?:\|(?:[^|\\]++|\\.)*+\| | \\. | [^\s()";|\\])++)
      | (?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
# After these comes the name of a role, an individual or a knowledge base.
_NAMES_NO_CLASS = re.compile(
    r"define-.*(role|attribute|individual)|in-.*|instance|related|some|all|inv", re.IGNORECASE
)


def forms(text: str, title: str) -> Iterator[list[str]]:
    """The tokens of each form, without comments."""
    tokens: list[str] = []
    depth = start = 0

    def fault(offset: int, what: str) -> BenchdeskError:
        return BenchdeskError(f"{title}, line {text.count(chr(10), 0, offset) + 1}: {what}.")

    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "comment":
            continue
        if kind in ("stray", "unended"):
            raise fault(token.start(), f"this {token[0]} is never closed")
        if not depth:
            if kind != "open":
                raise fault(token.start(), f"{token[0][:30]} stands outside any brackets")
            tokens, start = [], token.start()
        tokens.append(token[0])
        depth += (kind == "open") - (kind == "close")
        if not depth:
            yield tokens
    if depth:
        raise fault(start, "this bracket is never closed")


def class_names(text: str, title: str) -> set[str]:
    """The symbols that may be classes, as they are written."""
    names: set[str] = set()
    others: set[str] = set()
    for tokens in forms(text, title):
        for before, token in pairwise(tokens):
            if re.match(r"[^\W\d]|\|", token) and not before.endswith("("):
                name = token if "|" in token else token.lower()
                (others if _NAMES_NO_CLASS.fullmatch(before) else names).add(name)
    return names - others


def iri(name: str, *, barred: bool) -> str:
    """The IRI under which a symbol is known to every engine. Lisp folds case outside bars."""
    if barred and ":" in name:
        return name
    name = name if barred and not name.isupper() else name.lower()
    if name.strip("*") in _BUILT_IN and not barred:
        return OWL + _BUILT_IN[name.strip("*")]
    return NAMESPACE + "".join(c if c.isalnum() or c in "-_." else quote(c, safe="") for c in name)


def symbol(name: str) -> str:
    """The reverse of `iri`."""
    local = unquote(name.removeprefix(NAMESPACE)) if name.startswith(NAMESPACE) else name
    if local != name and local == local.lower() and re.fullmatch(r"[^\W\d][\w*+./<=>?!-]*", local):
        return local
    return "|" + re.sub(r"[\\|]", r"\\\g<0>", local) + "|"
