"""Tables in the terminal."""

import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    from benchdesk.results.comparison import Comparison
    from benchdesk.results.scoreboard import Scoreboard

MAX_LINES = 300
_STYLES = {"error": "red", "warning": "yellow", "faster": "cyan", "slower": "magenta"}
# The first of these is the first to give way in a narrow terminal.
_DISPENSABLE = ("CPU", "p99", "p95", "Memory (added)", "Range", "Input", "Answer")


def terminal(*, stderr: bool = False) -> Console:
    """A console on which users' text stays text."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 400
    return console


def show_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    numbers: Sequence[str] = (),
    styles: Sequence[str] = (),
) -> None:
    terminal().print(make_table(headers, rows, numbers=numbers, styles=styles))


def make_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    numbers: Sequence[str] = (),
    styles: Sequence[str] = (),
) -> Table:
    """Columns with nothing in them are left out."""
    body = list(rows)
    used = [index for index in range(len(headers)) if any(row[index] for row in body)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index in used:
        number = headers[index] in numbers
        table.add_column(
            headers[index], justify="right" if number else "left", no_wrap=number, overflow="fold"
        )
    for place, row in enumerate(body):
        table.add_row(*(row[index] for index in used), style=styles[place] if styles else None)
    return table


def show_scoreboard(board: "Scoreboard") -> None:
    from benchdesk.results.scoreboard_text import HEADERS, cells

    console = terminal()
    for track in board.tracks:
        console.print(track.title, style="bold")
        rows = (cells(score, len(track.rows)) for score in track.scores())
        console.print(make_table(HEADERS, rows, numbers=HEADERS[3:]), "")


def show_comparison(comparison: "Comparison") -> None:
    """The verdict comes last, where it stays in sight."""
    from benchdesk.answers.verdicts import Verdict
    from benchdesk.cli.phases import show_phases
    from benchdesk.results import summary
    from benchdesk.results.findings import findings
    from benchdesk.results.scoreboard import Scoreboard, is_competition

    study, found, console = comparison.study, findings(comparison), terminal()
    console.print(f"\n{study.run.name}", style="bold")
    console.print(f"{', '.join(c.title for c in study.columns)}; {summary.protocol(study)}\n")
    if is_competition(study.run):
        show_scoreboard(Scoreboard(study))
    else:
        _show_steps(comparison, console)
        show_phases(study, console)
    for note in found.notes:
        console.print(f"· {note}")
    for caution in (*found.cautions, *found.differences):
        console.print(f"! {caution}", style="yellow")
    console.print("\n" * any(found[2:]) + found.headline)
    if study.run.verdict_numbers.max(initial=0) > summary.VERDICTS.index(Verdict.UNCHECKED):
        console.print(f"To see how: benchdesk answers {shlex.quote(str(study.run.path))}")
    for verdict in found.verdicts:
        console.print(verdict, style="bold")


def _show_steps(comparison: "Comparison", console: Console) -> None:
    from benchdesk.export import stores, text

    study = comparison.study
    rows = comparison.noteworthy(MAX_LINES // len(study.columns) or 1)
    _show_lines(list(text.lines(comparison, rows, versions=False)), console.width)
    if more := len(study.shown) - len(rows):
        console.print(f"… and {more:,} more rows. Export the run to see them.")
    console.print(text.baseline_text(comparison) + "\n" * bool(comparison.pairs), style="dim")
    if study.columns[1:] and len(study.rows.totals) > 1:
        headers, *ranked = text.ranking(study)
        show_table(headers, ranked, numbers=headers[2:5])
        console.print()
    if stored := stores.lines(study):
        for headers, part in stores.fitted(stored[:MAX_LINES], console.width):
            show_table(headers, part, numbers=stores.NUMBERS)
            console.print()
        if more := len(stored[MAX_LINES:]):
            console.print(f"… and {more:,} more rows. Export them with --stores.")


def _show_lines(lines: Sequence[Sequence[str]], room: int) -> None:
    from benchdesk.export.text import HEADERS, NUMBERS

    rows = [dict(zip(HEADERS, line, strict=False)) for line in lines]
    widths = {name: max((len(row[name]) for row in rows), default=0) for name in HEADERS}
    widths = {name: max(width, len(name)) + 2 for name, width in widths.items() if width}
    for name in _DISPENSABLE:
        if sum(widths.values()) > room:
            widths.pop(name, None)
    body, styles = [], []
    for row, line in zip(rows, lines, strict=True):
        if row["Input"] and "Input" not in widths:  # it gets a line of its own instead
            body.append([row["Input"] * (name == "Step") for name in widths])
            styles.append("italic")
        body.append([row[name] for name in widths])
        styles.append(_STYLES.get(line[-1], ""))
    if body:
        show_table(list(widths), body, numbers=NUMBERS, styles=styles)
