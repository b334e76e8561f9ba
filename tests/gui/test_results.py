"""The Results screen, by mouse and keyboard."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from benchdesk.gui import theme
from benchdesk.gui.background import Background
from benchdesk.results import judging
from tests.export.sample import HOSTILE, sample
from tests.gui.user import pause
from tests.results.made import made
from tests.results.test_imports import CORESE_CSV
from tests.support import SEEDLING, benchmark, run, write


def at_rest(user):
    screen = user.results()
    for _ in range(2):
        pause()
        user.wait(lambda: not any(each.busy for each in screen.findChildren(Background)))
    return screen


def pick(user, name, text):
    box = user.find(name)
    box.setFocus()
    for _ in range(box.count()):
        if not box.currentText().startswith(text):
            user.press("Down")
            at_rest(user)
    assert box.currentText().startswith(text)


def cell(screen, row, column, role=Qt.ItemDataRole.DisplayRole):
    return screen.table.model().index(row, column).data(role)


@pytest.fixture
def user(open_window, tmp_path):
    return open_window(sample(tmp_path).path)


def test_the_verdict_and_the_table_follow_the_baseline(user):
    screen = at_rest(user)
    assert "× faster than old" in screen.verdict.text()
    assert HOSTILE in screen.verdict.text()
    assert "× faster (" in cell(screen, 0, 2)
    assert cell(screen, 0, 2, Qt.ItemDataRole.ForegroundRole) == theme.colour("link")
    assert cell(screen, 7, 3) == "timeout"
    assert "answers differ · false ⚠ wrong" in cell(screen, 13, 3)
    pick(user, "Baseline", "new")
    assert "× slower than new" in screen.verdict.text()
    assert ["×" in cell(screen, 0, column) for column in (1, 2)] == [True, False]
    assert screen.minimumSizeHint().width() <= 800


def test_every_plot_is_drawn_and_its_marks_tell_their_values_and_open_their_step(user):
    screen = at_rest(user)
    view, box = screen.plot_view, user.find("Plot")
    assert box.count() >= 9
    for title in [box.itemText(n) for n in range(box.count() - 1)] + ["History"]:
        pick(user, "Plot", title)
        series = next(each for each in view.drawn.series if each.kind == "dots" and len(each.x))
        point = QPoint(*(round(each[0]) for each in view.pixels(series)))
        port = view.canvas.viewport()
        assert port.grab().toImage().pixelColor(point) != theme.colour("surface"), title
        QApplication.sendEvent(
            port, QHelpEvent(QEvent.Type.ToolTip, point, port.mapToGlobal(point))
        )
        assert "median" in QToolTip.text(), title
    user.click(port, point)
    user.wait(screen.details.isVisible)
    assert screen.details.command.toPlainText() in ("load", "query", "optimise")


def test_a_plot_and_the_report_are_saved(user, tmp_path):
    at_rest(user)
    pick(user, "Plot", "Cactus")
    for button, item, name, content in (
        ("Save plot", "SVG…", "a.svg", b"Cactus"),
        ("Save plot", "PDF…", "a.pdf", b"%PDF"),
        ("Save plot", "PNG…", "a.png", b"PNG"),
        ("Save plot", "gnuplot script…", "a.gp", b"Cactus"),
        ("Export", "HTML report…", "a.html", b"faster than old"),
    ):
        user.name_file(tmp_path / name)
        user.choose(button, item)
        user.wait((tmp_path / name).exists)
        assert content in (tmp_path / name).read_bytes()
    assert (tmp_path / "a.gp").read_text().count("set output") == 1


def test_ticked_runs_are_compared_with_the_oldest(open_window, home):
    for day, time in ((1, 1), (2, 3)):
        path = made(home / "runs", lambda *_, t=time: t, "a", started=f"2030-01-0{day}T00:00").path
        path.rename(path.with_stem(str(day)))
    user = open_window()
    user.press("Ctrl+4")
    screen = at_rest(user)
    assert not screen.verdict.isVisible()
    screen.runs.setFocus()
    user.press("Space", "Down", "Space")
    assert at_rest(user).verdict.text().startswith("a [2] is ")
    assert "× slower than a [1]" in screen.verdict.text()
    assert "did not take turns" in screen.cautions.text()


def test_a_ruling_changes_the_verdict(open_window, tmp_path):
    done = made(tmp_path, lambda name, *_: (1, "true" if name == "a" else "false"))
    user = open_window(done.path)
    screen = at_rest(user)
    assert "disputed" in cell(screen, 0, 2)
    judging.note(done.path, {judging.fact_name("ruling", 0, False): judging.Known("I", "true")})
    screen.details.changed.emit()
    assert "wrong" in cell(at_rest(user), 0, 2)


def test_one_engine_runs_again_against_the_frozen_run(open_window, tmp_path):
    first = run(tmp_path, ["oxigraph", "rdflib"], [{"load": SEEDLING}])
    user = open_window(first.path)
    screen = at_rest(user)
    user.choose("Run again", "Only rdflib, with this run as the baseline")
    user.wait(lambda: screen.reading.run.path != first.path)
    (pair,) = at_rest(user).reading.comparison.pairs.values()
    assert (pair.ours.engine.name, pair.theirs.engine.name) == ("rdflib", "rdflib")
    assert pair.theirs.run.path == first.path


def test_the_plot_grows_while_the_run_goes_on(open_window, tmp_path):
    user = open_window(benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}], repetitions=10**6))
    user.click("Run")
    user.wait(lambda: (status := user.window.running.status) and status.done)
    user.press("Ctrl+4")
    screen = user.window.screens["results"]
    first = user.wait(lambda: screen.plot_view and screen.plot_view.plot)
    user.wait(lambda: len(screen.plot_view.plot.series[0].x) > len(first.series[0].x))
    user.click("Stop")
    assert at_rest(user).headline.text().startswith("Stopped after")


def test_results_of_another_harness_are_imported(user, tmp_path):
    write(tmp_path, {"old.csv": CORESE_CSV})
    screen = at_rest(user)
    user.name_file(tmp_path / "old.csv")
    user.click("Import…")
    user.wait(lambda: screen.reading.run.origin == "corese-benchmark")
    assert cell(at_rest(user), 1, 2) == "timeout"
