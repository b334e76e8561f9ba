import csv
import threading

import pytest

from benchdesk.answers.answer import Answer
from benchdesk.engines import catalogue
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.tracks import TRACKS
from benchdesk.plan.model import EngineRef
from benchdesk.run import answer_files, competition, expected
from benchdesk.run.job import open_job
from tests.competition.made import HARD, hashed, ontology
from tests.competition.test_corpus import entry
from tests.gui.user import User
from tests.support import command, write


def test_a_competition_in_the_terminal_is_judged_by_stored_answers(tmp_path):
    sizes = {"#fits $x [1].ofn": 2, "differs.ofn": 3, "unchecked.ofn": 4, "wrong.ofn": 5}
    write(tmp_path / "in", {name: ontology(size) for name, size in sizes.items()})
    write(tmp_path / "in", {"dl.ofn": ontology(1, 0, HARD)})
    tree = [f"SubClassOf(<http://example.org/x#C{n}> <http://example.org/x#C0>)" for n in (1, 2)]
    code = str(hashed([*tree, "SubClassOf(<http://example.org/x#C0> owl:Thing)"]))
    stored = {
        "#fits $x [1].ofn-classify.dat/query-result-data.owl.hash": code,
        "differs.ofn-classify.dat/query-result-data.owl.hash": code,
        "wrong.ofn-classify.dat/query-result-data.owl": ontology(4),
        "dl.ofn.classification": ontology(1),
    }
    write(tmp_path / "stored", stored)
    catalogue.save([EngineRef("light", {"preset": "rustdl", "profile": "el"})])
    out, ranking = tmp_path / "c.benrun", tmp_path / "ranking.csv"
    done = command(
        *("competition", tmp_path / "in", "--engine", "light", "rustdl", "--lenient"),
        *("--track", "classification", "--expectations", tmp_path / "stored", "--out", out),
    )
    assert done.returncode == 0, done.stderr
    assert "5 problems under lenient rules, 4 with an expected answer" in done.stdout
    assert "rustdl wins DL classification." in done.stdout
    assert "DL classification: Not entered: light." in done.stdout
    command("export", out, "--ranking", ranking)
    with ranking.open() as stream:
        names = "track", "engine", "solved", "unchecked", "disputed", "wrong"
        assert sorted([row[name] for name in names] for row in csv.DictReader(stream)) == [
            ["DL classification", "rustdl", "1", "0", "0", "0"],
            ["EL classification", "light", "2", "1", "1", "1"],
            ["EL classification", "rustdl", "2", "1", "1", "1"],
        ]
    assert "No single answer fits the hash" in command("answers", out).stdout
    assert command("scoreboard", out, "--replay").stdout.count("EL classification at 0:") == 8


def test_a_competition_in_the_window_is_followed_and_replayed(qtbot, tmp_path):
    files = {"a.ofn": ontology(50), "b.ofn": ontology(51), "c.ofn": ontology(120), "junk": "?"}
    write(tmp_path / "in", files)
    user = User()

    def set_up(dialog):
        user.fill("Folder", str(tmp_path / "in"))
        user.press("Return")
        user.wait(lambda: "Drawn: 3" in dialog.status.text())
        user.fill("Per size bin", "1")
        user.wait(lambda: "Drawn: 2. Duplicates: 0. Unreadable: 1" in dialog.status.text())
        for name in {*dialog.engines.boxes, "EL consistency"} - {"hermit", "rustdl"}:
            user.click(name)
        user.click("Open as a benchmark")

    try:
        user.in_dialog(set_up)
        user.click("Competition")
        user.settle()
        user.click("Run")
        screen = user.wait(lambda: user.window.screens.get("results"))
        user.wait(lambda: screen.reading and screen.scoreboard.isVisible())
        view = user.results().scoreboard
        assert [each.counts[0] for each in view.standings.items] == [2, 2]
        assert "wins EL classification" in screen.verdict.text()
        user.click("Replay")
        user.wait(lambda: sum(each.solved for each in view.standings.items) < 4)
        user.wait(lambda: view.play.text() == "Replay")
        assert [each.solved for each in view.standings.items] == [2, 2]
        cell = view.problems.visualRect(view.problems.model().index(0, 1))
        user.click(view.problems.viewport(), cell.center())
        user.wait(screen.details.isVisible)
        screen.details.close()
        user.click("Plots and steps")
        user.wait(lambda: screen.plot_view and screen.plot_view.plot)
        assert "how many" in screen.plot_view.plot.title and not view.isVisible()

        saved = expected.new_file(user.document.path.parent, "a", "r" + "0" * 16)
        answer_files.save(Answer("true"), "a", saved)
        user.activate(user.window)
        user.name_file(tmp_path / "copy.ben")
        user.window.filing.save_as()
        assert open_job(tmp_path / "copy.ben").measurements == 8
        assert (tmp_path / "expected" / saved.name).exists()
    finally:
        user.leave()


@pytest.mark.parametrize(
    ("tbox", "values", "cause"),
    [
        (3, {}, "No ontology may enter"),
        (60, {"timeout": "10 min"}, "longer than the total"),
        (60, {"seed": "x"}, "Seed: Write a whole number"),
        (60, {"expectations": "nowhere"}, "no folder nowhere"),
        (60, {}, "is not empty"),
    ],
)
def test_nothing_is_written_for_a_competition_that_cannot_be(tmp_path, tbox, values, cause):
    write(tmp_path, {"mine.txt": "keep"})
    given = [entry(0, tbox)], TRACKS, ["hermit"], values | {"save": str(tmp_path)}
    with pytest.raises(BenchdeskError, match=cause):
        competition.make_benchmark(tmp_path, *given, threading.Event())
    assert [each.name for each in tmp_path.iterdir()] == ["mine.txt"]
