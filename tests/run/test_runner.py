import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import open_job
from benchdesk.run.schedule import schedule
from tests.stand_in import START, python
from tests.support import (
    BENCHDESK,
    SEEDLING,
    benchmark,
    of,
    pigeons,
    run,
    statuses,
    wait_until,
    write,
)

HANG = "import signal, time; signal.pthread_sigmask(signal.SIG_BLOCK, [15]); time.sleep(600)"
MIB = 1 << 20


@given(st.integers(0, 2), st.integers(1, 3), st.integers(1, 3), st.integers(1, 4))
def test_engines_alternate_and_each_takes_each_place_as_often(warmups, laps, sequences, engines):
    turns = list(schedule(warmups, laps * engines, sequences, engines))
    assert len(set(turns)) == (warmups + laps * engines) * sequences * engines
    for start in range(0, len(turns), engines):
        assert len({turn[:3] for turn in turns[start : start + engines]}) == 1
    places = Counter(
        (n % engines, t.engine, t.sequence) for n, t in enumerate(turns) if not t.warmup
    )
    assert set(places.values()) == {laps}


def test_wall_time_cpu_time_and_a_short_spike_of_memory_belong_to_their_step(tmp_path, stand_in):
    steps = [
        python("import time; time.sleep(0.3)", "update"),
        python("until = time.process_time() + 0.2\nwhile time.process_time() < until: pass"),
        python(f"len(b'x' * {200 * MIB})"),
        python("pass"),
    ]
    sleep, spin, spike, after = run(tmp_path, [stand_in("a")], steps).measurements
    assert sleep.wall_s >= 0.3
    assert sleep.cpu_s < 0.1
    assert spin.cpu_s >= 0.2
    assert spike.peak_bytes - spike.base_bytes == pytest.approx(200 * MIB, rel=0.05)
    assert after.peak_bytes < 100 * MIB


def test_every_repetition_starts_fresh_in_one_process_or_in_a_new_one(tmp_path, stand_in):
    steps = [python("log.append(1); answer = (len(log), os.getpid())", "update")]
    for mode, processes in (("warm", 1), ("cold", 4)):
        found = run(
            tmp_path, [stand_in("a")], steps, mode=mode, warmup=1, repetitions=3
        ).measurements
        assert [(m.warmup, m.repetition) for m in found] == [(1, 1), (0, 1), (0, 2), (0, 3)]
        assert all(each.answer.startswith("(1,") for each in found)
        assert len({each.answer for each in found}) == processes


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (HANG, "timeout"),
        ("import signal; signal.raise_signal(11)", "crashed"),
        ("os._exit(0)", "crashed"),
        (f"while True: log.append(b'x' * {10 * MIB})", "out-of-memory"),
        ("raise MemoryError", "out-of-memory"),
        ("log.append('half'); raise ValueError('no')", "error"),
        ("while True: print('flood' * 1000)", "timeout"),
    ],
)
def test_each_fault_has_its_status_and_the_state_is_rebuilt(tmp_path, stand_in, code, status):
    guarded = f"if adapter.options['description'] == 'faulty':\n {code}"
    steps = [python("log.append('kept')", "update"), python(guarded), python("answer = log")]
    engines = [stand_in("bad", description="faulty"), stand_in("good")]
    result = run(tmp_path, engines, steps, timeout="2 s", memory="300 MiB")
    assert statuses(result, "bad") == ["ok", status, "ok"]
    assert statuses(result, "good") == ["ok"] * 3
    assert of(result, "bad")[1].wall_s is None
    assert of(result, "bad")[2].answer == "['kept']"


def test_after_a_timeout_only_that_engine_stops_if_so_chosen(tmp_path, stand_in):
    steps = [START, python(f"if adapter.options['description']:\n {HANG}"), python("pass")]
    engines = [stand_in("slow", description="slow"), stand_in("quick")]
    result = run(tmp_path, engines, steps, timeout="1 s", on_timeout="stop", repetitions=2)
    assert statuses(result, "slow") == ["ok", "timeout", *["skipped"] * 4]
    assert statuses(result, "quick") == ["ok"] * 6


def test_what_follows_a_failed_change_of_data_is_skipped_until_a_fresh_start(tmp_path, stand_in):
    steps = [python("1 / 0", "update"), python("pass"), "reset", START]
    assert statuses(run(tmp_path, [stand_in("a")], steps), "a") == ["error", "skipped", "ok"]


def test_a_restarted_engine_is_warmed_up_again_before_it_is_measured(tmp_path, stand_in):
    count = "adapter.met = answer = getattr(adapter, 'met', 0) + 1"
    steps = [START, python(HANG, timeout="300 ms"), python(count)]
    result = run(tmp_path, [stand_in("a")], steps, warmup=2, repetitions=2)
    counts = [m.answer for m in result.measurements if m.action == 2 and not m.warmup]
    assert counts == ["3", "3"]


def test_an_engine_that_does_not_start_spoils_nothing_for_the_others(tmp_path):
    engines = [{"name": "lost", "preset": "hermit", "factory": "no.Such"}, "oxigraph"]
    result = run(tmp_path, engines, [{"load": SEEDLING}], repetitions=2)
    assert statuses(result, "lost") == ["error", "skipped"]
    assert "no.Such" in of(result, "lost")[0].message
    assert statuses(result, "oxigraph") == ["ok", "ok"]


def test_a_timeout_ends_grandchildren_too(tmp_path, stand_in):
    spawn = (
        "import subprocess\n"
        "answer = [subprocess.Popen(['sleep', '600'], start_new_session=s).pid for s in (0, 1)]"
    )
    result = run(tmp_path, [stand_in("a")], [python(spawn, "update"), python(HANG)], timeout="1 s")
    pids = eval(result.measurements[0].answer)
    assert wait_until(lambda: all(map(is_gone, pids)), 2)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == "zombie"
    except psutil.NoSuchProcess:
        return True


def test_what_an_engine_prints_is_kept_with_its_step(tmp_path, stand_in):
    result = run(tmp_path, [stand_in("a")], [START, python("os.write(1, b'{garbage\\n')")])
    assert (result.logs(0, 0), result.logs(0, 1)) == ([], ["{garbage\n"])


def test_a_program_is_timed_and_its_failure_is_an_error(tmp_path):
    steps = [
        {"program": [sys.executable, "-c", code]}
        for code in (f"b'x' * {99 * MIB}; print(1)", "exit(3)")
    ]
    result = run(tmp_path, [], [*steps, {"program": "./absent"}])
    assert statuses(result, "program") == ["ok", "error", "error"]
    assert result.measurements[0].peak_bytes > 99 * MIB
    assert "exit status 3" in result.measurements[1].message
    assert result.logs(0, 0) == ["1\n"]


def test_an_existing_run_is_never_overwritten(tmp_path):
    write(tmp_path, {"old.benrun": "precious"})
    job = open_job(benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}]))
    with pytest.raises(BenchdeskError, match="never overwritten"):
        runner.run(job, tmp_path / "old.benrun", threading.Event())
    assert (tmp_path / "old.benrun").read_text() == "precious"


@pytest.mark.parametrize(
    ("number", "state"),
    [(signal.SIGINT, "stopped"), (signal.SIGTERM, "stopped"), (signal.SIGKILL, "interrupted")],
)
def test_stopping_or_killing_a_run_keeps_its_measurements_and_leaves_no_process(
    tmp_path, number, state
):
    write(tmp_path, {"hard.ofn": pigeons()})
    engines = ["hermit", "rustdl"] if number == signal.SIGINT else ["rustdl"]
    file = benchmark(tmp_path, engines, [{"load": "hard.ofn"}, "consistency"], timeout="none")
    out = tmp_path / "out.benrun"

    def measured():
        try:
            return open_run(out).measurements
        except BenchdeskError:
            return []

    with subprocess.Popen(
        [*BENCHDESK, "run", file, "--out", out], stdout=subprocess.DEVNULL
    ) as process:
        wait_until(measured)
        time.sleep(0.5)
        family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        os.kill(process.pid, number)
        process.wait(2)
    assert family
    assert wait_until(lambda: all(map(is_gone, family)), 2)
    assert [each.status for each in measured()] == ["ok"]
    assert open_run(out).facts["state"] == state
