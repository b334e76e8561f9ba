"""How the CPU time and the memory of each feature grow when its job is ten times the usual.

Each figure comes from a new process that first does the feature on a tiny input, so that loading
libraries does not hide the growth. Arguments choose features by a part of their names.
Memory needs Linux.
"""

import contextlib
import gc
import json
import os
import resource
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from unittest import mock

from benchdesk.cli.main import main as benchdesk
from benchdesk.cli.tables import show_table
from benchdesk.export.formats import FORMATS, PICTURES
from benchdesk.process import memory
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import open_job
from tests.run.test_resume import cut_to
from tests.speed import width_inputs as inputs

TINY, FACTOR = 3, 10
MOST_GROWTH = 13  # sorting and the processor's caches make ten a little more
LEAST_SECONDS, LEAST_MIB = 0.05, 5  # below these a ratio is noise
PLOTS = ("steps", "before-after", "stacked", "cactus", "versus", "memory", "cpu")


def terminal(command, *options, status=0):
    def use(file):
        words = [command, str(file), *(each.format(file.parent) for each in options)]
        yield
        with contextlib.redirect_stdout(sys.stderr):
            assert benchdesk(words) == status
        yield

    return use


def window(then=None):
    """Opening a file or, with `then`, what that does with the Results screen once it is open."""

    def use(file):
        from benchdesk.gui.background import Background
        from tests.gui.user import User, pause

        def rest():
            for _ in range(3):
                user.wait(lambda: not any(b.busy for b in user.window.findChildren(Background)))
                pause(0)

        _application()
        user = User()
        if not then:
            yield
        user.window.open(file)
        user.results() if file.suffix == ".benrun" else user.settle()
        rest()
        if then:
            yield
            then(user.results(), rest)
            rest()
        yield
        user.leave()

    return use


@cache
def _application():
    from PySide6.QtWidgets import QApplication

    return QApplication([])


def every_plot(screen, rest):
    for number in range(screen.panel.choice.count()):
        screen.panel.choice.setCurrentIndex(number)
        screen.panel.choice.activated.emit(number)
        rest()


def every_tab(screen, rest):
    for number in range(screen.tabs.count()):
        screen.tabs.setCurrentIndex(number)
        rest()


def differences(screen, rest):
    screen.tabs.cell_chosen.emit(screen.reading.comparison.study[0])
    rest()
    screen.details.tabs.setCurrentWidget(screen.details.differences)


def export(name, plot=""):
    return terminal("export", f"--{name}", "{}/out", *(["--plot", plot] if plot else []))


def cut_short(make):
    """A run that lacks its last measurement."""

    def made(folder, size):
        out = folder / "cut.benrun"
        with mock.patch.dict(os.environ, BENCHDESK_HOME=str(folder.parent / "home")):
            runner.run(open_job(make(folder, size)), out)
        cut_to(out, len(open_run(out).measurements) - 1)
        return out

    return made


RUN = terminal("run", "--out", "{}/out.benrun")
# By name: what makes its input, the usual size, and the use.
FEATURES = {
    "check: paired files": (inputs.paired_files, 500, terminal("check")),
    "check: written steps": (inputs.written_steps, 500, terminal("check")),
    "check: queries in a file": (inputs.query_file, 500, terminal("check")),
    "check: misspelt files": (inputs.missing_files, 30, terminal("check", status=2)),
    "inspect: axioms": (inputs.ontology, 5000, terminal("inspect")),
    "convert and load: axioms": (inputs.to_convert, 5000, RUN),
    "convert and load: KRSS forms": (inputs.krss, 2000, RUN),
    "run: gzipped triples": (inputs.triples, 20_000, RUN),
    "run: paired files": (inputs.paired_files, 100, RUN),
    "run: files loaded together": (inputs.piled_loads, 200, RUN),
    "run: queries in a file": (inputs.query_file, 500, RUN),
    "run: repetitions": (inputs.repetitions, 500, RUN),
    "resume: paired files": (cut_short(inputs.paired_files), 100, terminal("run", "--resume")),
    "resume: repetitions": (cut_short(inputs.repetitions), 2000, terminal("run", "--resume")),
    "import: rows": (inputs.foreign_results, 2000, terminal("import")),
    "answers: disputed steps": (inputs.disputes, 100, terminal("answers")),
    "answers: rows": (inputs.disputed_rows, 10_000, terminal("answers")),
    "answers: classes": (inputs.disputed_classes, 5000, terminal("answers")),
    "compare: inputs": (inputs.run_of_inputs, 200, terminal("compare")),
    "compare: engines": (inputs.run_of_engines, 4, terminal("compare")),
    "scoreboard: inputs": (inputs.run_of_inputs, 200, terminal("scoreboard")),
    "compare: repetitions": (inputs.run_of_repetitions, 100, terminal("compare")),
    **{f"export {n}: inputs": (inputs.run_of_inputs, 100, export(n)) for n in FORMATS},
    "export html: engines": (inputs.run_of_engines, 4, export("html")),
    "export html: repetitions": (inputs.run_of_repetitions, 100, export("html")),
    **{f"export {n}: inputs": (inputs.run_of_inputs, 10, export(n)) for n in PICTURES},
    **{f"plot {n}: inputs": (inputs.run_of_inputs, 100, export("svg", n)) for n in PLOTS},
    "window, open: paired files": (inputs.paired_files, 500, window()),
    "window, open: written steps": (inputs.written_steps, 500, window()),
    "window, open a run: inputs": (inputs.run_of_inputs, 200, window()),
    "window, open a run: engines": (inputs.run_of_engines, 4, window()),
    "window, open a run: repetitions": (inputs.run_of_repetitions, 100, window()),
    "window, every plot: inputs": (inputs.run_of_inputs, 200, window(every_plot)),
    "window, every tab: inputs": (inputs.run_of_inputs, 200, window(every_tab)),
    "window, differences: rows": (inputs.disputed_rows, 10_000, window(differences)),
    "window, differences: classes": (inputs.disputed_classes, 5000, window(differences)),
}


def cpu_seconds():
    return sum(os.times()[:4])


def measure(name, tiny, file):
    """A use yields once it is ready, and again once it is done."""
    for each in (tiny, file):
        stages = FEATURES[name][2](Path(each))
        next(stages)
        gc.collect()
        held, began = memory.forget_peak(memory.OWN), cpu_seconds()
        next(stages)
        seconds, peak = cpu_seconds() - began, memory.peak_bytes(memory.OWN)
        next(stages, None)
    child = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(json.dumps([seconds, max(peak - held, 0) / 2**20, child / 1024]))


def figures(name, size):
    make = FEATURES[name][0]
    with tempfile.TemporaryDirectory() as scratch:
        files = [make(Path(tempfile.mkdtemp(dir=scratch)), each) for each in (TINY, size)]
        done = subprocess.run(
            [sys.executable, "-m", __spec__.name, "--measure", name, *files],
            env={"QT_QPA_PLATFORM": "offscreen", **os.environ, "BENCHDESK_HOME": f"{scratch}/home"},
            capture_output=True,
            text=True,
        )
    assert not done.returncode, done.stderr[-2000:]
    return json.loads(done.stdout)


def row(name):
    size = FEATURES[name][1]
    usual, large = map(partial(figures, name), (size, size * FACTOR))
    floors = (LEAST_SECONDS, LEAST_MIB, LEAST_MIB)
    time, *memories = (b / max(a, least) for a, b, least in zip(usual, large, floors, strict=True))
    return (
        name,
        f"{size:,}",
        f"{usual[0]:.2f} → {large[0]:.2f}",
        f"{time:.1f}×",
        f"{usual[1]:.0f} → {large[1]:.0f}",
        f"{max(memories):.1f}×",
        "met" if max(time, *memories) <= MOST_GROWTH else "MISSED",
    )


def main(parts):
    names = [name for name in FEATURES if any(part in name for part in parts or [""])]
    headers = ("Feature", "Usual size", "CPU s", "Growth", "Added MiB", "Growth ", "")
    show_table(headers, list(map(row, names)), numbers=headers[1:-1])


if __name__ == "__main__":
    measure(*sys.argv[2:]) if sys.argv[1:2] == ["--measure"] else main(sys.argv[1:])
