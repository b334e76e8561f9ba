"""Files that hold a right answer: the standard result formats, and our own."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from benchdesk.answers import matches, rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import result_files, syntax
from benchdesk.paths import read_text, write_text
from benchdesk.plan.kinds import EXPECT
from benchdesk.plan.literals import is_literal

FORMAT = 1
MAX_BYTES = 1 << 30
_RESULT_SET = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"


def save(answer: Answer, about: str, file: Path) -> None:
    content = {"benchdesk-answer": FORMAT, "about": about, "value": answer.value}
    write_text(file, json.dumps(content | {"count": answer.count, "body": answer.body}) + "\n")


def from_word(text: str) -> Answer | None:
    """`true`, `false`, `inconsistent`, or a number, which is then all that is known."""
    word = text.strip().lower()
    if not is_literal(EXPECT, word):
        return None
    return Answer(count=int(word)) if word.isdigit() else Answer(word)


def read(file: Path, task: str) -> tuple[Answer, bool]:
    """The answer, and whether it is a table of bare text."""
    if file.suffix.lower() == ".hash":  # its number would pass for a count
        raise BenchdeskError(
            f"{file.name} is a hash of ORE's. Give its folder to a competition as expected answers."
        )
    start = syntax.head(file).lstrip()
    try:
        if word := from_word(start):
            return word, False
        if re.match(r'\{\s*"benchdesk-answer"', start):
            return _saved(json.loads(read_text(file, MAX_BYTES))), False
        if task in ("classify", "realise"):
            return result_files.read_ontology(file).answer(task), False
        if task == "match":
            return _matches(read_text(file, MAX_BYTES)), False
        if task not in ("query", "instances"):
            raise ValueError("write true or false in it")
        answer, bare = _results(file, start)
    except (ValueError, SyntaxError, LookupError, TypeError, RecursionError, csv.Error) as error:
        raise BenchdeskError(f"{file.name} is not an answer to '{task}': {error}.") from error
    if task == "instances" and answer.body:
        answer = rows.table(["individual"], answer.body["rows"])
    return answer, bare


def _matches(text: str) -> Answer:
    answer = matches.from_text(text)
    last_words = {re.split(r"\W+", line.strip().lower())[-1] for line in text.strip().splitlines()}
    if matches.is_own_form(answer.value) and last_words - {""} <= set(matches.DEGREES):
        raise ValueError("write the request, the resource and the degree, the first two as IRIs")
    return answer


def _saved(content: dict[str, Any]) -> Answer:
    if content["benchdesk-answer"] != FORMAT:
        raise ValueError("it was saved by a newer benchdesk")
    return Answer(content["value"], content["count"], content["body"])


def _results(file: Path, start: str) -> tuple[Answer, bool]:
    import pyoxigraph as ox

    from benchdesk.engines.adapters.oxigraph import term_of

    formats = ox.QueryResultsFormat
    kinds = (
        (r"\{", formats.JSON),
        (r"(?s)<.*sparql-results#", formats.XML),
        (r"\?\w", formats.TSV),
    )
    kind = next((each for opening, each in kinds if re.match(opening, start)), None)
    if kind:
        text = read_text(file, MAX_BYTES).lstrip()
        result = ox.parse_query_results(
            text.rstrip("\r\n") + "\n" if kind == formats.TSV else text, kind
        )
        if isinstance(result, ox.QueryBoolean):
            return yes_or_no(bool(result)), False
        names = [variable.value for variable in result.variables]
        return rows.table(names, ([term_of(term) for term in row] for row in result)), False
    if re.match(r'"?\w+"?(\s*[,;\t]\s*"?\w+"?)*[,; \t]*(\r|\n|$)', start):
        return _text_table(read_text(file, MAX_BYTES).lstrip()), True
    from benchdesk.inputs import rdf, snapshot

    try:
        source = snapshot.take(file)
    except BenchdeskError as error:
        raise ValueError(
            "it must be SPARQL results in XML, JSON, TSV or CSV, a graph, or a number"
        ) from error
    if not source.is_rdf:
        raise ValueError("it is neither a table of results nor a graph")
    triples = [
        [term_of(term) for term in each.triple] for each in rdf.triples(source.file, source.syntax)
    ]
    described = any(triple[2] == f"<{_RESULT_SET}ResultSet>" for triple in triples)
    return _result_set(triples) if described else rows.graph(triples), False


def _text_table(text: str) -> Answer:
    separator = re.search(r"[,;\t]|$", text.splitlines()[0])
    assert separator is not None
    spaced = separator.string.startswith(" ", separator.end())  # if the header is, so are the rows
    names, *lines = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator[0] or ",", skipinitialspace=spaced
    )
    if names[1:]:
        lines = [line if line[1:] or "".join(line).strip() else [] for line in lines]
    while not names[-1].strip() and not any(any(line[len(names) - 1 :]) for line in lines):
        names, lines = names[:-1], [line[: len(names) - 1] for line in lines]
    for number, line in enumerate(lines, 2):
        if line and len(line) != len(names):
            raise ValueError(f"row {number} has {len(line)} values, not {len(names)}")
    terms = [[cell if cell[:2] == "_:" else f'"{cell}"' for cell in line] for line in lines if line]
    return rows.as_text({"columns": [name.strip() for name in names], "rows": terms})


def _result_set(triples: list[list[str]]) -> Answer:
    """The vocabulary in which the first SPARQL test suite describes a table."""
    values: dict[tuple[str, str], list[str]] = {}
    for subject, predicate, value in triples:
        values.setdefault((subject, predicate[1:-1].removeprefix(_RESULT_SET)), []).append(value)
    top = next(triple[0] for triple in triples if triple[2] == f"<{_RESULT_SET}ResultSet>")
    if (top, "boolean") in values:
        return yes_or_no(values[top, "boolean"][0].startswith('"true"'))
    names = values.get((top, "resultVariable"), [])

    def row(solution: str) -> list[str]:
        bindings = values.get((solution, "binding"), [])
        bound = {values[each, "variable"][0]: values[each, "value"][0] for each in bindings}
        return [bound.get(name, "") for name in names]

    def index(solution: str) -> int:
        return int(values.get((solution, "index"), ['"0"'])[0].split('"')[1])

    solutions = sorted(values.get((top, "solution"), []), key=index)
    return rows.table([name.strip('"') for name in names], map(row, solutions))
