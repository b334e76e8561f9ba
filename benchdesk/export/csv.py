"""One row for each measurement."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from benchdesk.results.run import Run

COLUMNS = (
    "engine",
    "version",
    "step",
    "task",
    "label",
    "input",
    "query",
    "repetition",
    "warmup",
    "status",
    "wall_s",
    "cpu_s",
    "peak_bytes",
    "reported_s",
    "answer",
    "answer_count",
    "verdict",
    "message",
)


def rows(run: Run) -> Iterator[tuple[object, ...]]:
    for each in run.measurements:
        engine, action = run.engines[each.engine], run.actions[each.action]
        yield (
            engine.name,
            engine.version,
            action.step,
            action.task,
            action.label,
            action.input,
            action.query,
            each.repetition,
            bool(each.warmup),
            each.status,
            each.wall_s,
            each.cpu_s,
            each.peak_bytes,
            each.reported_s,
            each.answer,
            each.answer_count,
            run.verdict(each),
            each.message,
        )


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.9f}"
    # A spreadsheet would take these for the start of a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def render(run: Run, target: Path) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(map(_cell, row) for row in rows(run))
    return text.getvalue()
