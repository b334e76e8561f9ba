"""Benchmarks, lists and settings: as people save them, damaged, or from a newer benchdesk."""

import json
import os
import unicodedata

import pytest
from PySide6.QtWidgets import QLabel

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.plan import reader, writer
from benchdesk.results.imported.files import import_results
from benchdesk.results.run import open_run
from benchdesk.run import answer_files, console
from benchdesk.run.job import open_job
from tests.gui.conftest import open_window  # noqa: F401
from tests.support import benchmark, write

DATA = {"café 1.nt": "<a:s> <a:p> <a:o> .", "b.nt": "<a:s> <a:p> 2 ."}
TYPED = {
    "test.ben": "benchdesk: 1\nengines: [oxigraph]\nsteps:\n- for-each: files.txt\n"
    "  steps: [reset, load: $file, query: q.rq]\n- load: café 1.nt\n",
    "files.txt": "café 1.nt\nb.nt\n",
    "q.rq": "PREFIX : <a:> # one\nASK { ?s :p ?o }\nSELECT * { ?s :p ?o }\n",
}
DAMAGED = {
    b"benchdesk: 2\nsteps: [reset]\n": "newer benchdesk",
    b"benchdesk: 1\nsteps: [reset\n": "not valid YAML",
    b"\0\0\0\0": "not a text file",
    b"benchdesk: 1\nname: a\x1bb\n": "U+001B",
    b"benchdesk: 1\nname: caf\xe9\n": "line 2: not UTF-8",
    "benchdesk: 1\nname:\xa0a\nmode: cold\n".encode(): "no-break space",
    b"SQLite format 3\0\xff": "ends in .benrun",
}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", "  \n\n").rstrip(),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_files_as_people_save_them_give_the_same_steps(tmp_path, saved):
    def steps(change):
        write(tmp_path, DATA | {name: change(text) for name, text in TYPED.items()})
        job = open_job(tmp_path / "test.ben")
        assert not job.problems
        return [(a.step, a.input, a.query, a.argument.split()) for s in job.sequences for a in s]

    assert steps(saved) == steps(str)


@pytest.mark.parametrize("text", ["x, y\na, b\n", "x;y;\r\na;b;\r\n  \r\n"])
def test_an_expected_table_as_people_save_it_is_the_same_answer(tmp_path, text):
    write(tmp_path, {"clean": "x,y\na,b\n", "saved": text})
    assert len({answer_files.read(file, "query")[0].value for file in tmp_path.iterdir()}) == 1


def test_imported_repetitions_keep_their_numbers_in_any_order_of_columns(tmp_path):
    write(tmp_path, {"r.csv": "rep10Ms,rep2Ms,engine,dataset,file\n1000,200,e,d,f\n"})
    assert [m.wall_s for m in open_run(import_results(tmp_path / "r.csv")).measurements] == [0.2, 1]


def test_a_setting_that_is_left_empty_keeps_its_line_and_its_comment():
    text = "benchdesk: 1\ntimeout: # 2 s\nsteps:\n- load: a\n  label: # later\n"
    assert writer.apply(reader.parse(text)[0]).text == text


def test_a_name_that_cannot_be_stored_is_a_problem(tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe9.nt"): DATA["b.nt"]})
    file = benchmark(tmp_path, ["oxigraph"], [{"load": "*.nt"}, {"program": "data\0"}])
    said = " ".join(problem.message for problem in open_job(file).errors)
    assert "caf?.nt is not UTF-8" in said
    assert r"holds \0" in said


@pytest.mark.parametrize("name", ["test.ben", "engines.yaml"])
def test_the_terminal_names_a_damaged_or_newer_file_and_leaves_it(home, name, capsys):
    commands = [["check", str(home / name)], ["run", str(home / name)]]
    if name == "engines.yaml":
        commands = [["engines", "list"], ["engines", "remove", "mine"]]
    for content, cause in DAMAGED.items():
        write(home, {name: content})
        for words in commands:
            assert main(words) == 2
            said = "".join(capsys.readouterr())
            assert name in said
            assert cause in said
        assert (home / name).read_bytes() == content


def test_the_window_shows_why_a_benchmark_cannot_be_read_and_leaves_it(tmp_path, open_window):  # noqa: F811
    from PySide6.QtWidgets import QMessageBox

    user, said = open_window(), []

    def note(dialog):
        said.append(dialog.text())
        dialog.findChild(QLabel).window().accept()

    for number, (content, cause) in enumerate(DAMAGED.items()):
        (file := tmp_path / f"{number}.ben").write_bytes(content)
        if content.isascii() or b"\xc2" in content:
            user.window.open(file)
            user.settle()
            said.append(user.document.outline.job.errors[0].describe(file))
        else:
            user.upon(lambda: isinstance(user.front, QMessageBox) and user.front, note)
            user.window.open(file)
        assert cause in said[-1]
        assert not user.document.modified
        assert file.read_bytes() == content


@pytest.mark.parametrize(
    "history",
    [
        {"format": 2},
        {"format": 1, "steps": [["no such step", {}]], "entries": []},
        {"format": 1, "steps": [["load", 3]], "entries": []},
        {"format": 1, "steps": [["reset", {}]], "entries": [{"steps": [0], "trials": [{}]}]},
    ],
)
def test_a_history_of_the_wrong_shape_is_refused(home, history):
    write(home, {"console.json": json.dumps(history)})
    with pytest.raises(BenchdeskError, match="left as it is"):
        console.load_history()


def test_the_window_starts_whatever_it_remembers(home, open_window):  # noqa: F811
    remembered = "[General]\nrecent=@Point(1 2), @Invalid()\ntheme=a, b\ngeometry=@ByteArray(x)\n"
    drafts = {"recovery/a.json": '{"text": 1, "path": "a", "on_disk": 2}', "recovery/b.json": "["}
    write(home, {"window.ini": remembered, "trusted.txt": b"\xff", **drafts})
    user = open_window()
    for screen in ("design", "console", "results", "home"):
        user.window.go_to(screen)
    assert not user.document.modified
    assert {name: (home / name).read_text() for name in drafts} == drafts
