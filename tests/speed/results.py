"""How soon a run of 1,000,000 measurements shows its first plot, in how much memory, and how long
the event loop ever stalls meanwhile."""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.speed.report import report

SECONDS, MEGABYTES = 2, 500
# Inputs, steps for each, launches, and repetitions in each; on four engines.
SHAPES = {"1,000 steps × 250": (200, 5, 10, 25), "10,000 steps × 25": (2000, 5, 5, 5)}


def write(folder, inputs, steps, launches, each):
    from tests.results.made import made

    def outcome(name, action, repetition):
        return 1e-3 * (1 + action.id % 97) * (1 + "abcd".index(name) / 4), f"h{action.id}"

    tasks = ["load", *(f"query q{n}" for n in range(1, steps))]
    run = made(folder, outcome, "abcd", inputs, tasks, launches=launches, each=each, noise=0.05)
    assert len(run.measurements) == 1_000_000
    return run.path


def watch(path):
    """In a new process, so that the libraries are yet to be loaded, as they are for a user."""
    from PySide6.QtWidgets import QApplication

    from benchdesk.gui.background import Background
    from benchdesk.process import memory
    from tests.gui.user import User, pause
    from tests.speed.window import Stalls

    application = QApplication([])
    user, stalls = User(), Stalls()
    user.wait(lambda: "design" in user.window.screens)
    gc.freeze()
    found = {}

    def rest():
        screen = user.window.screens["results"]
        user.wait(
            lambda: screen.plot_view and not any(b.busy for b in screen.findChildren(Background))
        )
        pause(0)

    def first():
        began = time.perf_counter()
        user.window.open(path)
        rest()
        found["seconds"], found["bytes"] = (
            time.perf_counter() - began,
            memory.peak_bytes(memory.OWN),
        )

    def choose(box, number):
        box.setCurrentIndex(number)
        box.activated.emit(number)
        box.textActivated.emit(box.currentText())
        rest()

    stalls.during(user, "open", first)
    screen = user.window.screens["results"]
    plots, bar = screen.panel.choice, screen.plot_view.scroller
    stalls.during(
        user,
        "scroll, and change the baseline",
        lambda: bar.setValue(bar.maximum()),
        screen.table.scrollToBottom,
        lambda: choose(screen.baseline, 1),
    )
    stalls.during(user, "every plot", *(lambda n=n: choose(plots, n) for n in range(plots.count())))
    user.leave()
    application.quit()
    print(json.dumps(found | {"stalls": stalls.rows}))


def main(folder):
    rows, sizes = [], []
    for name, shape in SHAPES.items():
        command = [sys.executable, "-m", __spec__.name, write(folder, *shape)]
        found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        rows.append((f"{name}: to the first plot", found["seconds"], "limit", SECONDS, 1))
        rows += [(f"{name}: {what.lower()}", *rest) for what, *rest in found["stalls"]]
        size = found["bytes"] / 1e6
        met = "met" if size <= MEGABYTES else "MISSED"
        sizes.append(f"{name}: the window's peak memory is {size:.0f} MB, of {MEGABYTES}: {met}")
    report(rows)
    print(*sizes, sep="\n")


if __name__ == "__main__":
    if sys.argv[1:]:
        watch(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["BENCHDESK_HOME"] = f"{scratch}/home"
            main(Path(scratch))
