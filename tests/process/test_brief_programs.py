"""Programs that end before their owner has heard of them."""

import signal

import pytest

from tests.hold import holding
from tests.run.test_runner import is_gone
from tests.stand_in import START, python
from tests.support import run, statuses, wait_until

MIB = 1 << 20


def test_each_run_has_its_own_output(tmp_path):
    steps = [{"program": words} for words in (["echo", "one"], ["true"], ["echo", "two"])]
    result = run(tmp_path, [], steps, repetitions=20)
    assert [set(result.logs(0, step)) for step in range(3)] == [{"one\n"}, set(), {"two\n"}]


def test_what_a_brief_program_leaves_is_ended(tmp_path):
    result = run(tmp_path, [], [{"program": ["sh", "-c", "sleep 60 & echo $!"]}], repetitions=10)
    assert {each.message for each in result.measurements} == {
        "It left 1 process running, now ended."
    }
    assert wait_until(lambda: all(map(is_gone, map(int, result.logs(0, 0)))))


def test_a_program_starts_as_from_a_shell_and_the_worker_stays_where_it_was(tmp_path, stand_in):
    where = python("answer = os.getcwd()")
    steps = [START, where, {"program": ["pwd"]}, {"program": ["cat", "/proc/self/status"]}]
    steps += [{"program": ["no-such-program"]}, where]
    result = run(tmp_path, [stand_in("a")], steps)
    assert statuses(result, "a") == ["ok"] * 4 + ["error", "ok"]
    assert result.logs(0, 2) == [f"{tmp_path}\n"]
    ignored = int(result.logs(0, 3)[0].partition("SigIgn:")[2].split()[0], 16)
    assert not ignored >> signal.SIGPIPE - 1 & 1
    assert "no-such-program cannot be used: No such file" in result.measurements[4].message
    assert result.measurements[1].answer == result.measurements[5].answer != str(tmp_path)


def test_a_spike_is_exact_and_a_null_program_is_not_charged_for_its_starter(tmp_path):
    ballast = b"x" * (200 * MIB)
    steps = [{"program": holding(100, 0)}, {"program": ["true"]}]
    spike, null = run(tmp_path, [], steps).measurements
    assert spike.peak_bytes == pytest.approx(100 * MIB, rel=0.05)
    assert null.peak_bytes < 5 * MIB if null.peak_bytes else null.base_bytes < len(ballast) / 5


def test_a_daemon_is_the_programs_and_disappears_when_it_ends(tmp_path):
    daemon = "(setsid sleep 60 & echo $! > pid)"
    stop = "kill $(cat pid); while kill -0 $(cat pid); do sleep 0.02; done"
    steps = [{"program": ["sh", "-c", each]} for each in (f"{daemon}; {stop}", daemon)]
    stopped, left = run(tmp_path, [], steps, timeout="20 s").measurements
    assert (stopped.status, stopped.message) == ("ok", "")
    assert left.message == "It left 1 process running, now ended."
    assert wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())))
