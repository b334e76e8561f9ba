"""What several formats share: the table as lines of text, and the names of figures."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from benchdesk.results import naming, scoreboard_text, wording
from benchdesk.results.comparison import Comparison
from benchdesk.results.plot import Plot
from benchdesk.results.scoreboard import Scoreboard, is_competition
from benchdesk.results.standings import leagues, standings
from benchdesk.results.study import Study
from benchdesk.results.summary import Cell
from benchdesk.units import counted, format_seconds


class Line(NamedTuple):
    """One engine in one row. The input and the step are empty where they are as above."""

    input: str
    step: str
    engine: str
    median: str
    range: str
    p95: str
    p99: str
    ratio: str
    cpu: str
    memory: str
    answer: str
    check: str
    tone: str


HEADERS = ["Input", "Step", "Engine", "Median", "Range", "p95", "p99", "Against the baseline"]
HEADERS += ["CPU", "Memory (added)", "Answer", "Check"]
NUMBERS = (*HEADERS[3:7], *HEADERS[8:10])


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f\ufffe\uffff]+", " ", text).strip()


def lines(comparison: Comparison, rows: Iterable[int], *, versions: bool = True) -> Iterator[Line]:
    study, above = comparison.study, ""
    for row in rows:
        action = naming.displayed(study.rows, row)
        source, step = "" if action.input == above else action.input, f"{action.step} {action.what}"
        above = action.input
        for cell in (Cell(column, row) for column in study.columns if column.measured[row]):
            yield Line(
                source,
                step,
                cell.column.title if versions or study.runs[1:] else cell.engine.name,
                cell.time_text,
                cell.range_text,
                format_seconds(cell.quantile(0.95)),
                format_seconds(cell.quantile(0.99)),
                wording.cell_ratio(comparison, cell),
                cell.cpu_text,
                cell.memory_text,
                cell.answer_text,
                cell.check_text,
                wording.tone(comparison, cell),
            )
            source = step = ""


def ranking(study: Study) -> list[list[str]]:
    """With its headers first."""
    if is_competition(study.run):
        return scoreboard_text.table(Scoreboard(study))
    ranked, common = standings(study)
    league = {column: name for name, columns in leagues(study).items() for column in columns}
    mean = f"Geometric mean ({counted(common, study.unit)})"
    return [
        ["Rank", "Engine", "Solved", "Failed", "In doubt", mean],
        *(
            [
                str(each.rank or "–"),
                each.column.title + league[each.column],
                f"{each.solved:,} of {len(study.rows.totals):,}"
                + f" ({each.unchecked:,} unchecked)" * bool(each.unchecked),
                f"{each.failed:,}",
                f"{each.suspect:,}",
                format_seconds(each.mean_s),
            ]
            for each in ranked
        ),
    ]


def baseline_text(comparison: Comparison) -> str:
    titles = dict.fromkeys(pair.theirs.title for pair in comparison.pairs.values())
    return (
        f"Baseline: {', '.join(titles)}. ≈ marks a ratio that is not shown to differ from 1."
        * bool(titles)
    )


def figures(plots: Mapping[str, Plot]) -> Iterator[tuple[str, Plot]]:
    """Each page, with what its file's name has added to it. The first has nothing."""
    for place, (name, plot) in enumerate(plots.items()):
        for number, page in enumerate(plot.pages(), 1):
            yield f"-{name}" * bool(place) + f"-{number}" * (number > 1), page
