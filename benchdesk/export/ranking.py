"""One row for each track and engine."""

from pathlib import Path

from benchdesk.export.csv import table
from benchdesk.results.comparison import Comparison
from benchdesk.results.scoreboard import Result, Scoreboard

COLUMNS = (
    *("track", "rank", "engine", "solved", "timeout", "error", "wrong", "time_s"),
    *("unchecked", "disputed", "incomplete", "not_run", "provisional"),
)
_UNSOLVED = (Result.TIMEOUT, Result.ERROR, Result.WRONG)
_OPEN = (Result.UNCHECKED, Result.DISPUTED, Result.INCOMPLETE, Result.WAITING)


def render(comparison: Comparison, target: Path) -> str:
    several = bool(comparison.study.runs[1:])
    rows = (
        (
            track.title,
            score.rank,
            score.column.title if several else score.column.engine.name,
            score.solved,
            *(score.counts[each] for each in _UNSOLVED),
            score.time_s or None,
            *(score.counts[each] for each in _OPEN),
            score.provisional,
        )
        for track in Scoreboard(comparison.study).tracks
        for score in track.scores()
    )
    return table([COLUMNS, *rows])
