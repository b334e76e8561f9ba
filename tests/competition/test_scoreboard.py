import csv
import io
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchdesk.export import ranking
from benchdesk.export.formats import export
from benchdesk.results import judging
from benchdesk.results import scoreboard_text as text
from benchdesk.results.findings import findings
from benchdesk.results.imported.building import Imported
from benchdesk.results.plots import catalogue
from benchdesk.results.run import open_run
from benchdesk.results.scoreboard import Result, Scoreboard
from benchdesk.results.study import Study
from tests.results.made import compared, made


def contest(folder, outcomes, **facts):
    """For each engine, what came of each problem: of its step, or [of its load, of its step]."""

    def outcome(name, action, repetition):
        both = outcomes[name][action.sequence]
        return (both if isinstance(both, list) else [(0.5, ""), both])[action.task != "load"]

    size, tasks = len(next(iter(outcomes.values()))), ("load", "classify Track")
    options = {"launches": 1, "infers": True, "noise": 0, "competition": True} | facts
    return made(folder, outcome, list(outcomes), size, tasks, **options)


def board_of(run):
    return Scoreboard(Study([run]))


def exported(run):
    return list(csv.reader(io.StringIO(ranking.render(compared(run), None))))


def test_more_solved_beats_faster_and_time_counts_only_what_was_solved(tmp_path):
    outcomes = {
        "quick": [1, 1, (1, "false")],
        "slow": [9, 9, 9],
        "middling": [2, "timeout", 2],
        "broken": ["crashed", "out-of-memory", "unsupported"],
        "stuck": [["timeout", "skipped"], ["error", "skipped"], ["skipped", "skipped"]],
        "absent": [["unsupported", "unsupported"]] * 3,
    }
    header, *rows = exported(contest(tmp_path, outcomes))
    assert ",".join(header[:8]) == "track,rank,engine,solved,timeout,error,wrong,time_s"
    assert [row[:8] for row in rows] == [
        ["Track", "1", "slow", "3", "0", "0", "0", "28.500000000"],
        ["Track", "2", "quick", "2", "0", "0", "1", "3.000000000"],
        ["Track", "3", "middling", "2", "1", "0", "0", "5.000000000"],
        ["Track", "", "broken", "0", "0", "3", "0", ""],
        ["Track", "", "stuck", "0", "1", "2", "0", ""],
    ]


def test_a_lead_on_unchecked_answers_is_no_win(tmp_path):
    run = contest(tmp_path, {"lone": [2, 2], "other": [1, "timeout"]})
    board = board_of(run)
    assert [row[1:4] for row in text.table(board)[1:]] == [
        ["1?", "lone", "2 of 2 (1 unchecked)"],
        ["2?", "other", "1 of 2"],
    ]
    assert findings(compared(run)).verdicts == [
        "lone leads Track, on unchecked or disputed answers."
    ]
    assert exported(run)[1][8:] == ["1", "0", "0", "0", "true"]
    judging.note(run.path, {judging.fact_name("ruling", 3, True): judging.Known("you", "true")})
    assert text.leaders(board_of(open_run(run.path))) == ["lone wins Track."]


def test_an_engine_alone_wins_nothing(tmp_path):
    assert "unchecked" in text.leaders(board_of(contest(tmp_path, {"lone": [1]})))[0]


def test_a_disputed_answer_is_neither_solved_nor_wrong(tmp_path):
    run = contest(tmp_path, {"a": [1, (1, "true")], "b": [2, (2, "false")]})
    assert [row[1:] for row in text.table(board_of(run))[1:]] == [
        ["1?", "a", "1 of 2", "0", "0", "0", "1 disputed", "1.50 s"],
        ["2?", "b", "1 of 2", "0", "0", "0", "1 disputed", "2.50 s"],
    ]


def test_an_el_reasoner_in_doubt_solves_only_what_another_confirms(tmp_path):
    def fill(run):
        run.facts["competition"] = True
        for problem, answer in (("same", "true"), ("other", "false")):
            action = run.action(problem, "consistency", problem)
            run.add(run.engine("elk", "elk"), action, "ok", 1, answer="true", doubted=True)
            run.add(run.engine("dl", "dl"), action, "ok", 1, answer=answer)

    (track,) = board_of(_imported(tmp_path, tmp_path, fill)).tracks
    assert track.results().tolist() == [
        [Result.CORRECT, Result.INCOMPLETE],
        [Result.CORRECT, Result.UNCHECKED],
    ]


def test_an_ordinary_run_has_a_track_for_each_task(tmp_path):
    tasks = ("load", "consistency first", "classify")
    run = made(tmp_path, lambda name, action, n: 1 + n + (name == "a"), "ab", 2, tasks, noise=0)
    assert [row[:4] + row[7:8] for row in exported(run)[1:3]] == [
        ["consistency", "1", "b", "2", "14.000000000"],
        ["consistency", "2", "a", "2", "18.000000000"],
    ]
    assert [track.title for track in board_of(run).tracks] == ["consistency", "classify"]


def test_the_plot_counts_problems_by_their_solvers(tmp_path):
    outcomes = {"a": [1, 1, 1, "error"], "b": [1, 1, "timeout", "error"], "c": ["error"] * 4}
    comparison = compared(contest(tmp_path, outcomes))
    plot = catalogue.chosen(comparison, "solved-by")["solved-by"]
    points = {each.kind: (each.x.tolist(), each.y.tolist()) for each in plot.series}
    assert points["line"] == ([0, 1, 2, 3], [1, 1, 2, 0])
    assert points["doubtful"] == ([1], [1])
    for name in ("html", "gnuplot", "markdown", "latex", "json"):
        export(comparison, name, tmp_path / name)
    assert "3 of 4 (1 unchecked)" in (tmp_path / "markdown").read_text().replace("\\", "")
    for name in ("html", "gnuplot"):
        assert "Solved by this many engines" in (tmp_path / name).read_text()


_OUTCOMES = st.sampled_from([1, 2, (1, "false"), "timeout", "error", ["timeout", "skipped"]])


@settings(max_examples=25)
@given(st.lists(st.lists(_OUTCOMES, min_size=4, max_size=4), min_size=1, max_size=4))
def test_a_replay_only_adds_and_every_problem_is_counted_once(tmp_path_factory, table):
    board = board_of(
        contest(tmp_path_factory.mktemp("run"), dict(zip("abcd", table, strict=False)))
    )
    (track,) = board.tracks
    frames = [track.results(moment) for moment in (0, *text.replay(board))]
    assert (frames[0] == Result.WAITING).all() and (frames[-1] == track.results()).all()
    assert (np.diff([(each == Result.WAITING).sum() for each in frames]) == -1).all()
    scores = track.scores()
    assert {sum(each.counts) for each in scores} == {4}
    merits = [(-each.solved, each.time_s) for each in scores]
    assert merits == sorted(merits)


def _read(file):
    with file.open(newline="") as stream:
        return list(csv.reader(stream))


def _imported(source, folder, fill):
    run = Imported(source, "published", infers=True, mode="warm")
    fill(run)
    run.write(folder / "published.benrun")
    return open_run(folder / "published.benrun")


# The report gives the times, in seconds, only where they settle a tie.
_TIMES = {
    "EL consistency": {"ELK": 425.1, "Konclude": 1050.4, "HermiT": 846.6, "HermiT-OA4": 874.7},
    "EL classification": {"Konclude": 622.3, "MORe": 1685.1},
    "EL realisation": {"TrOWL": 241.3, "PAGOdA": 1771.7},
}
_RANKS = {
    "DL consistency": {"Konclude": 1},
    "DL classification": {"Konclude": 1},
    "DL realisation": {"Konclude": 1},
    "EL consistency": {"ELK": 1, "Konclude": 2, "HermiT": 6, "HermiT-OA4": 7},
    "EL classification": {"ELK": 1, "Konclude": 2, "MORe": 3},
    "EL realisation": {"Konclude": 1, "TrOWL": 3, "PAGOdA": 4},
}


@pytest.mark.parametrize("title", _RANKS)
def test_the_ranks_are_those_of_ore_2015(corpus, tmp_path, title):
    table = _read(corpus / "ore-results" / "ore2015-table5.csv")
    published = {row[2]: row[3:] for row in table if " ".join(row[:2]) == title}
    outcomes = {}
    for name, row in published.items():
        solved, timeout, error, wrong, _ = map(int, row)
        each = _TIMES.get(title, {}).get(name, 9000) / solved
        outcomes[name] = [[(None, ""), each]] * solved + [(1, "false")] * wrong
        outcomes[name] += ["timeout"] * timeout + ["error"] * error
    right = {
        judging.fact_name("expected", 2 * n + 1, True): judging.Known("the organisers", "true")
        for n in range(int(row[-1]))
    }
    rows = exported(contest(tmp_path, outcomes, **right))[1:]
    assert {row[2]: row[3:7] for row in rows} == {name: row[:4] for name, row in published.items()}
    assert {row[2]: int(row[1]) for row in rows}.items() >= _RANKS[title].items()
    assert [int(row[3]) for row in rows] == sorted((int(row[3]) for row in rows), reverse=True)


def _status(cells):
    if len(cells) > 12 and all(cell[:1].isdigit() for cell in cells[1:13]):
        return "ok"
    said = " ".join(cells[1:])
    return "out-of-memory" if "OutOfMemory" in said else "timeout" if "Timeout" in said else "error"


@pytest.mark.parametrize("task", ["Consistency", "Classification", "Realization"])
@pytest.mark.parametrize("inputs", ["ORE2015", "Bio"])
def test_the_sums_are_those_of_sintef(corpus, tmp_path, inputs, task):
    folder = corpus / "ore-results" / "sintef"
    header, *rows = _read(folder / "ProcessedResult" / inputs / f"{task}.csv")
    published = {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def fill(run):
        for name in published:
            for cells in _read(folder / "EvaluationResult" / inputs / f"{name}_{task}.csv"):
                status = _status(cells)
                mean = float(cells[11]) if status == "ok" else None
                run.add(
                    run.engine(name, name), run.action(cells[0], "classify", cells[0]), status, mean
                )

    (track,) = board_of(_imported(folder, tmp_path, fill)).tracks
    scores = {each.column.engine.name: each for each in track.scores()}
    assert [each.solved for each in scores.values()] == [int(row[1]) for row in rows]
    for name, theirs in published.items():
        ours = scores[name]
        assert ours.solved == int(theirs["Success"])
        assert ours.counts[Result.TIMEOUT] == int(theirs["Timeout"])
        assert ours.counts[Result.ERROR] == int(theirs["Total Error"]) - int(theirs["Timeout"])
        assert ours.time_s == pytest.approx(float(theirs["Sum"]))


def test_the_vote_finds_the_conflicts_in_sintefs_answers(corpus, tmp_path):
    folder = corpus / "ore-results" / "sintef" / "EvaluationResult" / "ORE2015"

    def fill(run):
        for file in sorted(folder.glob("*_ConsistencyResult.csv")):
            name = file.name.partition("_")[0]
            for ontology, answer, *_ in _read(file):
                if answer.lower() in ("true", "false"):
                    action = run.action(ontology, "consistency", ontology)
                    run.add(run.engine(name, name), action, "ok", 1, answer=answer.lower())

    (track,) = board_of(_imported(folder, tmp_path, fill)).tracks
    disputed, wrong = (track.results() == each for each in (Result.DISPUTED, Result.WRONG))
    assert (disputed.any(axis=0).sum(), (disputed | wrong).any(axis=0).sum()) == (15, 129)
    lone = wrong[:, wrong.sum(axis=0) == 1].sum(axis=1).tolist()
    names = (column.engine.name for column in track.columns)
    assert Counter(dict(zip(names, lone, strict=True))) == Counter(
        JFact=58, Pellet=36, KoncludeCLI=8, Factpp=5, Openllet=1, HermiT=1
    )
