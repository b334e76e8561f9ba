"""Finishing a run that was cut short, and running on a cluster, from the window."""

import socket

from benchdesk.results.judging import note
from benchdesk.results.run import open_run
from tests.run.test_resume import COUNT, assert_whole, stopped_after
from tests.support import SEEDLING, benchmark

STEPS = [{"load": "data.ttl"}, COUNT]


def interrupted(folder, home):
    (folder / "data.ttl").write_bytes(SEEDLING.read_bytes())
    file = benchmark(folder, ["oxigraph"], STEPS, repetitions=3)
    stopped_after(3, file, out := home / "runs" / "1.benrun")
    note(out, {"state": "interrupted"})
    return out


def test_an_interrupted_run_is_offered_at_the_next_start(tmp_path, home, open_window):
    out = interrupted(tmp_path, home)
    user = open_window()
    user.wait(user.window.banner.isVisible)
    user.click("Resume it")
    user.wait(lambda: open_run(out).facts["state"] == "finished")
    screen = user.results()
    user.wait(lambda: not screen.resume.isVisible())
    assert_whole(screen.reading.run)


def test_a_refusal_to_resume_names_the_change(tmp_path, home, open_window):
    out = interrupted(tmp_path, home)
    (tmp_path / "data.ttl").write_text("<a:a> <a:b> <a:c> .")
    user = open_window(out)
    user.results()
    user.click("Resume")
    user.wait(lambda: "data.ttl has changed" in user.window.banner.text.text())
    assert len(open_run(out).measurements) < 6


def test_a_cluster_is_started_joined_and_used(tmp_path, open_window):
    user = open_window(benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}, COUNT]))
    user.choose("Engines of this benchmark", "Run on a cluster…")
    dialog = user.window.cluster
    dialog.host.setText("127.0.0.1")
    user.name_file(tmp_path / "lab.bencluster")
    user.click(dialog.scheduler.button)
    user.wait(lambda: "No machine has joined" in dialog.machines.toPlainText())
    user.name_file(tmp_path / "lab.bencluster")
    user.click(dialog.worker.button)
    user.wait(lambda: socket.gethostname() in dialog.machines.toPlainText())
    assert "tls://127.0.0.1" in dialog.scheduler.status.text()
    assert "has joined" in dialog.worker.status.text()
    dialog.accept()
    user.activate(user.window)
    assert user.find("On a cluster")
    user.click("Run")
    assert user.results().reading.run.places == {0: socket.gethostname()}
