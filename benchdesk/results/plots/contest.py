"""Plots that set engines against each other over many inputs."""

from dataclasses import replace

import numpy as np

from benchdesk.results.columns import Array
from benchdesk.results.comparison import Bar, Comparison
from benchdesk.results.plot import Axis, Look, Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.scoreboard import Result, Scoreboard
from benchdesk.results.study import Study

_ENOUGH_TOTALS = 3


def contested(comparison: Comparison) -> tuple[Array, str]:
    """The totals or, where they are few and the steps are like for like, the steps."""
    study, pairs = comparison.study, comparison.pairs.values()
    alike = all(pair.firm.all() and not (pair.bars == Bar.WORK).any() for pair in pairs)
    if alike and len(study.rows.totals) < _ENOUGH_TOTALS:
        return np.arange(len(study.rows.steps)), "step"
    return study.rows.totals, study.unit


def cactus(comparison: Comparison) -> Plot:
    rows, noun = contested(comparison)
    looks = parts.looks(comparison.study)
    times = [column.median[rows][column.solved[rows]] for column in looks]
    axis = parts.log_axis(f"Median wall time of one {noun}", times, parts.TIME)
    axis, beyond = parts.with_failures(axis, any(c.unfinished[rows].any() for c in looks))
    series: list[Series] = []
    for column, look in looks.items():
        solved = rows[(column.solved & column.timed)[rows]]
        solved = solved[np.argsort(column.median[solved])]
        failed = rows[column.unfinished[rows]]
        look = look._replace(name=f"{look.name} ({len(solved):,} of {len(rows):,})")
        counts = np.arange(1.0, len(solved) + len(failed) + 1)
        dots = Series(look, "dots", counts[: len(solved)], column.median[solved], column, solved)
        marks = np.full(len(failed), beyond)
        series += [
            replace(dots, kind="line"),
            dots,
            Series(look, "failures", counts[len(solved) :], marks, column, failed),
        ]
    counted = parts.linear_axis(f"{noun.title()}s solved", [np.array([len(rows)])], parts.PLAIN, 1)
    key = "lower and further right is better"
    return Plot(f"Cactus: {noun}s solved within a time", counted, axis, series, {"dots": key})


def solved_by(study: Study) -> Plot:
    """For each track, its problems by the number of engines that solved them."""
    series: list[Series] = []
    tracks = Scoreboard(study).tracks
    for style, track in enumerate(tracks):
        results = track.results()[:, ~(track.results() == Result.WAITING).any(axis=0)]
        solvers, places = (results <= Result.UNCHECKED).sum(axis=0), len(track.columns) + 1
        if not results.size:
            continue
        unchecked = np.isin(np.arange(places), solvers[(results == Result.UNCHECKED).any(axis=0)])
        # Side by side, since tracks often have the same count.
        across = np.arange(places) + 0.3 * ((style + 0.5) / len(tracks) - 0.5)
        counts = np.bincount(solvers, minlength=places).astype(float)
        dots = Series(Look(track.title, style), "dots", across, counts)
        series += [
            replace(dots, kind="line"),
            dots.only(~unchecked),
            replace(dots, kind="doubtful").only(unchecked),
        ]
    most = max(len(track.columns) for track in tracks)
    ticks = [(float(number), str(number)) for number in range(most + 1)]
    problems = parts.linear_axis("Problems", [each.y for each in series], parts.PLAIN, 1)
    return Plot(
        "Problems by how many engines solved them",
        Axis("Solved by this many engines", -0.4, most + 0.4, ticks, "linear"),
        replace(problems, low=-0.04 * problems.high),
        parts.drawn(series),
        {"line": "further left is harder"},
    )


def versus(comparison: Comparison) -> Plot:
    rows, noun = contested(comparison)
    pairs, looks = list(comparison.pairs.values()), parts.looks(comparison.study)
    sides = [column for pair in pairs for column in (pair.ours, pair.theirs)]
    plain = parts.log_axis("", [column.median[rows] for column in sides], parts.TIME)
    axis, beyond = parts.with_failures(plain, any(c.unfinished[rows].any() for c in sides))
    ends = np.array([plain.low, plain.high])
    series = [Series(Look("", -1), "dashed", ends, ends)]
    for pair in pairs:
        x, y = (np.where(c.unfinished, beyond, c.median)[rows] for c in (pair.theirs, pair.ours))
        every, placed = Series(looks[pair.ours], "dots", x, y, pair.ours, rows), ~np.isnan(x + y)
        failed = (pair.ours.unfinished | pair.theirs.unfinished)[rows]
        fair = pair.bars[rows] == Bar.NONE
        series += [
            every.only(fair),
            replace(every, kind="doubtful").only(placed & ~fair & ~failed),
            replace(every, kind="failures").only(placed & failed),
        ]
    ours, theirs = ({getattr(pair, side).title for pair in pairs} for side in ("ours", "theirs"))
    one, other = ours.pop() if len(ours) == 1 else "each engine", "its baseline"
    other = theirs.pop() if len(theirs) == 1 else other
    return Plot(
        "Engine against engine",
        replace(axis, title=f"Median time of {other}"),
        replace(axis, title=f"Median time of {one}"),
        parts.drawn(series),
        {"dots": f"shape: one {noun}", "dashed": f"below the diagonal: faster than {other}"},
    )
