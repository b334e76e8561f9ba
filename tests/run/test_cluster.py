"""Runs on a real Dask scheduler with real workers."""

import csv
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import resuming, runner
from benchdesk.run.cluster import connection, ticket
from benchdesk.run.job import open_job
from tests.run.test_resume import COUNT, assert_whole, stopped_after
from tests.run.test_runner import is_gone
from tests.stand_in import START, python
from tests.support import BENCHDESK, GARDENS, SEEDLING, benchmark, command, of, wait_until

WHERE = "answer = os.environ['BENCHDESK_MACHINE']"


def spread(cluster, file):
    out = file.with_suffix(".benrun")
    assert runner.run(open_job(file), out, cluster=cluster.file) == "finished"
    return open_run(out)


def inputs(count, *codes):
    return [{"repeat": count, "steps": ["reset", START, *map(python, codes)]}]


def assert_measured_where_it_says(run):
    told = [m for m in run.measurements if run.actions[m.action].command.endswith(WHERE)]
    assert told
    for each in (each for each in told if each.status == "ok"):
        assert each.answer == run.places[run.actions[each.action].sequence]


def test_real_engines_meet_each_input_on_one_machine_with_no_shared_drive(tmp_path, cluster):
    cluster.join("a", "b")
    loops = [
        {"for-each": f"{GARDENS}/garden-[125].ttl", "steps": ["reset", {"load": "$file"}, step]}
        for step in (COUNT, {"query": "ASK { ?s ?p ?o }"})
    ]
    file, out = benchmark(tmp_path, ["oxigraph", "rdflib"], loops, repetitions=2), tmp_path / "a"
    done = command("run", file, "--cluster", cluster.file, "--out", out)
    assert (done.returncode, "agree on every answer" in done.stdout) == (0, True), done.stderr
    assert_whole(open_run(out))
    assert command("export", out, "--csv", tmp_path / "a.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert {row["status"] for row in rows} == {"ok"}
    met = {(row["input"], row["machine"]) for row in rows}
    assert (len(met), {machine for _, machine in met}) == (3, {"a", "b"})
    for machine in "ab":  # each was sent its own inputs, and no others
        copies = list((cluster.folder / machine / "remote" / "inputs").iterdir())
        assert len(copies) == sum(machine == each for _, each in met)


def test_a_killed_workers_input_is_redone_once_and_counted_once(tmp_path, cluster, stand_in):
    cluster.join("a", "b")
    mark, victim = tmp_path / "killed", cluster.workers["a"].pid
    kill = (
        f"import time; time.sleep(0.1)\nif os.environ['BENCHDESK_MACHINE'] == 'a':\n"
        f" open({str(mark)!r}, 'w').write(str(os.getpid())); os.kill({victim}, 9); time.sleep(60)"
    )
    engines = [stand_in("one"), stand_in("two")]
    run = spread(cluster, benchmark(tmp_path, engines, inputs(4, WHERE, kill)))
    assert_whole(run)
    assert_measured_where_it_says(run)
    assert ({m.status for m in run.measurements}, set(run.places.values())) == ({"ok"}, {"b"})
    assert "A worker on a was lost" in run.facts["caution"]
    wait_until(lambda: is_gone(int(mark.read_text())), 2)


def test_two_workers_of_one_machine_never_measure_at_once(tmp_path, cluster, stand_in):
    cluster.join("a", "a/2")
    busy = str(tmp_path / "busy")
    alone = f"import time; os.mkdir({busy!r}); time.sleep(0.05); os.rmdir({busy!r})"
    files = [benchmark(tmp_path, [stand_in("one")], inputs(6, alone))] * 2
    runs = [
        threading.Thread(
            target=runner.run,
            args=(open_job(f), tmp_path / str(n)),
            kwargs={"cluster": cluster.file},
        )
        for n, f in enumerate(files)
    ]
    for each in runs:
        each.start()
    for each in runs:
        each.join()
    for number in "01":
        assert [m.status for m in open_run(tmp_path / number).measurements] == ["ok"] * 12


def test_an_input_that_brings_down_two_workers_is_given_up(tmp_path, cluster, stand_in):
    cluster.join("a", "a/2", "a/3")
    kill = "import psutil, time; psutil.Process().parent().parent().kill(); time.sleep(60)"
    steps = ["reset", START, python(kill), *inputs(1, WHERE)]
    run = spread(cluster, benchmark(tmp_path, [stand_in("one")], steps))
    assert [m.status for m in run.measurements] == ["skipped", "skipped", "ok", "ok"]
    assert "Two workers were lost" in run.measurements[0].message


def test_a_worker_whose_link_was_lost_is_used_again(tmp_path, cluster, stand_in):
    cluster.join("a")
    once = str(tmp_path / "once")
    cut = f"if not os.path.exists({once!r}): os.mkdir({once!r}); os.kill(os.getppid(), 9)"
    run = spread(cluster, benchmark(tmp_path, [stand_in("one")], inputs(1, cut)))
    assert [m.status for m in run.measurements] == ["ok", "ok"]
    assert "was lost" in run.facts["caution"]


def test_a_machine_that_lacks_an_engine_is_left_out(tmp_path, cluster, stand_in):
    cluster.join("a", HOME=str(cluster.folder))
    (tmp_path / "py").symlink_to(sys.executable)
    file = benchmark(tmp_path, [stand_in("one", python="py")], inputs(3, WHERE))
    with pytest.raises(BenchdeskError, match=r"a was left out\. one did not start"):
        spread(cluster, file)
    run = open_run(file.with_suffix(".benrun"))
    assert not run.measurements
    cluster.join("b", HOME=str(tmp_path))
    runner.run(resuming.job_of(run), run.path, cluster=cluster.file, resume=True)
    assert [m.answer for m in of(open_run(run.path), "one", "query")] == ["b"] * 3


def test_a_stopped_run_goes_on_where_it_was(tmp_path, cluster, stand_in):
    cluster.join("a", "b")
    file = benchmark(tmp_path, [stand_in("one")], inputs(3, WHERE), repetitions=4)
    before = stopped_after(3, file, out := tmp_path / "a.benrun", cluster=cluster.file)
    with pytest.raises(BenchdeskError, match="began on the cluster"):
        runner.run(open_job(file), out, resume=True)
    runner.run(open_job(file), out, cluster=cluster.file, resume=True)
    assert_whole(run := open_run(out))
    assert_measured_where_it_says(run)
    assert run.measurements[: len(before.measurements)] == before.measurements[:]


def test_no_engine_outlives_a_killed_run(tmp_path, cluster):
    cluster.join("a")
    mark = tmp_path / "pid"
    file = benchmark(tmp_path, [], [{"program": ["sh", "-c", f"echo $$ > {mark}; exec sleep 60"]}])
    words = [*BENCHDESK, "run", file, "--cluster", cluster.file]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as owner:
        pid = int(wait_until(lambda: mark.exists() and mark.read_text()))
        owner.kill()
    wait_until(lambda: is_gone(pid), 2)


def test_only_the_holder_of_the_file_gets_in(tmp_path, cluster, monkeypatch):
    assert os.stat(cluster.file).st_mode & 0o077 == 0  # noqa: PTH116
    cluster.join("a")
    for process in cluster.processes:
        listening = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    assert command("cluster", "list", cluster.file).stdout.startswith("a, ")
    ours, made = ticket.read(cluster.file), ticket.dask().Security.temporary()
    forged = ticket.Ticket(ours.address, made.tls_client_cert, made.tls_client_key)
    ticket.write(tmp_path / "forged", forged)
    monkeypatch.setattr(connection, "PATIENCE_SECONDS", 2)
    for named in (str(tmp_path / "forged"), ours.address):
        with pytest.raises(BenchdeskError, match="No cluster answers"):
            connection.Cluster(named, threading.Event())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("not JSON", "is damaged"),
        (json.dumps({"benchdesk-cluster": 2}), "newer benchdesk"),
        (
            json.dumps(
                {"benchdesk-cluster": 1, "address": "a:1", "certificate": "\n", "key": "\n"}
            ),
            "is damaged",
        ),
        (None, "that is no address"),
    ],
)
def test_a_bad_cluster_file_is_named(tmp_path, content, cause):
    file = Path(tmp_path, "lab.bencluster")
    if content:
        file.write_text(content)
    with pytest.raises(BenchdeskError, match=f"lab.bencluster.*{cause}"):
        ticket.read(str(file))


def test_what_a_cluster_would_distort_is_refused_before_connecting(tmp_path):
    engines = [
        {"name": "shared", "kind": "sparql", "url": "http://127.0.0.1:9/", "may-clear": True}
    ]
    file = benchmark(tmp_path, engines, [{"load": SEEDLING}, COUNT], repeat_until="5%")
    with pytest.raises(BenchdeskError, match=r"share the server of shared.*\nrepeat-until"):
        runner.run(open_job(file), tmp_path / "a", cluster="nowhere")
