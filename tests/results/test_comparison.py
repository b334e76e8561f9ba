import re
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchdesk.errors import BenchdeskError
from benchdesk.results import gate, wording
from benchdesk.results.findings import findings
from benchdesk.results.packs import PACK_SIZE
from benchdesk.results.run import open_run
from benchdesk.results.standings import standings
from benchdesk.results.summary import Cell
from tests.results.made import FACTS, compared, made

LOAD_AND_ASK = ("load", "query")


def ratios(comparison, engine):
    column = comparison.study.column(engine)
    return [wording.cell_ratio(comparison, Cell(column, row)) for row in comparison.study.shown]


@pytest.mark.parametrize(
    ("time", "options", "expected"),
    [
        (1 / 1.8, {}, r"b is 1\.8\d?× faster than a \(1\.[78]\d? to 1\.[89]\d?\), same answers\."),
        (30, {}, r"b is (29|30)(\.\d)?× slower than a \(.*\), same answers\."),
        (1, {"launches": 20}, r"No difference larger than [12]% between b and a, same answers\."),
        (1.1, {"noise": 0.3, "launches": 3}, r"Too few repetitions to tell: b looks .* to .*"),
        (2, {"launches": 1}, r"Too few repetitions to tell: b looks 2\.0× slower than a, same .*"),
    ],
)
def test_the_verdict_in_words(tmp_path, time, options, expected):
    run = made(tmp_path, lambda name, *_: time if name == "b" else 1, **options)
    (verdict,) = wording.verdicts(compared(run))
    assert re.fullmatch(expected, verdict)


@pytest.mark.parametrize("fault", ["timeout", "error", "unsupported", (0.001, "false")])
def test_a_bad_step_earns_no_ratio_and_its_input_is_left_out_for_all(tmp_path, fault):
    def outcome(name, action, repetition):
        if action.input == "in0.ttl":
            bad = (name, action.task, repetition) == ("b", "query", 2)
            return fault if bad else 100 if name == "c" else 1
        return 1 if name == "a" else 2

    comparison = compared(made(tmp_path, outcome, "abc", 3, LOAD_AND_ASK))
    assert ["×" in text for text in ratios(comparison, "b")[:4]] == [True, False, False, True]
    assert [round(pair.overall.value, 1) for pair in comparison.pairs.values()] == [2, 2]
    found = findings(comparison)
    assert "on 2 of 3 inputs; it solved 2 against 3" in found.verdicts[0]
    assert any(note.startswith("Left out of them: in0.ttl (") for note in found.notes)
    assert [each.column.title for each in standings(comparison.study)[0]] == ["a", "c", "b"]


def test_an_engine_that_solves_nothing_has_no_rank_and_spoils_nothing(tmp_path):
    comparison = compared(made(tmp_path, lambda n, *_: {"a": 1, "b": 3, "c": "timeout"}[n], "abc"))
    slower, none = wording.verdicts(comparison)
    assert re.match(r"b is (2\.9|3\.0)\d?× slower than a", slower)
    assert none == "c has no overall ratio to a: c, query on in0.ttl: timeout."
    assert [each.rank for each in standings(comparison.study)[0]] == [1, 2, None]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([1, 2, 5, 50, "timeout"]), min_size=9, max_size=9), st.integers(0, 2)
)
def test_a_timeout_never_improves_a_rank(tmp_path, times, spoilt):
    def rank(times):
        def outcome(name, action, _):
            return times["abc".index(name) * 3 + action.id]

        study = compared(made(tmp_path, outcome, "abc", 3, launches=1, noise=0)).study
        return next(s.rank or 9 for s in standings(study)[0] if s.column.title == "a")

    if times[spoilt] != "timeout":
        assert rank([*times[:spoilt], "timeout", *times[spoilt + 1 :]]) >= rank(times)


def test_reasoners_are_judged_by_totals_since_they_share_out_work_differently(tmp_path):
    times = {"eager": (9, 1), "lazy": (1, 9), "loadless": (None, 5)}

    def outcome(name, action, _):
        return times[name][action.id], "true" * action.id

    comparison = compared(
        made(tmp_path, outcome, list(times), 1, ("load", "classify"), infers=True)
    )
    lazy, loadless = wording.verdicts(comparison)
    assert re.fullmatch(
        r"No difference larger than \d% between lazy and eager, same answers.", lazy
    )
    assert [text[0] for text in ratios(comparison, "lazy")] == ["≈"] * 3
    assert re.match(r"loadless is (1\.9|2\.0)\d?× faster", loadless)
    assert ratios(comparison, "loadless")[:2] == ["", "unlike work"]


def test_work_done_in_a_step_that_the_other_cannot_do_is_not_hidden(tmp_path):
    def outcome(name, action, _):
        return {"a": (1, 9, 1), "b": (1, "unsupported", 5)}[name][action.id]

    tasks = ("load", "consistency", "classify")
    comparison = compared(made(tmp_path, outcome, "ab", 1, tasks, infers=True))
    assert ratios(comparison, "b")[1:] == ["", "unlike work", ""]
    assert "no overall ratio" in wording.verdicts(comparison)[0]


def test_steps_that_differ_are_named_where_the_whole_does_not(tmp_path):
    run = made(tmp_path, lambda n, a, _: 1 + (a.id == "ab".index(n)), tasks=LOAD_AND_ASK)
    (verdict,) = wording.verdicts(compared(run))
    assert verdict.endswith("It is slower in query on in0.ttl, and faster in load on in0.ttl.")


def test_runs_are_matched_by_names_and_what_differs_is_named(tmp_path):
    old = made(tmp_path, lambda *_: 1, "ab", 2, ("query x", "query y"))
    elsewhere = {"machine": FACTS["machine"] | {"processor": "Z80"}, "mode": "cold"}
    new = made(
        tmp_path, lambda _, a, __: 1 + (a.label == "y"), "b", 3, ("query y", "query x"), **elsewhere
    )
    comparison = compared(new, old)
    (pair,) = comparison.pairs.values()
    assert (pair.theirs.run, pair.theirs.engine.name) == (old, "b")
    assert [comparison.study.rows[row].label for row in pair.slower] == ["y", "", "y", ""]
    named = " ".join(findings(comparison).differences)
    for expected in ("processor Z80 against", "mode cold against warm", "query (y) on in2.ttl"):
        assert expected in named


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (1, 1, ""),
        (1, 0.5, ""),
        (1, 1.035, ""),
        (1, 1.2, "× slower"),
        (1, "timeout", "timeout, where"),
        (1, "unsupported", "unsupported, where"),
        ("timeout", "timeout", ""),
        ("timeout", 9, ""),
        (1, (0.1, "false"), "changed answer, false where"),
    ],
)
def test_the_gate(tmp_path, before, now, expected):
    old, new = (
        made(tmp_path, lambda *_, o=o: o, "a", seed=n, noise=0.005)
        for n, o in enumerate((before, now))
    )
    found = gate.regressions(compared(new, old), 0.05)
    assert [expected in line for line in found] == [True] * bool(expected)


def test_the_gate_lets_a_repair_through_and_stops_a_break(tmp_path):
    broken = made(tmp_path, lambda name, *_: (1, "false" if name == "c" else "true"), "abc")
    whole = made(tmp_path, lambda *_: 1, "abc")
    assert gate.regressions(compared(whole, broken), 0.05) == []
    (line,) = gate.regressions(compared(broken, whole), 0.05)
    assert line.startswith("c [")
    assert "wrong answer" in line


def test_an_answer_that_another_run_contradicts_earns_no_rank_unless_it_is_confirmed(tmp_path):
    old, new = made(tmp_path, lambda *_: 1), made(tmp_path, lambda *_: (0.1, "false"), "c")
    ranked, _ = standings(compared(new, old).study)
    assert [(each.rank, each.suspect) for each in ranked if each.column.run is new] == [(None, 1)]
    assert all(each.rank for each in ranked if each.column.run is old)


def test_a_gate_that_has_nothing_to_go_by_does_not_pass(tmp_path):
    whole = made(tmp_path, lambda *_: 1, "a")
    for runs, cause in (
        ([whole], "has a baseline"),
        ([made(tmp_path, lambda *_: 1, "a", tasks=["load"]), whole], "has a baseline"),
        ([made(tmp_path, lambda *_: 1, "a", state="stopped"), whole], "is stopped"),
    ):
        with pytest.raises(BenchdeskError, match=cause):
            gate.regressions(compared(*runs), 0.05)


def test_an_answer_that_changes_between_repetitions_is_flagged(tmp_path):
    comparison = compared(made(tmp_path, lambda name, _, n: (1, str(name == "a" or n > 0))))
    assert "b changed its answer between repetitions" in findings(comparison).notes[0]
    assert ratios(comparison, "b") == ["answers differ"]


def test_packed_measurements_are_the_rows_and_give_way_when_those_are_edited(tmp_path):
    run = made(
        tmp_path,
        lambda _, __, n: "error" if n % 7 == 3 else (1, f"h{n // 900}"),
        launches=PACK_SIZE + 9,
    )
    with closing(sqlite3.connect(run.path)) as database, database:
        assert database.execute("SELECT count(*) FROM packs").fetchone() == (2,)
        assert run.measurements == database.execute("SELECT * FROM measurements").fetchall()
        database.execute("UPDATE measurements SET wall_s = 7 WHERE rowid = 2")
    edited = open_run(run.path)
    assert edited.measurements[1].wall_s == 7
    assert edited.measurements[2:] == run.measurements[2:]
    assert open_run(run.path, edited).measurements == edited.measurements


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE measurements SET engine = 9",
        "UPDATE measurements SET wall_s = 'soon'",
        "UPDATE measurements SET status = 'fine'",
        f"INSERT INTO packs VALUES ({PACK_SIZE}, x'0102', '[]')",
        "DELETE FROM facts WHERE name = 'name'",
    ],
)
def test_a_damaged_run_is_refused(tmp_path, damage):
    path = made(tmp_path, lambda *_: 1).path
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(damage)
    with pytest.raises(BenchdeskError, match="is damaged"):
        open_run(path)
