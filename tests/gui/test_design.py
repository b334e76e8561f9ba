import random
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from benchdesk.gui.design.add_menu import search
from benchdesk.inputs.sparql_syntax import first_mistake
from tests.gui.user import LEFT
from tests.plan.edits import random_edit
from tests.plan.test_writer import TEXT
from tests.support import GARDENS, QUERIES, SEEDLING, benchmark, write

STEPS = [{"load": SEEDLING}, {"repeat": 2, "steps": ["classify"]}, "realise"]
LINES = ["Load seedling.ttl", "Repeat 2 times", "  Classify", "Realise"]


@pytest.fixture
def user(open_window, tmp_path):
    return open_window(benchmark(tmp_path, ["hermit"], STEPS))


def test_a_drag_into_a_loop_is_one_edit(user):
    user.drag(user.row_point("Realise"), user.row_point("Classify") - QPoint(0, 12))
    assert user.lines == [*LINES[:2], "  Realise", "  Classify"]
    user.press("Ctrl+Z")
    assert user.lines == LINES
    assert not user.document.modified


def test_a_loop_cannot_be_dragged_into_itself(user):
    user.drag(user.row_point("Repeat"), user.row_point("Classify") + QPoint(0, 16))
    assert user.lines == LINES


@pytest.mark.parametrize(
    ("row", "key", "button", "expected"),
    [
        ("Realise", "Alt+Up", "Move up", [LINES[0], "Realise", *LINES[1:3]]),
        ("Load", "Alt+Down", "Move down", [*LINES[1:3], LINES[0], "Realise"]),
        ("Realise", "Alt+Right", "Move into the loop", [*LINES[:3], "  Realise"]),
        ("Classify", "Alt+Left", "Move out of the loop", [*LINES[:2], "Classify", "Realise"]),
        ("Realise", "Ctrl+Shift+G", "Wrap in Repeat", [*LINES[:3], "Repeat 3 times", "  Realise"]),
        ("Repeat", "Ctrl+D", "Duplicate", [*LINES[:3], *LINES[1:]]),
        ("Realise", "Ctrl+/", "Disable or enable", [*LINES[:3], "Realise (disabled)"]),
        ("Repeat", "Del", "Delete", [LINES[0], "Realise"]),
    ],
)
def test_every_edit_has_a_key_and_a_button(user, row, key, button, expected):
    user.click_row(row)
    user.press(key)
    assert user.lines == expected
    user.click("Undo")
    assert user.lines == LINES
    user.click(button)
    assert user.lines == expected


def test_several_steps_are_cut_and_pasted(user):
    user.click_row("Load")
    user.click_row("Realise", modifier=Qt.KeyboardModifier.ControlModifier)
    user.press("Ctrl+X")
    user.click_row("Classify")
    user.press("Ctrl+V")
    assert user.lines == ["Repeat 2 times", "  Classify", "  Load seedling.ttl", "  Realise"]


def test_a_step_changes_to_another_kind_and_keeps_its_label(user):
    user.click_row("Realise")
    user.fill("Label", "last")
    user.choose("Change to", "Optimise")
    assert user.lines[-1] == "Optimise as last"
    user.click("Undo")
    user.click("Undo")
    assert user.lines == LINES


def test_dropped_files_and_folders_become_the_steps_they_suggest(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in (GARDENS, QUERIES, SEEDLING)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(50, 500), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(user.view.viewport(), event)
    assert user.lines[4:] == [
        "For each file in gardens/",
        "  Start fresh",
        "  Load this file",
        "Ask queries/",
        "Load seedling.ttl",
    ]


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_undone_restore_every_byte(open_window, tmp_path, seed):
    original = ("\ufeff" + TEXT.replace("\n", "\r\n")).encode()
    write(tmp_path, {"b.ben": original})
    user, pick = open_window(tmp_path / "b.ben"), random.Random(seed)
    for _ in range(40):
        user.document.edit(*random_edit(pick, user.document.benchmark.steps))
        if pick.random() < 0.2:
            user.press(pick.choice(["Ctrl+Z", "Ctrl+S"]))
    edited, reached = user.document.state.written().text, user.document.history.index()
    while user.document.history.canUndo():
        user.press("Ctrl+Z")
    user.press("Ctrl+S")
    assert (tmp_path / "b.ben").read_bytes() == original
    user.document.history.setIndex(reached)
    assert user.document.state.written().text == edited


def test_the_text_and_the_list_stay_in_step(user):
    user.click("Text")
    box = user.find("The benchmark as text")
    user.click_row("Realise")
    user.press("Del")
    user.wait(lambda: "realise" not in box.toPlainText())
    box.setFocus()
    user.press("Ctrl+End")
    user.type("  - [broken")
    user.wait(lambda: user.document.state.unread)
    user.press(*["Backspace"] * 7)
    user.type("optimise")
    user.wait(lambda: user.lines == [*LINES[:3], "Optimise"])
    assert user.document.modified


def test_a_class_is_picked_by_its_label_and_tried(user):
    user.add("instances")
    editor = user.window.screens["design"].inspector.form.editors["instances"]
    user.wait(lambda: editor.picker.vocabulary.names.matching("", ["class"]))
    user.type("sun d")
    popup = editor.picker.completer.popup()
    user.click(popup.viewport(), QPoint(10, 5))
    assert user.lines[-1] == "List the instances of Sundew"
    user.settle()
    user.click("Try up to here")
    (trial,) = user.wait(lambda: user.window.screens["design"].try_box.table.items)
    assert trial.answer_text == "2 instances"


def test_a_query_is_built_from_names_and_runs(user):
    user.add("ask")
    user.settle()

    def build(dialog):
        user.wait(lambda: dialog.kind.vocabulary.names.matching("", ["class"]))
        user.fill("Class", "Carnivore")
        dialog.kind.completer.popup().hide()
        user.click("Use this query")

    user.in_dialog(build)
    user.click("Build…")
    assert user.lines[-1] == "Ask SELECT ?thing WHERE { ?thing a Carnivore . }"
    user.settle()
    user.click("Try up to here")
    (trial,) = user.wait(lambda: user.window.screens["design"].try_box.table.items)
    assert trial.answer_text == "2 rows"


def test_a_mistake_in_a_query_is_marked(user):
    user.add("ask")
    user.type("SELECT * { ?s ex:p ?o }")
    box = user.window.screens["design"].inspector.form.editors["query"].text
    assert user.wait(box.mistake.text) == "Line 1: The prefix ex: is not declared."
    assert box.box.extraSelections()[0].cursor.selectedText() == "ex:p ?o }"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("PREFIX : <x:>\nASK { :a ?p ?o }\nASK { :b ?p ?o }", None),
        ("SELECT * { SERVICE <http://127.0.0.1:9/> { ?s ?p ?o } }", None),
        ("SELECT * {\n ?s ?p ?o .\n ?s ?p }", 3),
        ("PREFIX : <x:>\nASK {}\nASK {\n :a :b }", 4),
        ("SELECT * {\n ?s ?p ?o", 2),
    ],
)
def test_the_line_of_a_mistake(text, line):
    mistake = first_mistake(text)
    assert (mistake and mistake.line) == line


@pytest.mark.parametrize(
    ("typed", "kind"),
    [("query", "query"), ("fresh", "reset"), ("clasify", "classify"), ("realize", "realise")],
)
def test_a_step_is_found_by_any_of_its_names(typed, kind):
    assert search(typed)[0] == kind


def test_closing_with_changes_asks(user):
    user.click_row("Realise")
    user.press("Del")
    user.answer("Cancel")
    assert not user.window.close()
    user.answer("Save")
    assert user.window.close()
    assert "realise" not in user.document.path.read_text()


def test_a_change_on_disk_is_loaded_unless_there_are_edits_to_lose(user):
    file = user.document.path
    file.write_text(file.read_text().replace("realise", "optimise"))
    user.wait(lambda: user.lines[-1] == "Optimise")
    user.click_row("Optimise")
    user.press("Del")
    theirs = file.read_text().replace("optimise", "consistency")
    file.write_text(theirs)
    user.wait(lambda: "while you were editing" in user.window.banner.text.text())
    assert user.lines == LINES[:3]
    user.answer("Cancel")
    user.press("Ctrl+S")
    assert file.read_text() == theirs


def test_saving_in_another_folder_keeps_the_paths_right(open_window, tmp_path):
    write(tmp_path, {"a.ttl": SEEDLING.read_text(), "sub/x": ""})
    user = open_window(benchmark(tmp_path, ["hermit"], "- load: a.ttl  # kept\n- realise"))
    user.click_row("Realise")
    user.press("Del")
    user.name_file(tmp_path / "sub" / "b.ben")
    user.press("Ctrl+Shift+S")
    assert "- load: ../a.ttl  # kept" in (tmp_path / "sub" / "b.ben").read_text()
    user.click("Undo")
    user.settle()
    assert user.document.outline.job.problems == []


KILLED = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
app = QApplication([])
from tests.gui.user import User
user = User(Path(sys.argv[1]))
user.add("optimise")
user.settle()
os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("by_name", [False, True])
def test_unsaved_work_survives_kill_9(open_window, tmp_path, pytestconfig, by_name):
    file = benchmark(tmp_path, ["hermit"], STEPS)
    killed = subprocess.run([sys.executable, "-c", KILLED, file], cwd=pytestconfig.rootpath)
    assert killed.returncode == -signal.SIGKILL
    user = open_window(file if by_name else None)
    assert user.lines == [*LINES, "Optimise"]
    assert (user.document.path, user.document.modified) == (file, True)
    assert open_window().document.benchmark.steps == ()  # a living window's work is its own
