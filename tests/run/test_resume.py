"""Runs that are cut short, and finished later."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import threading
from collections import Counter

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.process.exclusive import Claim
from benchdesk.results.run import open_run
from benchdesk.run import resuming, runner
from benchdesk.run.job import open_job
from tests.stand_in import START, python
from tests.support import BENCHDESK, SEEDLING, benchmark, command, of, statuses, wait_until, write

COUNT = {"query": "SELECT * { ?s ?p ?o }"}
ADD = {"update": "INSERT DATA { <a:a> <a:b> <a:c> }"}


def stopped_after(count, file, out, **options):
    stop = threading.Event()

    def report(progress):
        if progress.done >= count:
            stop.set()

    assert runner.run(open_job(file), out, stop, report, **options) == "stopped"
    return open_run(out)


def resumed(out):
    assert runner.run(resuming.job_of(open_run(out)), out, resume=True) == "finished"
    return open_run(out)


def assert_whole(run):
    """No gap and no duplicate."""
    keys = Counter((m.engine, m.action, m.repetition, bool(m.warmup)) for m in run.measurements)
    rounds = [(n + 1, False) for n in range(run.facts["repetitions"])]
    rounds += [(n + 1, True) for n in range(run.facts["warmup"])]
    every = [(e.id, a.id, *each) for e in run.engines for a in run.actions for each in rounds]
    assert keys == Counter(every)


def test_a_run_stopped_after_any_measurement_ends_as_an_unbroken_one_does(tmp_path):
    steps = [{"load": SEEDLING}, COUNT, ADD, COUNT]
    file = benchmark(tmp_path, ["oxigraph"], steps, warmup=1, repetitions=3, launches=2)
    runner.run(open_job(file), tmp_path / "whole.benrun")
    out = tmp_path / "broken.benrun"
    before = stopped_after(1, file, out).measurements[:]
    while len(before) < 15:
        now = stopped_after(len(before) + 1, file, out, resume=True).measurements[:]
        assert now[: len(before)] == before
        before = now
    ours, whole = resumed(out), open_run(tmp_path / "whole.benrun")
    assert_whole(ours)
    gist = [[(*m[:5], m.answer) for m in run.measurements] for run in (ours, whole)]
    assert gist[0] == gist[1]
    assert [m.at_s for m in ours.measurements] == sorted(m.at_s for m in ours.measurements)


def test_a_resumed_engine_is_warmed_up_again_and_counts_as_a_new_launch(tmp_path, stand_in):
    steps = [START, python("answer = adapter.resets > 2")]
    file = benchmark(tmp_path, [stand_in("a")], steps, warmup=2, repetitions=3)
    stopped_after(6, file, out := tmp_path / "a.benrun")
    asked = [m for m in of(resumed(out), "a", "query") if not m.warmup]
    assert [(m.answer, m.launch) for m in asked] == [("True", 1), ("True", 2), ("True", 2)]


def test_what_followed_from_a_failure_still_does(tmp_path, stand_in):
    slow = python("import time; time.sleep(9)", timeout="0.1 s")
    file = benchmark(tmp_path, [stand_in("a")], [START, slow, START], on_timeout="stop")
    stop = threading.Event()
    runner.run(open_job(file), out := tmp_path / "a.benrun", stop)
    unbroken = statuses(open_run(out), "a")
    cut_to(out, 2)
    assert statuses(resumed(out), "a") == unbroken == ["ok", "timeout", "skipped"]


def cut_to(path, count):

    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM measurements WHERE rowid > ?", [count])
        database.execute("UPDATE facts SET value = '\"stopped\"' WHERE name = 'state'")


def test_launches_that_repeat_until_had_added_are_finished(tmp_path, stand_in):
    settings = {"repetitions": 2, "launches": 1, "repeat_until": "0.0001%", "time_budget": "2 s"}
    file = benchmark(tmp_path, [stand_in("a"), stand_in("b")], [START], **settings)
    stopped_after(5, file, out := tmp_path / "a.benrun")
    run = resumed(out)
    assert run.facts["repetitions"] >= 4
    assert_whole(run)


CHANGES = {
    "data.ttl has changed": {"data.ttl": "<a:a> <a:b> <a:c> ."},
    "query q.rq data.ttl has changed": {"q.rq": "ASK {}"},
    "tool.py has changed": {"tool.py": "#!/bin/sh\necho new\n"},
    "settings of the engine mine have changed": {"engines.yaml": "storage: disk"},
}


@pytest.mark.parametrize("named", CHANGES)
def test_a_change_is_named_and_the_run_left_untouched(tmp_path, home, named):
    own = "benchdesk: 1\nengines:\n  - {{name: mine, preset: oxigraph, {}}}\n".format
    files = {"data.ttl": SEEDLING.read_text(), "q.rq": COUNT["query"], "tool.py": "#!/bin/sh\n"}
    write(tmp_path, files)
    (tmp_path / "tool.py").chmod(0o755)
    write(home, {"engines.yaml": own("storage: memory")})
    steps = [{"load": "data.ttl"}, {"query": "q.rq"}, {"program": ["./tool.py"]}]
    stopped_after(2, benchmark(tmp_path, ["mine"], steps), out := tmp_path / "a.benrun")
    before = out.read_bytes()
    ((name, text),) = CHANGES[named].items()
    write(*((home, {name: own(text)}) if name == "engines.yaml" else (tmp_path, {name: text})))
    with pytest.raises(BenchdeskError, match=named):
        resumed(out)
    assert out.read_bytes() == before


@pytest.mark.parametrize(("file", "named"), [("version", "was 1, and is 2"), ("run", "changed: ")])
def test_another_version_or_build_of_an_engine_is_named(tmp_path, file, named):
    write(tmp_path, {"version": "1", "run": "echo 1"})
    engine = {
        "name": "p",
        "kind": "program",
        "command": ["sh", "run", "$input", "$output"],
        "tasks": ["classify"],
    }
    engine["version-command"] = ["sh", "-c", "cat version"]
    path = benchmark(tmp_path, [engine], [{"load": SEEDLING}, "classify"], repetitions=2)
    stopped_after(2, path, out := tmp_path / "a.benrun")
    write(tmp_path, {file: "2"})
    with pytest.raises(BenchdeskError, match=f"The engine p .*{named}"):
        resumed(out)


def test_the_terminal_finds_the_run_by_its_file_or_its_benchmark(tmp_path, home):
    file = benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}, COUNT], repetitions=2)
    assert "Name its file with --out" in command("run", file, "--resume").stderr
    stopped_after(1, file, kept := home / "runs" / "1.benrun")
    shutil.copy(kept, copy := tmp_path / "copy.benrun")
    (blank := tmp_path / "blank.benrun").touch()
    for words, out in (([file], kept), ([copy], copy), ([file, "--out", blank], blank)):
        assert command("run", *words, "--resume").returncode == 0
        assert_whole(open_run(out))
    assert "nothing to resume" in command("run", copy, "--resume").stderr
    cut_to(kept, 1)
    file.write_text(file.read_text().replace("repetitions: 2", "repetitions: 3"))
    refused = command("run", file, "--resume")
    assert (refused.returncode, "setting repetitions has changed" in refused.stderr) == (2, True)


def test_a_killed_run_is_whole_in_its_one_file(tmp_path):
    file = benchmark(tmp_path, [], [{"program": ["sh", "-c", "echo >> starts"]}], repetitions=10**5)
    out, starts = tmp_path / "a.benrun", tmp_path / "starts"
    with subprocess.Popen([*BENCHDESK, "run", file, "--out", out]) as owner:
        wait_until(lambda: starts.exists() and starts.stat().st_size > 20)
        owner.kill()
    wait_until(lambda: not (tmp_path / "a.benrun-wal").exists())
    moved = open_run(out.rename(tmp_path / "moved.benrun"))
    assert len(moved.measurements) >= starts.stat().st_size - 1


def test_a_second_run_waits_for_the_first(tmp_path):
    file = benchmark(tmp_path, [], [{"program": ["true"]}])
    claim = Claim()
    assert claim.take()
    out = tmp_path / "a.benrun"
    words = [*BENCHDESK, "run", file, "--out", out]
    # Not as a child of this process, which would be let through as a program that is being timed.
    second = f"import subprocess; subprocess.Popen({list(map(str, words))})"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", second], stderr=pipe, stdout=pipe) as starter:
        assert any(runner.WAITING.encode() in line for line in starter.stderr)
        assert not out.exists()
        claim.release()
        assert b"Saved as" in starter.stdout.read()


def test_a_run_can_time_another(tmp_path):
    done = command(
        "time", "--runs", 1, "--out", tmp_path / "a.benrun", "--", *BENCHDESK, "time", "--", "true"
    )
    assert done.returncode == 0
    assert statuses(open_run(tmp_path / "a.benrun"), "program") == ["ok"]
