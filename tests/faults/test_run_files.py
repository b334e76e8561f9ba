"""Run files that are damaged, or that come from elsewhere."""

import json
import os
import random
import sqlite3
import zlib
from contextlib import closing

import pytest

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.results import judging
from benchdesk.results.comparison import compare
from benchdesk.results.run import open_run
from tests.faults.damage import edited, refusal, sound_run  # noqa: F401
from tests.support import SEEDLING

ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n"
FACT = "INSERT OR REPLACE INTO facts VALUES (?, ?)"


@pytest.fixture
def edit(sound_run, tmp_path):  # noqa: F811
    return lambda *script: edited(sound_run, tmp_path, *script)


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE facts; CREATE VIEW Facts AS SELECT 'a' AS name, ({ENDLESS}) AS value",
        f"DROP TABLE logs; CREATE VIEW logs AS {ENDLESS}",
        "CREATE TRIGGER t AFTER INSERT ON facts BEGIN UPDATE measurements SET wall_s = 1; END",
        "DROP TABLE sent; CREATE TABLE sent (engine, action, text AS (zeroblob(1e9)))",
        "DROP TABLE sent; CREATE VIRTUAL TABLE sent USING fts5(engine, action, text)",
        "CREATE INDEX i ON facts (hex(value))",
    ],
)
def test_no_sql_of_the_file_is_run(edit, script):
    assert "SQL of their own" in refusal(edit(script))


def test_a_users_own_views_and_indexes_do_no_harm(edit):
    path = edit(f"CREATE VIEW mine AS {ENDLESS}; CREATE INDEX i ON measurements (status)")
    judging.note(path, {"ruling/0/stores": None})
    assert not refusal(path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda: zlib.compress(b" " * (64 << 20)), "500 times its size"),
        (lambda: b"no zlib", "cannot be unpacked"),
        (lambda: zlib.compress(b"[" * 100_000), "is damaged"),
        (lambda: zlib.compress(b'{"kind": "table", "columns": [], "rows": [1]}'), "not what"),
        (lambda: zlib.compress(b'{"kind": "taxonomy", "groups": [[]]}'), "not what"),
    ],
)
def test_an_answer_that_is_a_bomb_or_junk_is_refused(edit, body, message):
    assert message in refusal(edit("UPDATE answers SET body = ?", body()))


def test_a_fact_of_any_type_is_used_or_refused(edit):
    names = [*open_run(edit("")).facts, "hosts", "caution", "imported", "ruling/1/reasoners"]
    refused = {
        name
        for name in names
        for value in ("1e999", "[1]", '{"oxigraph": 1}')
        if "is damaged" in refusal(edit(FACT, name, value))
    }
    assert refused >= {"name", "machine", "owner", "hosts", "folder", "ruling/1/reasoners"}


@pytest.mark.parametrize("name", ["benchmark", "folder"])
def test_a_run_that_lacks_a_fact_is_not_run_again(edit, name, capsys):
    assert main(["run", str(edit("DELETE FROM facts WHERE name = ?", name))]) == 2
    assert f"it has no {name}" in capsys.readouterr().err


def test_a_value_of_the_wrong_type_in_any_column_is_refused(edit):
    with closing(sqlite3.connect(edit(""))) as database:
        columns = [
            (table, column)
            for table in ("engines", "actions", "measurements", "inputs", "events")
            for _, column, *_ in database.execute(f"PRAGMA table_info({table})")
            if column != "id"
        ]
    for table, column in columns:
        assert "is damaged" in refusal(edit(f"UPDATE {table} SET {column} = x'ff' WHERE rowid = 1"))


@pytest.mark.parametrize(
    "change", ["wall_s = -1", "peak_bytes = 1e999", "repetition = 2e9 / 2 | 0"]
)
def test_impossible_figures_are_refused(edit, change):
    assert "is damaged" in refusal(edit(f"UPDATE measurements SET {change} WHERE rowid = 1"))


def test_a_file_that_is_cut_short_or_has_bytes_flipped_is_read_or_refused(edit):
    path, chance = edit(""), random.Random(1)
    whole = path.read_bytes()
    for size in (0, 10, 100, len(whole) // 2, len(whole) - 4096):
        path.write_bytes(whole[:size])
        assert str(path) in refusal(path)
    refused = 0
    for _ in range(30):
        content = bytearray(whole)
        for _ in range(40):
            content[chance.randrange(len(content))] = chance.randrange(256)
        path.write_bytes(content)
        refused += bool(refusal(path))
    assert refused


def test_a_baseline_that_is_no_run_is_passed_over(edit, tmp_path):
    os.mkfifo(tmp_path / "pipe.benrun")
    (tmp_path / "junk.benrun").write_text("junk")
    for name in ("pipe", "junk", "edited", "x" * 5000, "a\0b"):
        path = edit(FACT, "baseline", json.dumps(f"{tmp_path}/{name}.benrun"))
        assert len(compare([path]).study.runs) == 1


def test_the_window_and_the_terminal_start_nothing_that_a_run_names(edit, tmp_path, qtbot):
    from tests.gui.user import User

    touch = ["touch", str(tmp_path / "planted")]
    engine = {"name": "oxigraph", "kind": "program", "command": touch, "version-command": touch}
    plan = {"benchdesk": 1, "engines": [engine], "steps": [{"program": touch}]}
    path = edit(FACT, "benchmark", json.dumps(json.dumps(plan)))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE engines SET kind = 'program', options = ?", [json.dumps(engine)])
    before, user = path.read_bytes(), User(path)
    try:
        assert user.results().reading.run.path == path
    finally:
        user.leave()
    for words in (["compare"], ["answers"], ["export", "--html", str(tmp_path / "r.html")]):
        assert main([*words, str(path)]) == 0
    assert not (tmp_path / "planted").exists()
    assert path.read_bytes() == before


def test_no_command_writes_over_a_run_whatever_it_is_called(edit, tmp_path, capsys):
    source = edit("")
    old, link, table = tmp_path / "OLD.BENRUN", tmp_path / "link.csv", tmp_path / "results.csv"
    old.write_bytes(source.read_bytes())
    link.symlink_to(old)
    table.write_text("engine,dataset,file,loadingTimeMs\na,d,f,1\n")
    for target in (old, link):
        for words in (
            ["export", source, "--csv", target],
            ["export", source, "--svg", target],
            ["import", table, "--out", target],
            ["run", source, "--out", target],
            ["time", "--out", target, "--engine", "oxigraph", "load", SEEDLING],
        ):
            assert main(list(map(str, words))) == 2
            assert "overw" in capsys.readouterr().err
    assert old.read_bytes() == source.read_bytes()


def test_an_export_does_not_take_the_place_of_a_pipe_or_a_folder(edit, tmp_path):
    from benchdesk.export.formats import export

    os.mkfifo(pipe := tmp_path / "pipe")
    for target, cause in ((pipe, "not an ordinary file"), (tmp_path, "is a folder")):
        with pytest.raises(BenchdeskError, match=cause):
            export(open_run(edit("")), "csv", target)
    assert pipe.is_fifo()
