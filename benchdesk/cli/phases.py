"""The phases of matchmaking and the energy of steps, in the terminal."""

from itertools import islice

from rich.console import Console

from benchdesk.cli.tables import MAX_LINES, show_table
from benchdesk.results import phases
from benchdesk.results.study import Study

_SHORT = {"Parse resources": "Resources", "Parse request": "Request", "Initialise": "Init"}


def show_phases(study: Study, console: Console) -> None:
    if not (table := phases.Table(study)):
        return
    body, styles, above = [], [], ""
    for source, step, *rest in islice(table, MAX_LINES):
        # On lines of their own, to leave the figures room.
        for title, style in ((source * (source != above), "bold"), (step, "italic")):
            body += [[title, *[""] * len(rest[1:])]] * bool(title)
            styles += [style] * bool(title)
        body.append(rest)
        styles.append("")
        above = source or above
    headers = [_SHORT.get(name, name) for name in table.headers[2:]]
    show_table(headers, body, numbers=headers[1:-1], styles=styles)
    if more := len(table) - min(len(table), MAX_LINES):
        console.print(f"… and {more:,} more rows. Export the run to see them.")
    console.print(table.key + "\n", style="dim")
