"""Tables in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from benchdesk.results import summary
from benchdesk.results.run import Run

MAX_ROWS = 300
_MAX_NOTES = 20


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
    terminal().print(table)


def show_summary(run: Run) -> None:
    cells = summary.cells(run)
    console = terminal()
    console.print(f"\n{run.name}", style="bold")
    console.print(f"{', '.join(map(summary.engine_title, run.engines))}; {summary.protocol(run)}\n")
    # A run too long to show whole shows what needs attention.
    shown = cells if len(cells) <= MAX_ROWS else [c for c in cells if c.failed or c.suspect]
    shown = shown[:MAX_ROWS] or cells[:MAX_ROWS]
    narrow = console.width < 120
    rows = []
    for cell, above in zip(shown, [None, *shown], strict=False):
        action = cell.action
        rows.append(
            (
                "" if above and above.action.input == action.input else action.input,
                "" if above and above.action == action else f"{action.step} {action.what}",
                cell.engine.name,
                cell.time_text,
                "" if narrow and len(run.engines) > 1 else cell.range_text,
                "" if narrow else cell.cpu_text,
                "" if console.width < 100 and len(run.engines) > 1 else cell.memory_text,
                cell.answer_text,
                cell.check_text,
            )
        )
    headers = ("Input", "Step", "Engine", "Median", "Range", "CPU", "Memory", "Answer", "Check")
    styles = ["red" if cell.failed else "yellow" if cell.suspect else "" for cell in shown]
    if rows:
        show_table(headers, rows, numbers=headers[3:7], styles=styles)
    if len(shown) < len(cells):
        console.print(f"… and {len(cells) - len(shown):,} more rows. Export the run to see them.")
    console.print()
    notes = summary.notes(cells)
    for note in notes[:_MAX_NOTES]:
        console.print(f"· {note}")
    if notes[_MAX_NOTES:]:
        console.print(f"· … and {len(notes) - _MAX_NOTES:,} more notes.")
    console.print(summary.headline(run, cells), style="bold")
