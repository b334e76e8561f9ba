"""The figures of stores, with a row for each data set and engine: as CSV, and as text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchdesk.errors import BenchdeskError
from benchdesk.export.csv import table
from benchdesk.results import naming, stores
from benchdesk.results.comparison import Comparison
from benchdesk.results.study import Study
from benchdesk.results.summary import Cell, known
from benchdesk.units import format_bytes, format_seconds

_TROUBLES = {
    "failed": "failed",
    "wrong": "wrong or incomplete",
    "disputed": "disputed",
    "unchecked": "unchecked",
    "empty": "empty",
}
_FIGURES = ["triples", "load_s", "triples_per_s", "load_cpu_s", "growth_bytes", "first_row_s"]
_FIGURES += ["mixes_per_hour", "queries", *_TROUBLES]
_WHOLE = ("triples", "growth_bytes", "queries", *_TROUBLES)
HEADERS = ["Data set", "Engine", "Triples", "Load", "Triples/s", "Load CPU", "Memory growth"]
HEADERS += ["First row", "Mixes/h", "Queries"]
NUMBERS = HEADERS[2:-1]
KEY = (
    "A mix is all the queries on a data set; one that fails or is answered wrongly costs its time "
    "limit. First row is the median of the queries in which every engine has one."
)


def records(study: Study) -> Iterator[dict[str, Any]]:
    every, rows = stores.figures(study), study.rows
    arrays = [{name: getattr(each, name) for name in _FIGURES} for each in every]
    for number, total in enumerate(rows.totals.tolist() if every else ()):
        loads = [row for row in rows.members(total) if rows.steps[row].task == "load"]
        name = naming.data_set(rows, total)
        for each, own in zip(every, arrays, strict=True):
            column = each.column
            if not column.measured[total] or not (loads or each.queries[number]):
                continue
            values = {key: known(array[number]) for key, array in own.items()}
            cells = (Cell(column, row) for row in loads if not column.finished[row])
            status = next((cell.status for cell in cells), "ok" * bool(loads))
            yield {
                "engine": column.engine.name,
                "version": column.engine.version,
                "run": column.run.facts["started"],
                "title": column.title if study.runs[1:] else column.engine.name,
                "step": rows[total].step,
                "input": name,
                "inference": bool(column.engine.infers),
                "load_status": "in doubt"
                if status == "ok" and each.load_in_doubt[number]
                else status,
                **values,
                **{key: int(value) for key in _WHOLE if (value := values[key]) is not None},
            }


def _rate(value: float | None) -> str:
    """To three digits, which is all that a timing holds."""
    if value is None:
        return ""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def _queries(record: dict[str, Any]) -> str:
    if not record["queries"] or record["load_status"] not in ("ok", "in doubt", ""):
        return ""
    troubles = [f"{record[name]:,} {words}" for name, words in _TROUBLES.items() if record[name]]
    return f"{record['queries']:,}" + f" ({', '.join(troubles)})" * bool(troubles)


def lines(study: Study) -> list[list[str]]:
    """Under `HEADERS`. A data set is named on its first line only."""
    found, above = [], None
    for each in records(study):
        place = (each["input"], each["step"])
        share = each["load_cpu_s"] and each["load_s"] and each["load_cpu_s"] / each["load_s"]
        found.append(
            [
                (each["input"] or f"step {each['step']}") * (place != above),
                each["title"],
                f"{each['triples']:,}" + " (in doubt)" * (each["load_status"] == "in doubt")
                if each["triples"]
                else "",
                format_seconds(each["load_s"]) or each["load_status"].replace("ok", "not timed"),
                _rate(each["triples_per_s"]),
                f"{format_seconds(each['load_cpu_s'])} ({share:.0%})" if share else "",
                format_bytes(each["growth_bytes"]),
                format_seconds(each["first_row_s"]),
                _rate(each["mixes_per_hour"]),
                _queries(each),
            ]
        )
        above = place
    return found


def fitted(found: list[list[str]], room: int) -> Iterator[tuple[list[str], list[list[str]]]]:
    """As one table or, in too few letters for that, as one of loading and one of queries."""
    width = sum(max(map(len, texts)) + 2 for texts in zip(HEADERS, *found, strict=True))
    cut = HEADERS.index("First row")
    if width <= room or not any(line[-1] for line in found):
        yield HEADERS, found
    else:
        yield HEADERS[:cut], [line[:cut] for line in found]
        yield HEADERS[:2] + HEADERS[cut:], [line[:2] + line[cut:] for line in found]


def plain(study: Study) -> list[dict[str, Any]]:
    """For other programs."""
    return [{key: each[key] for key in each if key != "title"} for each in records(study)]


def render(comparison: Comparison, target: Path) -> str:
    if not (found := plain(comparison.study)):
        raise BenchdeskError(f"{comparison.study.run.path} holds no load or query of an RDF store.")
    return table([found[0], *(record.values() for record in found)])
