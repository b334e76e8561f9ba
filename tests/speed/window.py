"""How soon the window appears, and how long its event loop ever stalls on large inputs."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.gui.user import User
from tests.speed.report import report
from tests.support import SEEDLING, benchmark

STALL_SECONDS = 0.1
PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QLabel
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            os._exit(0)
        return False
watch, loop = Watch(), QApplication.exec
def watched(app):
    for window in app.topLevelWidgets():
        window.installEventFilter(watch)
    loop()
QApplication.exec = watched
"""
OURS = PAINTED + "from benchdesk.cli.main import main; main([])"
BARE = PAINTED + "app = QApplication([]); label = QLabel('x'); label.show(); app.exec()"


def launch(code):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True)
    return time.perf_counter() - began


class Stalls:
    """The longest gap between two beats of a timer that should beat every millisecond."""

    def __init__(self):
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()
        self.last, self.longest, self.rows = time.perf_counter(), 0, []

    def beat(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)

    def during(self, user, what, *doings):
        user.settle()
        self.last, self.longest = time.perf_counter(), 0
        for doing in doings:
            doing()
            user.settle()
        self.rows.append((f"Longest stall: {what}", self.longest, "limit", STALL_SECONDS, 1))


def long_benchmark(user, stalls, folder):
    body = "".join(
        f"  - reset\n  - load: {SEEDLING}\n  - {{classify: , label: pass {n}}}\n  - realise\n"
        for n in range(5)
    )
    steps = "".join(f"# part {n}\n- repeat: 2\n  steps:\n{body}" for n in range(100))
    file = benchmark(folder, ["hermit", "pellet"], steps)
    stalls.during(user, "open 2,000 steps", lambda: user.window.open(file))
    keys = ("Down", "Down", "Ctrl+D", "Alt+Down", "Del", "Ctrl+Z", "Ctrl+End", "PgUp", "Ctrl+/")
    user.click_row("Classify")
    stalls.during(user, "edit and scroll them", *(lambda key=key: user.press(key) for key in keys))
    stalls.during(
        user,
        "type a label",
        lambda: user.click_row("Classify"),
        lambda: user.fill("Label", "x"),
        *(lambda c=c: user.type(c) for c in "typing"),
    )
    keys = ("Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+Z", "Del", "Ctrl+Z")
    user.view.setFocus()
    stalls.during(user, "copy, paste and delete all", *(lambda k=k: user.press(k) for k in keys))
    stalls.during(user, "save them", lambda: user.press("Ctrl+S"))
    stalls.during(
        user,
        "edit them as text",
        lambda: user.click("Text"),
        lambda: user.press("Ctrl+End"),
        lambda: user.type("- optimise"),
        lambda: user.wait(lambda: user.document.modified),
        lambda: user.click("Text"),
    )
    user.document.history.setClean()


def wide_loop(user, stalls, folder):
    for name in ("data", "queries"):
        (folder / name).mkdir()
    for number in range(5000):
        (folder / "data" / f"kb{number}.ttl").write_bytes(SEEDLING.read_bytes())
        (folder / "queries" / f"q{number}.rq").write_text(f"ASK {{ ?s ?p {number} }}")
    body = ["reset", {"load": "$file"}, {"query": "$query"}]
    file = benchmark(
        folder, ["oxigraph"], [{"for-each": "data", "queries": "queries", "steps": body}]
    )
    stalls.during(
        user,
        "open and edit a loop of 5,000 pairs",
        lambda: user.window.open(file),
        lambda: user.click_row("For each"),
        lambda: user.click_row("Ask"),
        lambda: user.press("Ctrl+D"),
    )
    user.document.history.setClean()


def big_picker(user, stalls, folder):
    head = "@prefix : <http://e/> . @prefix s: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    lines = (
        f':C{n} s:subClassOf :C{n // 7} ; s:label "kind {n * 7919 % 100003}" .\n'
        for n in range(100_000)
    )
    (folder / "big.ttl").write_text(head + "".join(lines))
    user.window.open(benchmark(folder, ["hermit"], [{"load": "big.ttl"}]))
    form = user.window.screens["design"].inspector.form
    stalls.during(
        user,
        "pick among 100,000 classes",
        lambda: user.add("instances"),
        lambda: user.wait(lambda: form.editors["instances"].picker.vocabulary.note == ""),
        *(lambda c=c: user.type(c) for c in "kind 9973"),
    )
    assert form.editors["instances"].picker.completer.popup().isVisible()


def main(folder):
    pairs = [(launch(OURS), launch(BARE)) for _ in range(7)]
    ours, bare = map(median, zip(*pairs, strict=True))
    application = QApplication([])
    user, stalls = User(), Stalls()
    gc.freeze()
    user.wait(lambda: "design" in user.window.screens)
    for scenario in (long_benchmark, wide_loop, big_picker):
        (folder / scenario.__name__).mkdir()
        scenario(user, stalls, folder / scenario.__name__)
    user.leave()
    application.quit()
    first = "From launch to first paint"
    report(
        [
            (first, ours, "limit", 1, 1),
            (first, ours, "an empty Qt window", bare, None),
            *stalls.rows,
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCHDESK_HOME"] = f"{scratch}/home"
        main(Path(scratch))
