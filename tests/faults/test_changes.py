"""Inputs and clocks that change while a run goes on."""

import hashlib
import os
from pathlib import Path

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import snapshot, syntax
from benchdesk.results.run import open_run
from benchdesk.run import heading
from tests.results.made import made
from tests.support import benchmark, command, run, write

ONE = "<a:s> <a:p> <a:o> .\n"
TWO = ONE + "<a:s> <a:p> <a:other> .\n"
# Each look at the wall clock finds it a month ahead or a month behind.
JUMPING = """
import itertools, time
jumps, real = itertools.cycle((3e6, -3e6)), time.time
time.time = lambda: real() + next(jumps)
time.time_ns = lambda: int(time.time() * 1e9)
"""


@pytest.mark.parametrize("change", ["cp two.nt data.nt", "rm -f data.nt"])
def test_every_engine_gets_the_input_as_it_was_first_read(tmp_path, change):
    write(tmp_path, {"data.nt": ONE, "two.nt": TWO})
    steps = [{"load": "data.nt"}, {"program": change}, "reset", {"load": "data.nt"}]
    result = run(tmp_path, ["oxigraph", "rdflib"], steps, repetitions=2)
    loads = [each for each in result.measurements if each.action != 1]
    assert [(each.status, each.answer_count) for each in loads] == [("ok", 1)] * 8
    assert [each.sha256 for each in result.inputs] == [hashlib.sha256(ONE.encode()).hexdigest()]


def test_a_file_that_changes_while_it_is_read_is_not_kept_under_its_old_hash(tmp_path, monkeypatch):
    file, sniff = tmp_path / "data.nt", syntax.sniff
    file.write_text(ONE)
    with monkeypatch.context() as patch, pytest.raises(BenchdeskError, match="was changed"):
        patch.setattr(syntax, "sniff", lambda path: file.write_text(TWO) and sniff(path))
        snapshot.take(file)
    file.write_text(ONE)
    assert Path(snapshot.take(file).file).read_text() == ONE


def test_a_copy_or_a_record_in_the_cache_that_is_damaged_is_made_again(tmp_path):
    write(tmp_path, {"data.nt": TWO})
    copy = Path(snapshot.take(tmp_path / "data.nt").file)
    for file, left in ((copy, ONE), (copy.with_suffix(".json"), "[]")):
        file.write_text(left)
        assert Path(snapshot.take(tmp_path / "data.nt").file).read_text() == TWO


def test_a_run_is_still_running_after_the_clock_has_been_set(tmp_path):
    pid, created, since_boot = heading.ownership()["owner"]
    states = [
        made(tmp_path, lambda *_: 1, state="running", owner=[pid, created - 3600, since]).facts[
            "state"
        ]
        for since in (since_boot, since_boot - 60)
    ]
    assert states == ["running", "interrupted"]


def test_a_clock_that_jumps_changes_no_time_and_no_limit(tmp_path):
    write(tmp_path, {"site/sitecustomize.py": JUMPING, "a.nt": ONE, "b.nt": TWO})
    steps = [{"load": "a.nt"}, {"program": "sleep 0.1"}, {"load": "b.nt"}]
    steps.append({"program": "sleep 99", "timeout": "200 ms"})
    file, out = benchmark(tmp_path, ["oxigraph"], steps), tmp_path / "a.benrun"
    done = command("run", file, "--out", out, env=os.environ | {"PYTHONPATH": f"{tmp_path}/site"})
    assert done.returncode == 0, done.stderr
    result = open_run(out)
    assert [each.status for each in result.measurements] == ["ok", "ok", "ok", "timeout"]
    assert 0.1 <= result.measurements[1].wall_s < 30
    moments = [0, *(each.at_s for each in result.measurements), result.facts["seconds"], 240]
    assert moments == sorted(moments)
