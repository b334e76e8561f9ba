"""Verdicts, headlines and rankings claim no more than was checked."""

import sqlite3
from contextlib import closing

from benchdesk.export.text import ranking
from benchdesk.results import scoreboard_text, wording
from benchdesk.results.findings import findings
from benchdesk.results.run import open_run
from benchdesk.results.scoreboard import Scoreboard
from benchdesk.results.summary import Cell
from tests.results.made import compared, made
from tests.support import SEEDLING, run


def edited(result, change):
    with closing(sqlite3.connect(result.path)) as database, database:
        database.execute(change)
    return open_run(result.path)


def test_answers_that_sparql_leaves_open_are_not_called_the_same(tmp_path):
    steps = [{"load": SEEDLING}, {"query": "SELECT (UUID() AS ?x) {}"}]
    result = run(tmp_path, ["oxigraph", "rdflib"], steps)
    assert wording.verdicts(compared(result))[0].endswith("as far as SPARQL fixes them.")

    more = "UPDATE measurements SET answer_count = 31 WHERE engine = 1 AND action = 1"
    comparison = compared(edited(result, more))
    assert wording.verdicts(comparison)[0].endswith("but their answers differ in size in 1 step.")
    assert wording.cell_ratio(comparison, Cell(comparison.study.columns[1], 1)) == "sizes differ"


def test_a_reference_that_alone_answers_agrees_with_nobody(tmp_path):
    result = made(tmp_path, lambda name, *_: 1 if name == "a" else "error", reference="a")
    assert findings(compared(result)).headline.startswith("The answers are unchecked")


def test_an_expected_answer_is_no_agreement_of_engines(tmp_path):
    steps = [{"load": SEEDLING}, {"consistency": "", "expect": "true"}]
    headline = findings(compared(run(tmp_path, ["rustdl"], steps))).headline
    assert headline == "Every answer is the expected one."


def test_stores_with_and_without_inference_are_ranked_apart_and_shown_unchecked(tmp_path):
    result = made(tmp_path, lambda name, *_: (1, "hmore") if name == "c" else 2, names="abc")
    study = compared(edited(result, "UPDATE engines SET infers = name = 'c'")).study
    ranks = {line[1]: (line[0], line[2]) for line in ranking(study)[1:]}
    assert ranks.pop("c (with inference)") == ("1", "1 of 1 (1 unchecked)")
    assert sorted(ranks.values()) == [("1", "1 of 1"), ("2", "1 of 1")]
    tracks = {each.title: len(each.columns) for each in Scoreboard(study).tracks}
    assert tracks == {"query (with inference)": 1, "query (without inference)": 2}


def test_one_answer_is_no_vote(tmp_path):
    def outcome(name, action, repetition):
        return "timeout" if name == "b" and action.sequence else 1

    board = Scoreboard(compared(made(tmp_path, outcome, inputs=3)).study)
    said = list(scoreboard_text.remarks(board, board.tracks[0]))
    assert "Judged by the engines' vote in 1 problem." in said


def test_a_reported_time_that_cannot_be_true_is_a_caution(tmp_path):
    result = made(tmp_path, lambda *_: 1)
    result = edited(result, "UPDATE measurements SET reported_s = 0.9 + 4 * engine")
    assert any("that b reported" in each for each in findings(compared(result)).cautions)
