"""A report in one file. Every figure in it is worked out here; its script only chooses."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from benchdesk.export import csv, summary, svg
from benchdesk.export.sections import sections
from benchdesk.paths import bundled, file_stem
from benchdesk.results import naming, wording
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.methods import methods
from benchdesk.results.plot import Plot
from benchdesk.results.plots import catalogue, contest, parts
from benchdesk.results.scoreboard import is_competition
from benchdesk.results.study import Study
from benchdesk.results.summary import Cell, protocol

_MOST_MEASUREMENTS = 100_000  # that are held for download
_MOST_BASELINES = 16  # each takes a ratio for every cell
_MOST_PLOTS = 24
_MOST_INPUTS = 50  # that have plots of their own


class _Figure(NamedTuple):
    svg: str
    note: str
    input: str = ""  # with which choices it is shown
    baseline: str = ""


def render(comparison: Comparison, target: Path) -> str:
    study = comparison.study
    choices = {
        title: comparison if baseline is comparison.baseline else Comparison(study, baseline)
        for place, (title, baseline) in enumerate(comparison.choices.items())
        if place < _MOST_BASELINES or baseline is comparison.baseline
    }
    cells = [[Cell(column, row) for column in study.columns] for row in study.shown.tolist()]
    data = {
        "name": file_stem(study.run.name),
        "engines": [column.title for column in study.columns],
        "inputs": study.rows.inputs,
        "usual": next(title for title, each in choices.items() if each is comparison),
        "rows": [_row(study, row) for row in cells],
        "baselines": {title: _against(each, cells) for title, each in choices.items()},
        "summaryHeader": csv.table([summary.COLUMNS]),
        "measurements": _measurements(study),
    }
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled("resources", "report")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return pages.get_template("report.html").render(
        run=study.run,
        protocol=protocol(study),
        found=findings(comparison),
        methods=methods(comparison),
        looks=parts.looks(study).values(),
        baselines=list(choices),
        figures=_figures(comparison, choices),
        data=data,
        sections=sections(study),
    )


def _row(study: Study, cells: list[Cell]) -> dict[str, Any]:
    action = naming.displayed(study.rows, cells[0].row)
    return {
        "input": action.input,
        "step": f"{action.step} {action.what}",
        "total": cells[0].is_total,
        "cells": [_cell(cell) if cell.column.measured[cell.row] else None for cell in cells],
    }


def _cell(cell: Cell) -> dict[str, str]:
    cpu = cell.cpu_text and f"CPU {cell.cpu_text}"
    figures = list(summary.figures(cell).values())[: -len(summary.RATIO)]
    return {
        "time": cell.time_text,
        "range": cell.range_text,
        "tail": cell.tail_text,
        "use": " · ".join(filter(None, (cpu, cell.memory_text))),
        "answer": ", ".join(filter(None, (cell.answer_text, cell.check_text))),
        "csv": csv.table([figures]).rstrip("\r\n"),
    }


def _against(comparison: Comparison, cells: list[list[Cell]]) -> dict[str, Any]:
    found, columns = findings(comparison), comparison.study.columns

    def ratio(cell: Cell) -> tuple[str, str, str]:
        pair, value = comparison.pairs.get(cell.column), comparison.ratio(cell.column, cell.row)
        ending = csv.table([summary.against(pair, value).values()])
        return wording.cell_ratio(comparison, cell), wording.tone(comparison, cell), ending

    judged = [columns.index(pair.ours) for pair in wording.judged(comparison)]
    if is_competition(comparison.study.run):  # its verdict is of no one engine
        judged = [-1] * len(found.verdicts)
    return {
        "verdicts": list(zip(judged, found.verdicts, strict=True)),
        "differences": found.differences,
        "cautions": found.cautions,
        "notes": found.notes,
        "marked": [comparison.is_baseline(column) for column in columns],
        "cells": [[ratio(cell) for cell in row] for row in cells],
    }


def _measurements(study: Study) -> dict[str, Any] | None:
    if sum(len(run.measurements) for run in study.runs) > _MOST_MEASUREMENTS:
        return None
    place = {(column.run, column.engine.name): n for n, column in enumerate(study.columns)}
    names = csv.columns(*study.runs)
    source = names.index("input")
    return {
        "header": csv.table([names]),
        "lines": [
            (place[run, str(row[0])], row[source], csv.table([row]))
            for run in study.runs
            for row in csv.rows(run, names)
        ],
    }


def _drawn(plot: Plot) -> tuple[str, str]:
    page = plot.part()
    rows, shown = len(plot.y.ticks), len(page.y.ticks)
    note = f"The first {shown} of {rows:,} rows. The table has them all." * (shown < rows)
    return svg.draw(page, tips=True), note


def _figures(comparison: Comparison, choices: dict[str, Comparison]) -> Iterator[_Figure]:
    study = comparison.study
    offers = catalogue.offers(comparison)
    sizes = [name for name in offers if name.startswith("size-")]
    for name, offer in offers.items():
        if name == "versus":
            for title, each in choices.items():
                yield _Figure(*_drawn(contest.versus(each)), baseline=title)
        elif name not in sizes[_MOST_PLOTS:]:
            yield _Figure(*_drawn(offer.make()))
    inputs = np.array([study.rows[row].input for row in range(len(study.rows))], object)
    for name in islice(study.rows.inputs, _MOST_INPUTS) if study.rows.inputs[1:] else ():
        for offer in catalogue.of_rows(study, inputs == name).values():
            yield _Figure(*_drawn(offer.make()), input=name)
