from benchdesk.results.records import Measurement
from benchdesk.results.writer import RunWriter
from tests.results.made import FACTS, actions, engines


def test_a_run_that_ended_in_its_warm_up_says_why_it_has_no_plot(open_window, tmp_path):
    path = tmp_path / "early.benrun"
    writer = RunWriter(path, FACTS | {"planned": 6}, engines("a"), actions(1, ["query"]))
    writer.add_many([Measurement(0, 0, 1, True, "ok", 1.0)])
    writer.close({"state": "stopped"})
    user = open_window(path)
    screen = user.results()
    assert "during its warm-up" in screen.panel.reason.text()
    assert (screen.panel.reason.isVisible(), screen.panel.choice.isVisible()) == (True, False)
    assert user.wait(lambda: screen.runs.item(0)).text().endswith("\nstopped")
