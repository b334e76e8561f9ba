"""What benchdesk must know of a SPARQL text without running it."""

import re
from collections.abc import Iterator

TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
      | (?P<string>\"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?'''
                  | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+')
      | (?P<iri><[^<>"{}|^`\\\s]*+>)
      | (?P<variable>[?$]\w+)
      | (?P<name>(?:\w[\w.-]*+)?:(?:[\w.:%-]|\\.)*+ | @[\w-]+)
      | (?P<word>\w+)
      | (?P<bracket>[{}])""",
    re.VERBOSE | re.DOTALL,
)
_PROLOGUE = {"PREFIX", "BASE"}
_FORMS = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}
_UPDATES = {"INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "CREATE", "COPY", "MOVE", "ADD"}
# With any of these, SPARQL lets two right answers differ.
_OPEN = {"LIMIT", "OFFSET", "REDUCED", "SAMPLE", "GROUP_CONCAT", "DESCRIBE"}
_OPEN |= {"RAND", "NOW", "UUID", "STRUUID"}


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
    for start, end, own in zip(starts, [*starts[1:], len(text)], prologues, strict=True):
        shared = own or shared
        queries.append((text[start:end] if own else shared + text[start:end]).strip())
    return queries if _has_words(text) else []


def _has_words(text: str) -> bool:
    return next(_words(text), None) is not None


def has_one_answer(text: str) -> bool:
    return not any(word in _OPEN for word, _, _ in _words(text))


def reaches_out(text: str) -> bool:
    """Whether an engine would read a file or an address that the text names."""
    return any(word in ("SERVICE", "LOAD") for word, _, _ in _words(text))
