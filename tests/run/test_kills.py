"""kill -9 of the window, the runner or a worker, at a hundred random moments."""

import contextlib
import random
import subprocess
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

import psutil

from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import trust
from benchdesk.run.job import open_job
from tests.run.test_resume import COUNT, assert_whole
from tests.run.test_runner import is_gone
from tests.support import BENCHDESK, SEEDLING, benchmark, command, wait_until

KILLS = {"window": 10, "runner": 40, "worker": 50}
AT_THE_WINDOW = """
import sys, pathlib, benchdesk.gui
from PySide6.QtWidgets import QApplication
from tests.gui.user import User
application = QApplication([])
user = User(pathlib.Path(sys.argv[1]))
user.wait(lambda: user.window.screens["results"].resume.isVisible())
user.click("Resume")
application.exec()
"""


def ours(home):
    """Every process that was started with these settings, however far it has strayed."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("BENCHDESK_HOME") == str(home) and not is_gone(process.pid):
                found.append(process)
    return found


def workers(owner):
    found = []
    for process in psutil.Process(owner.pid).children():
        with contextlib.suppress(psutil.Error):
            found += [process] * ("benchdesk.engines.worker" in process.cmdline())
    return found


def stored(out):
    try:
        return open_run(out).measurements[:]
    except BenchdeskError:  # it has no heading yet
        return []


def state(out):
    return open_run(out).facts["state"] if stored(out) else ""


def measuring(out, owner, chance):
    """Wait for a random moment after the next measurement."""
    size = len(stored(out))
    wait_until(lambda: len(stored(out)) > size or owner.poll() is not None, 60)
    time.sleep(chance.uniform(0, 0.05))


def kill_a_worker(owner, chance):
    with contextlib.suppress(psutil.NoSuchProcess, IndexError):
        worker = chance.choice(workers(owner))
        family = worker.children(recursive=True)
        worker.kill()
        wait_until(lambda: all(is_gone(process.pid) for process in family), 2)
        return 1
    return 0


def test_nothing_is_lost_doubled_or_left_running(tmp_path, home):
    # The program is a witness: it notes each of its starts, and leaves a grandchild.
    witness = ["sh", "-c", "echo >> starts; sleep 60 & sleep 0.01"]
    steps = [{"load": SEEDLING}, COUNT, "reset", {"program": witness}]
    file = benchmark(tmp_path, ["oxigraph", "oxigraph-server"], steps, repetitions=40, launches=2)
    trust.trust(open_job(file))
    chance, left, starts = random.Random(8), Counter(KILLS), tmp_path / "starts"
    outs = (tmp_path / f"{number}.benrun" for number in count())
    out, before = next(outs), []
    starts.write_text("")

    def unrecorded():
        return len(starts.read_text()) - sum(
            m.action == 2 and m.status == "ok" for m in stored(out)
        )

    def finish():
        assert command("run", file, "--out", out, "--resume").returncode == 0
        assert_whole(open_run(out))
        assert stored(out)[: len(before)] == before

    while +left:
        if state(out) == "finished":
            finish()
            out, before = next(outs), []
        windowed = (
            before and chance.random() * (left["window"] + max(left["runner"], 0)) < left["window"]
        )
        words = [*BENCHDESK, "run", file, "--out", out, "--resume"]
        words = [sys.executable, "-Xfaulthandler", "-c", AT_THE_WINDOW, out] if windowed else words
        lost, kills = unrecorded(), 0
        with subprocess.Popen(
            words, cwd=Path(__file__).parents[2], stdout=subprocess.DEVNULL
        ) as owner:
            if not windowed and chance.random() < 0.4:
                time.sleep(chance.uniform(0, 0.8))  # as it starts up, checks or takes over
            else:
                measuring(out, owner, chance)
                for _ in range(0 if windowed else min(left["worker"], 3)):
                    kills += kill_a_worker(owner, chance)
                    measuring(out, owner, chance)
            seen = stored(out)
            assert owner.poll() in (None, 0)
            left.subtract(
                {"worker": kills, "window" if windowed else "runner": owner.poll() is None}
            )
            owner.kill()
        wait_until(lambda: not ours(home), 2)
        before = stored(out)
        assert before[: len(seen)] == seen
        assert unrecorded() - lost <= kills + 1  # only what was under way
        assert state(out) in ("interrupted", "finished", "")
    finish()
