import csv
import os
import pty
import sqlite3
import subprocess
from contextlib import closing

import pytest

from benchdesk.cli.main import main
from benchdesk.paths import bundled
from benchdesk.process import libraries
from benchdesk.results.history import past_runs
from benchdesk.results.run import open_run
from tests.support import BENCHDESK, SEEDLING, benchmark, command, run, write
from tests.tools import make_samples


def test_with_no_display_the_example_runs_in_the_terminal():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = command(env={name: value for name, value in os.environ.items() if name not in hidden})
    assert done.returncode == 0
    assert "There is no display" in done.stderr
    assert "The engines agree on every answer." in done.stdout
    assert len(past_runs()) == 1


@pytest.mark.parametrize("name", ["load-and-query", "growing-data", "query-optimise-query"])
def test_a_pattern_runs_and_its_engines_agree(name, capsys):
    assert main(["run", str(bundled("benchmarks", f"{name}.ben"))]) == 0
    assert "The engines agree on every answer." in capsys.readouterr().out


def test_the_samples_are_what_their_generator_writes():
    for size in make_samples.SIZES:
        assert (make_samples.FOLDER / f"garden-{size}.ttl").read_text() == make_samples.text(size)


def test_check_names_file_and_line_and_exits_with_2(tmp_path, capsys):
    file = benchmark(tmp_path, ["hermitt"], "- load: gone.owl\n- clasify")
    assert main(["check", str(file)]) == 2
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(": ")[0] for line in lines[:3]] == [f"{file}:{n}" for n in (2, 6, 7)]
    assert "Did you mean 'hermit'?" in lines[0]
    assert main(["run", str(file)]) == 2
    assert past_runs() == []


def test_a_terminal_gets_a_progress_bar_and_a_table_that_fits(tmp_path):
    file = benchmark(
        tmp_path, ["hermit", "rustdl"], [{"load": SEEDLING, "label": "[b]x"}, "classify"]
    )
    ours, theirs = pty.openpty()
    size = os.environ | {"COLUMNS": "80", "TERM": "xterm"}
    with subprocess.Popen(
        [*BENCHDESK, "run", file], stdout=theirs, stderr=theirs, env=size
    ) as process:
        assert process.wait() == 0
    shown = os.read(ours, 1 << 16).decode(errors="replace")
    for descriptor in (ours, theirs):
        os.close(descriptor)
    for expected in ("4/4", "([b]x)", "3 pairs", "correct"):
        assert expected in shown


def test_time_takes_a_step_on_engines_or_a_program(tmp_path):
    step, program = tmp_path / "step.benrun", tmp_path / "program.benrun"
    engine = ["--engine", "rustdl", "--load", str(SEEDLING)]
    assert main(["time", "--runs", "3", "--out", str(step), *engine, "instances", "Plant"]) == 0
    assert [m.answer_count for m in open_run(step).measurements if not m.warmup] == [None, 2] * 3
    assert main(["time", "--runs", "2", "--out", str(program), "--", "sleep", "0.05"]) == 0
    assert [each.wall_s >= 0.05 for each in open_run(program).measurements] == [True, True]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("time --engine hermit classify", "--load FILE"),
        ("time --load x.owl classify", "--engine"),
        ("time --runs 0 -- true", "1 or more"),
        ("chek x.ben", "Did you mean 'check'?"),
        ("run nowhere.ben", "nowhere.ben cannot be read"),
        ("export nowhere.benrun --csv x.csv", "no run nowhere.benrun"),
        ("engines test hermitt", "Did you mean 'hermit'?"),
    ],
)
def test_a_bad_call_gets_advice_and_status_2(words, advice, capsys):
    assert main(words.split()) == 2
    assert advice in capsys.readouterr().err


@pytest.mark.parametrize("name", ["hermit", "pellet", "rustdl", "oxigraph", "rdflib"])
def test_each_bundled_engine_is_listed_and_passes_its_test(name, capsys):
    assert main(["engines", "list"]) == 0
    assert name in capsys.readouterr().out.split()
    assert main(["engines", "test", name]) == 0
    assert "which is right" in capsys.readouterr().out


def test_export_writes_each_format_and_never_over_the_run(tmp_path, capsys):
    file = str(run(tmp_path, ["oxigraph"], [{"load": SEEDLING}]).path)
    assert main(["export", file, "--csv", f"{tmp_path}/a.csv", "--json", f"{tmp_path}/a.json"]) == 0
    with (tmp_path / "a.csv").open() as stream:
        assert [row["input"] for row in csv.DictReader(stream)] == ["seedling.ttl"]
    assert main(["export", file, "--csv", file]) == 2


def test_a_newer_or_foreign_run_file_is_refused_and_left_alone(tmp_path, capsys):
    newer = run(tmp_path, ["oxigraph"], [{"load": SEEDLING}]).path
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 99")
    write(tmp_path, {"junk.benrun": "junk" * 99})
    for file, words in (
        (newer, "newer benchdesk"),
        (tmp_path / "junk.benrun", "not a benchdesk run"),
    ):
        before = file.read_bytes()
        assert main(["export", str(file), "--csv", str(tmp_path / "x.csv")]) == 2
        assert words in capsys.readouterr().err
        assert file.read_bytes() == before


def test_a_missing_system_library_is_named_with_the_command_that_installs_it(monkeypatch, capsys):
    monkeypatch.setitem(libraries._LIBRARIES, "libabsent.so.1", "libabsent1")
    monkeypatch.setattr(libraries.shutil, "which", lambda name: name == "apt-get")
    assert main([]) == 2
    assert "sudo apt-get install -y --no-install-recommends libabsent1" in capsys.readouterr().err


def test_stores_and_reasoners_that_answer_differently_are_not_said_to_agree(tmp_path):
    facts = "@prefix : <http://e.org/> . :a a :A . :A a <http://www.w3.org/2002/07/owl#Class> ; "
    (tmp_path / "a.ttl").write_text(
        facts + "<http://www.w3.org/2000/01/rdf-schema#subClassOf> :B ."
    )
    steps = [{"load": "a.ttl"}, {"query": "SELECT ?x { ?x a <http://e.org/B> }"}]
    done = command("run", benchmark(tmp_path, ["oxigraph", "rdflib", "hermit", "pellet"], steps))
    assert "Stores and reasoners give different answers in 1 step" in done.stdout
    assert "agree on every answer" not in done.stdout
