"""`benchdesk scoreboard`."""

import time
from argparse import Namespace
from collections.abc import Iterator

from rich.console import Group
from rich.live import Live
from rich.text import Text

from benchdesk.cli.tables import make_table, show_scoreboard, terminal
from benchdesk.results import scoreboard_text as text
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.run import Run, open_run
from benchdesk.results.scoreboard import Scoreboard
from benchdesk.results.study import Study

_PAUSE = 20  # times what a reading costs, so that watching takes little from what is measured


def main(arguments: Namespace) -> int:
    run, console = open_run(arguments.run), terminal()
    if arguments.replay and not console.is_terminal:
        for frame in _replayed(run, 0):
            console.print(frame, "")
    elif arguments.replay or (console.is_terminal and run.facts["state"] == "running"):
        frames = _replayed(run, text.FRAME_SECONDS) if arguments.replay else _followed(run)
        with Live(console=console, auto_refresh=False, transient=True) as live:
            for frame in frames:
                live.update(frame, refresh=True)
    study = Study([open_run(arguments.run, run)])
    board, found = Scoreboard(study), findings(Comparison(study))
    show_scoreboard(board)
    for note in dict.fromkeys([*text.notes(board), *found.notes, *found.cautions]):
        console.print(f"· {note}")
    console.print(found.headline)
    console.print(*text.leaders(board), style="bold")
    return 0


def _replayed(run: Run, pause: float) -> Iterator[Group]:
    board = Scoreboard(Study([run]))
    for moment in text.replay(board):
        yield _frame(board, moment)
        time.sleep(pause)


def _followed(run: Run) -> Iterator[Group]:
    while run.facts["state"] == "running":
        began = time.process_time()
        run = open_run(run.path, run)
        yield _frame(Scoreboard(Study([run])), len(run.measurements))
        time.sleep(max(1, (time.process_time() - began) * _PAUSE))


def _frame(board: Scoreboard, moment: int) -> Group:
    """The track that was being run, since all of them may not fit a screen."""
    track = board.tracks[board.track_at(moment)]
    rows = [text.cells(score, len(track.rows)) for score in track.scores(moment)]
    return Group(
        Text(f"{track.title} at {text.clock(board, moment)}", "bold"),
        make_table(text.HEADERS, rows, numbers=text.HEADERS[3:]),
        Text(" ".join(text.remarks(board, track, moment)), "dim"),
    )
