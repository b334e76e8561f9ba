"""The run file across versions, and measurements that are taken back."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from benchdesk.results.records import Measurement
from benchdesk.results.run import open_run
from benchdesk.run import heading
from benchdesk.run.job import open_job
from tests.support import SEEDLING, benchmark, command

RELEASED = Path(__file__).with_name("released")


def test_a_run_of_format_1_opens_whole_and_stays_as_it_is(tmp_path):
    path = tmp_path / "old.benrun"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((RELEASED / "format-1.sql").read_text())
    before = path.read_bytes()
    done = command("export", path, "--csv", tmp_path / "a.csv", "--html", tmp_path / "a.html")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "a.csv").read_text() == (RELEASED / "format-1.csv").read_text()
    run = open_run(path)
    assert len(run.answer(run.measurements[-1].answer)["rows"]) == run.measurements[-1].answer_count
    assert path.read_bytes() == before


@pytest.mark.parametrize("seed", range(3))
def test_what_is_left_after_taking_back_keeps_its_logs_and_figures(tmp_path, seed):
    steps = [{"repeat": 4, "steps": ["reset", {"load": SEEDLING}]}]
    path, chance = tmp_path / "a.benrun", random.Random(seed)
    out = heading.begin(open_job(benchmark(tmp_path, ["rdflib"], steps)), path, 1, "")
    kept, live = [], open_run(path)
    for number in range(1, 9001):
        kept.append(Measurement(0, chance.randrange(4), number, False, "ok", float(number)))
        out.add(kept[-1], log=str(number) * (number % 7 == 0), figures={"twice_s": 2.0 * number})
        if number % 3000 == 0:
            live, gone = open_run(path, live), chance.randrange(4)
            assert out.take_back([gone]) == sum(each.action == gone for each in kept)
            kept = [each for each in kept if each.action != gone]
    out.close({})
    for run in (open_run(path), open_run(path, live)):
        assert run.measurements == kept
        assert np.array_equal(run.figure("twice_s"), 2 * run.measurements.data["wall_s"])
        for action in range(4):
            logged = [m.repetition for m in kept if m.action == action and m.repetition % 7 == 0]
            assert sorted(map(int, run.logs(0, action))) == logged
