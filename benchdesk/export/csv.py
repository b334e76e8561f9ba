"""One row for each measurement."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from benchdesk.results.comparison import Comparison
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


def columns(*runs: Run) -> tuple[str, ...]:
    """The usual ones, and then those that only some runs have."""
    figures = dict.fromkeys(name for run in runs for name in run.figure_names)
    return (*COLUMNS, *["machine"] * any(run.places for run in runs), *figures)


def rows(run: Run, names: tuple[str, ...]) -> Iterator[tuple[object, ...]]:
    placed = "machine" in names
    figures = [run.figure(name).tolist() for name in names[len(COLUMNS) + placed :]]
    for each, *further in zip(run.measurements, *figures, strict=True):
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
            *([run.places.get(action.sequence)] if placed else ()),
            *(None if math.isnan(value) else value for value in further),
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


def table(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def render(comparison: Comparison, target: Path) -> str:
    run = comparison.study.run
    names = columns(run)
    return table(chain([names], rows(run, names)))
