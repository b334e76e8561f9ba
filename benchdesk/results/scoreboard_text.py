"""A scoreboard as a table and in words, for every front."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from benchdesk.results import judging
from benchdesk.results.scoreboard import Result, Score, Scoreboard, Track
from benchdesk.results.wording import listed
from benchdesk.units import counted, format_seconds

HEADERS = ("Rank", "Engine", "Solved", "Timeout", "Error", "Wrong", "In doubt", "Time")
RULE = (
    "Engines are ranked by problems solved, then by the wall time of loading and reasoning on "
    "those. An unchecked answer counts as solved; a disputed or incomplete one does not."
)
_REPLAY_SECONDS = 20
FRAME_SECONDS = 0.1


def cells(score: Score, problems: int) -> list[str]:
    """Under `HEADERS`."""
    counts = score.counts
    unchecked = f" ({counts[Result.UNCHECKED]:,} unchecked)" * bool(counts[Result.UNCHECKED])
    doubts = (each for each in (Result.DISPUTED, Result.INCOMPLETE) if counts[each])
    return [
        str(score.rank or "–") + "?" * score.provisional,
        score.column.title,
        f"{score.solved:,} of {problems:,}{unchecked}",
        *(f"{counts[each]:,}" for each in (Result.TIMEOUT, Result.ERROR, Result.WRONG)),
        ", ".join(f"{counts[each]:,} {each.name.lower()}" for each in doubts) or "0",
        format_seconds(score.time_s or None),
    ]


def table(board: Scoreboard, moment: int | None = None) -> list[list[str]]:
    """With its headers first."""
    return [
        ["Track", *HEADERS],
        *(
            [track.title, *cells(score, len(track.rows))]
            for track in board.tracks
            for score in track.scores(moment)
        ),
    ]


def leaders(board: Scoreboard) -> list[str]:
    """Who is first in which tracks, in one paragraph."""
    firsts: dict[tuple[bool, str, str], list[str]] = {}
    for track in board.tracks:
        if best := [score for score in track.scores() if score.rank == 1]:
            over = not (track.results() == Result.WAITING).any()
            # With no rival, no unchecked answer could change a rank.
            unchecked = best[0].counts[Result.UNCHECKED] > 0 and not track.columns[1:]
            shaky = unchecked or any(s.provisional or not s.counts[Result.CORRECT] for s in best)
            verb = "win" if over and not shaky else "lead"
            names = " and ".join(each.column.engine.name for each in best)
            firsts.setdefault((shaky, names, verb + "s" * (len(best) == 1)), []).append(track.title)
    text = " ".join(
        f"{names} {verb} {listed(titles, 6)}{', on unchecked or disputed answers' * shaky}."
        for (shaky, names, verb), titles in sorted(firsts.items(), key=lambda item: item[0][0])
    )
    return [text] if text else []


def remarks(board: Scoreboard, track: Track, moment: int | None = None) -> Iterator[str]:
    """What a reader of one track's table must know."""
    results, facts = track.results(moment), board.study.run.facts
    if waiting := int((results == Result.WAITING).any(axis=0).sum()):
        yield f"{waiting:,} of {counted(len(track.rows), 'problem')} not yet run by every engine."
    if any(score.provisional for score in track.scores(moment)):
        yield "? marks a rank that unchecked or disputed answers could change."
    bases: Counter[str] = Counter()
    answered = results <= Result.WRONG
    asked = board.study.columns[0].actions[track.rows]
    for action, answers in zip(asked.tolist(), answered.sum(axis=0).tolist(), strict=True):
        hashed = judging.fact_name("hashed", action, True) in facts
        basis = "known" if judging.known(facts, action, True) else "hashed" * hashed
        bases[basis] += answers > (not basis)  # one answer is no vote
    judge = facts.get("reference") or "the engines' vote"
    ways = {"an expected answer or a ruling": bases["known"], judge: bases[""]}
    if said := [f"{way} in {counted(count, 'problem')}" for way, count in ways.items() if count]:
        yield f"Judged by {', and by '.join(said)}."
    if bases["hashed"]:
        yield f"No single answer fits ORE's stored hash in {counted(bases['hashed'], 'problem')}."
    if track.absent:
        yield f"Not entered: {listed([column.engine.name for column in track.absent], 8)}."


def notes(board: Scoreboard) -> list[str]:
    said: dict[str, list[str]] = {}
    for track in board.tracks:
        for text in remarks(board, track):
            said.setdefault(text, []).append(track.title)
    return [
        RULE,
        *(f"{listed(titles, 6)}: {text}" for text, titles in said.items()),
    ]


def replay(board: Scoreboard, after: int = 0) -> list[int]:
    """The moments to show, `FRAME_SECONDS` apart."""
    moments = np.unique(np.concatenate([[0], *(each.moments.ravel() for each in board.tracks)]))
    stride = -(-len(moments) // round(_REPLAY_SECONDS / FRAME_SECONDS))
    shown = moments[::-stride][::-1]
    return [int(each) for each in shown[shown > after]]


def clock(board: Scoreboard, moment: int) -> str:
    """How far the run had got."""
    data = board.study.run.measurements.data
    seconds = round(float(np.nan_to_num(data["at_s"][moment - 1]))) if moment else 0
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
