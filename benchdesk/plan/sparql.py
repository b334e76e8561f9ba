"""What benchdesk must know of a SPARQL text without running it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from benchdesk.errors import BenchdeskError

MAX_CHARACTERS = 256 << 20  # of a file's queries, once each has its prefixes
# Parsers recurse, and try some rules twice at each level. Past these they may crash or never end.
_MOST_SYMBOLS, _MOST_LEVELS = 2000, 16
# What fails to be a string or a name is passed over whole, or it would be read again and again.
TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
      | (?P<string>\"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?'''
                  | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+')
      | "(?:\\.|[^"\\\n])*+ | '(?:\\.|[^'\\\n])*+
      | (?P<iri><[^<>"{}|^`\\\s]*+>)
      | (?P<variable>[?$]\w+)
      | (?P<name>(?:\w[\w.-]{0,200}+)?:(?:[\w.:%-]|\\.)*+ | @[\w-]+)
      | (?P<word>\w+)
      | (?P<bracket>[{}])""",
    re.VERBOSE | re.DOTALL,
)
_PROLOGUE = {"PREFIX", "BASE"}
_FORMS = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}
_UPDATES = {"INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD"}


def _words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each bare word in upper case, with its offset and the number of braces around it."""
    depth = 0
    for token in TOKEN.finditer(text):
        if token.lastgroup == "bracket":
            depth += 1 if token[0] == "{" else -1
        elif token.lastgroup == "word":
            yield token[0].upper(), token.start(), depth


def is_text(entry: str) -> bool:
    """Whether a step's argument is SPARQL itself, and not the name of a file."""
    if "\n" in entry.strip():
        return True
    first = re.match(r"\s*([a-z]+)(?:\b.*[{<]|\s+(SILENT\s+)?(ALL|DEFAULT|NAMED)\s*$)", entry, re.I)
    return first is not None and first[1].upper() in _PROLOGUE | _FORMS | _UPDATES


def split(text: str) -> list[str]:
    """The queries in a file, which may stand one on a line, or apart, or alone."""
    starts, prologues = [0], [""]
    in_query = False
    for word, offset, depth in _words(text):
        if depth == 0 and word in _PROLOGUE | _FORMS:
            if in_query:
                starts.append(offset)
                # A query with no prefixes of its own goes on using those above it.
                prologues.append("")
            if word in _FORMS and offset > starts[-1] and _has_words(text[starts[-1] : offset]):
                prologues[-1] = text[starts[-1] : offset]
            in_query = word in _FORMS
    queries, shared = [], ""
    size = 0
    for start, end, own in zip(starts, [*starts[1:], len(text)], prologues, strict=True):
        shared = own or shared
        if (size := size + len(shared) + end - start) > MAX_CHARACTERS:
            raise BenchdeskError(
                f"The queries are over {MAX_CHARACTERS >> 20} MiB once each has its prefixes."
            )
        queries.append((text[start:end] if own else shared + text[start:end]).strip())
    return queries if _has_words(text) else []


def _has_words(text: str) -> bool:
    return next(_words(text), None) is not None


def keywords(text: str) -> set[str]:
    return {word for word, _, _ in _words(text) if not word[0].isdigit()}


def is_plain(text: str) -> bool:
    """Whether it selects, or asks for, nothing but triple patterns."""
    return keywords(text) <= {*_PROLOGUE, "SELECT", "ASK", "DISTINCT", "WHERE", "A"}


def iris(text: str) -> set[str]:
    """Those that the text names, in full or by a prefix."""
    prefixes = dict(re.findall(r"(?i)\bprefix\s*([\w.-]*):\s*<([^>]*)>", text))
    names = (token[0].rstrip(".").partition(":") for token in TOKEN.finditer(text) if token["name"])
    full = {token[0][1:-1] for token in TOKEN.finditer(text) if token["iri"]}
    return full | {prefixes[prefix] + name for prefix, _, name in names if prefix in prefixes}


def reaches_out(text: str) -> bool:
    """Whether an engine would read a file or an address that the text names."""
    # Parsers take SERVICESILENT and SERVICE:x for two words, and some undo escapes first.
    text = re.sub(r"\\(?:u|U0000)00([0-7][0-9A-Fa-f])", lambda code: chr(int(code[1], 16)), text)
    tokens = (token for token in TOKEN.finditer(text) if token.lastgroup in ("word", "name"))
    heads = (token[0].partition(":")[0] for token in tokens)
    return any(re.search("(?i)SERVICE|LOAD", head) for head in heads)


def is_intricate(text: str) -> bool:
    """Whether it is too long or too deeply nested to be parsed anywhere but in an engine."""
    bare = TOKEN.sub(lambda token: "" if token["comment"] or token["string"] else token[0], text)
    depths = {"(": 0, "{": 0}
    for bracket in re.findall(r"[][(){}]|<<|>>", bare):
        depths["(" if bracket in "()" else "{"] += 1 if bracket in ("(", "{", "[", "<<") else -1
        if depths["("] > _MOST_LEVELS or depths["{"] > _MOST_LEVELS**2:
            return True
    words = keywords(text)
    if "DATA" in words and words <= {*_PROLOGUE, "INSERT", "DELETE", "DATA", "GRAPH", "A"}:
        return False  # a list of triples, at any length
    return len(re.findall(r"\S", TOKEN.sub("x", text))) > _MOST_SYMBOLS


@dataclass(frozen=True)
class Shape:
    """What a query's modifiers say about which answers are right."""

    order: tuple[tuple[str, bool], ...]  # the leading keys that are columns: name, descending
    hidden_order: bool  # there are further keys, which the rows do not show
    limit: int | None
    offset: bool
    reduced: bool
    free_values: bool  # the engine chooses some values, but not the number of rows
    free_rows: bool


def shape(text: str) -> Shape:
    words = list(_words(text))
    top = {word: offset for word, offset, depth in words if depth == 0}
    inner = {word for word, _, depth in words if depth > 0}
    bare = TOKEN.sub(lambda token: " " * len(token[0]) if token["comment"] else token[0], text)

    def number(word: str) -> int | None:
        match = re.match(r"\w+\s+0*(\d{1,30})", bare[top[word] :]) if word in top else None
        return int(match[1]) if match else None

    order, hidden = [], False
    if "ORDER" in top:
        ends = [top[word] for word in ("LIMIT", "OFFSET", "VALUES") if word in top]
        clause = bare[top["ORDER"] : min((end for end in ends if end > top["ORDER"]), default=None)]
        rest = re.sub(r"(?i)^ORDER\s+BY", "", clause).strip()
        head = bare[top.get("SELECT", 0) :].partition("{")[0]
        every = re.match(r"(?i)SELECT\s+(DISTINCT\s+|REDUCED\s+)?\*", head)
        while key := re.match(r"(?i)(?:(ASC|DESC)?\s*\(\s*[?$](\w+)\s*\)|[?$](\w+))\s*", rest):
            name = key[2] or key[3]
            if not every and name not in _selected(head):
                break
            order.append((name, (key[1] or "").upper() == "DESC"))
            rest = rest[key.end() :]
        hidden = bool(rest)
    every_word = inner | set(top)
    return Shape(
        tuple(order),
        hidden,
        number("LIMIT"),
        bool(number("OFFSET")),
        "REDUCED" in top,
        bool(every_word & {"SAMPLE", "GROUP_CONCAT", "UUID", "STRUUID"}),
        bool(every_word & {"RAND", "NOW", "DESCRIBE"} or inner & {"LIMIT", "OFFSET", "REDUCED"}),
    )


def _selected(head: str) -> list[str]:
    """The columns of a SELECT clause: not the variables inside its expressions."""
    names, depth = [], 0
    for token in re.finditer(r"(?i)[()]|(\bAS\s+)?[?$](\w+)", head):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[2] and (token[1] or depth == 0):
            names.append(token[2])
    return names
