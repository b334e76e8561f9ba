"""A competition of ORE's whole size: 1,920 ontologies, 14 engines and 3 tasks."""

import os
import random
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

from benchdesk.export import ranking
from benchdesk.inputs import corpus
from benchdesk.inputs.tracks import TRACKS
from benchdesk.plan import writer
from benchdesk.plan.model import EngineRef
from benchdesk.results import scoreboard_text
from benchdesk.results.plots.contest import solved_by
from benchdesk.results.run import open_run
from benchdesk.results.scoreboard import Scoreboard
from benchdesk.results.study import Study
from benchdesk.run import competition, runner
from benchdesk.run.job import open_job
from tests.competition.made import HARD, ontology
from tests.results.made import compared, made
from tests.speed.report import report

ONTOLOGIES, ENGINES = 1920, 14
START_SECONDS = 2


def timed(what):
    began = time.perf_counter()
    result = what()
    return time.perf_counter() - began, result


def start(file):
    """Check it, and run it until the first input is being prepared."""
    stop, began, reached = threading.Event(), time.perf_counter(), []

    def note(progress):
        reached.append(time.perf_counter() - began)
        stop.set()

    job = open_job(file)
    assert job.measurements == ONTOLOGIES * ENGINES * 3 * 2
    runner.run(job, file.with_suffix(".benrun"), stop, note)
    return reached[0]


def setting_up(folder):
    (folder / "in").mkdir()
    for n in range(ONTOLOGIES):
        text = ontology(50 + n % 200, 100, *[HARD] * (n % 2), name=str(n))
        (folder / "in" / f"{n}.ofn").write_text(text)
    stop = threading.Event()
    first, _ = timed(lambda: corpus.scan(folder / "in", stop))
    again, entries = timed(lambda: corpus.scan(folder / "in", stop))
    yield "Reading the corpus again", again, "the first time", first, 0.1
    file = competition.make_benchmark(
        folder, entries, TRACKS, ["hermit"], {"per-bin": "2000"}, stop
    )
    engines = tuple(EngineRef(f"e{n}", {"preset": "hermit"}) for n in range(ENGINES))
    file.write_text(writer.render(replace(open_job(file).benchmark, engines=engines)))
    yield "Checking and starting", start(file), "the most it may take", START_SECONDS, 1


def scoring(folder):
    chance, names = random.Random(1), [f"e{n}" for n in range(ENGINES)]

    def outcome(name, action, repetition):
        return (chance.random(), "") if action.task == "load" else chance.choice([1, 2, "timeout"])

    tasks, options = ("load", "classify"), {"launches": 1, "infers": True, "competition": True}
    path = made(folder, outcome, names, ONTOLOGIES * 3, tasks, **options).path
    reading, study = timed(lambda: Study([open_run(path)]))
    board, comparison = Scoreboard(study), compared(study.run)
    for what, task in {
        "The scoreboard": lambda: scoreboard_text.table(Scoreboard(study)),
        "A moment of the replay": lambda: scoreboard_text.table(board, 50_000),
        "The solved-by plot": lambda: solved_by(study),
        "The ranking CSV": lambda: ranking.render(comparison, path),
    }.items():
        yield what, timed(task)[0], "reading the run", reading, 0.5


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["BENCHDESK_HOME"] = str(Path(name, "home"))
        report([*setting_up(Path(name)), *scoring(Path(name))])


if __name__ == "__main__":
    main()
