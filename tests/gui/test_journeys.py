"""The window from end to end, on real engines."""

import shutil
import subprocess
import time

import psutil
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)

from benchdesk.gui import theme
from benchdesk.gui.running import clock_text
from benchdesk.results.run import open_run
from benchdesk.run.job import open_job
from tests.gui import two_loops
from tests.support import SEEDLING, benchmark, pigeons, run, write


def test_one_click_runs_the_example_to_a_plot_and_a_table(user):
    highlighted = set()
    user.click("Run the example")
    user.window.running.progressed.connect(lambda: highlighted.add(user.view.painter.status))
    user.wait(lambda: "results" in user.window.screens, 240)
    results = user.results()
    assert results.isVisible()
    assert results.headline.text() == "The engines agree on every answer."
    assert len(results.table.items) == 3 * 4
    assert "pellet" in results.verdict.text()
    plot = user.wait(lambda: results.plot_view and results.plot_view.plot)
    assert sum(len(series.x) for series in plot.series) == (3 * 9 - 3) * (5 + 1)
    assert any(hasattr(item, "points") for item in results.plot_view.item.items)
    assert {status.path for status in highlighted if status} & {(0, 1), (0, 2), (0, 3)}
    assert any(status and status.left_s for status in highlighted)


def test_benchees_two_loops_are_built_saved_run_and_exported_by_mouse_and_keys(user, tmp_path):
    two_loops.make_files(tmp_path)
    two_loops.build(user, tmp_path, rounds=("0", "2"))
    loop = ["For each file in data/ with queries/", "  Start fresh", "  Load this file"]
    assert user.lines == [
        *loop,
        "  Ask this query as at once",
        *loop,
        "  Check consistency",
        "  Ask this query as after checking",
    ]
    user.name_file(tmp_path / "loops")
    user.press("Ctrl+S")
    assert "for-each: data/\n" in (tmp_path / "loops.ben").read_text()
    assert open_job(tmp_path / "loops.ben").measurements == 15 * 2 * 2

    user.click("Run")
    results = user.results()
    finished = results.reading.run
    assert [engine.name for engine in finished.engines] == ["hermit", "pellet"]
    asked = [m for m in finished.measurements if finished.actions[m.action].task == "query"]
    assert [each.status for each in asked] == ["ok"] * 24
    assert results.headline.text() == "The engines agree on every answer."
    assert list(results.reading.offers)[1] == "before-after"
    user.name_file(tmp_path / "loops.gp")
    user.choose("Export", "gnuplot script…")
    user.wait((tmp_path / "loops.gp").exists)
    if shutil.which("gnuplot"):
        subprocess.run(["gnuplot", "loops.gp"], cwd=tmp_path, check=True)
        assert "query-5.rq (after checking)" in (tmp_path / "loops.svg").read_text()


def test_stop_keeps_what_was_measured_and_leaves_no_process(open_window, tmp_path):
    write(tmp_path, {"hard.ofn": pigeons()})
    user = open_window(benchmark(tmp_path, ["hermit"], [{"load": "hard.ofn"}, "consistency"]))
    user.press("Ctrl+R")
    user.wait(lambda: (status := user.window.running.status) and "consistency" in status.text)
    user.answer("Cancel")
    assert not user.window.close()
    pressed = time.monotonic()
    user.click("Stop")
    user.wait(lambda: not user.window.running.active)
    assert time.monotonic() - pressed < 2
    assert psutil.Process().children(recursive=True) == []
    assert user.results().headline.text() == "Stopped after 1 of 2 measurements."


def test_a_run_reopens_and_a_cell_leads_to_its_command_and_answer(open_window, tmp_path):
    done = run(tmp_path, ["rustdl"], [{"load": SEEDLING}, {"classify": "", "label": "<b>&x"}])
    user = open_window(done.path)
    results = user.results()
    place = results.table.visualRect(results.table.model().index(1, 1)).center()
    user.click(results.table.viewport(), place)
    user.wait(results.details.isVisible)
    assert results.details.command.toPlainText() == "classify"
    assert results.details.answer.tree.model().rowCount() == 3
    assert results.details.measurements.items == open_run(done.path).measurements[1:]


def test_a_damaged_run_says_so(open_window, tmp_path):
    write(tmp_path, {"bad.benrun": "junk" * 100})
    user = open_window(tmp_path / "bad.benrun")
    assert "damaged" in user.wait(user.window.screens["results"].headline.text)


def test_a_benchmark_from_elsewhere_shows_what_it_would_start_and_asks_once(open_window, tmp_path):
    user = open_window(benchmark(tmp_path, [], [{"program": ["touch", "ran"]}]))
    shown = []

    def refuse(dialog):
        shown.append(dialog.findChild(QPlainTextEdit).toPlainText())
        user.press("Return")

    user.in_dialog(refuse)
    user.click("Run")
    assert user.wait(lambda: shown) == ["Run the program: touch ran"]
    user.settle()
    assert not user.window.running.active
    user.answer("Trust and run")
    user.click("Run")
    user.results()
    (tmp_path / "ran").unlink()
    user.click("Run")
    assert user.wait((tmp_path / "ran").exists)


def test_an_error_blocks_the_run_and_is_shown(open_window, tmp_path):
    user = open_window(benchmark(tmp_path, ["hermit"], ["classify"]))
    user.click("Run")
    user.settle()
    assert "Nothing is loaded yet" in user.window.banner.text.text()
    assert not user.window.running.active


def test_every_screen_fits_and_every_control_has_a_name(user):
    kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit)
    for number, name in enumerate(user.window.places, 1):
        user.press(f"Ctrl+{number}")
        assert user.window.screens[name].isVisible()
        least = user.window.minimumSizeHint()
        assert least.width() <= 1280
        assert least.height() <= 680
        for control in (each for kind in kinds for each in user.window.findChildren(kind)):
            own = control.isVisible() and control.focusPolicy() and not control.focusProxy()
            if (
                own
                and not control.objectName().startswith("qt_")
                and not control.inherits("QHeaderView")
            ):
                assert control.accessibleName() or control.text(), (name, control)


def test_the_size_and_the_colours_are_remembered(open_window):
    first = open_window()
    first.window.resize(790, 560)
    next(
        a for a in first.window.findChildren(type(first.window.menus.undo)) if "Dark" in a.text()
    ).trigger()
    height = first.window.height()
    assert first.window.close()
    theme.apply("light")
    second = open_window()
    assert second.window.height() == height
    assert theme.colour("window").lightness() < 64


def test_the_time_left_reads_as_a_person_would_say_it():
    assert [clock_text(s) for s in (4.4, 59.6, 3725)] == ["4 s", "1 min 0 s", "1 h 2 min"]
