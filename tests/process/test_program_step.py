import sys

import pytest

from benchdesk.process.program import MAX_OUTPUT_BYTES
from tests.run.test_runner import is_gone
from tests.stand_in import python
from tests.support import run, statuses, wait_until

MIB = 1 << 20
HOLD = f"import time; kept = b'x' * {100 * MIB}; time.sleep(1)"


def shell(text, **values):
    return {"program": ["sh", "-c", text, sys.executable], **values}


def test_the_peak_of_several_processes_is_their_sum_only_while_they_overlap(tmp_path):
    hold = f'"$0" -c "{HOLD}"'
    steps = [shell(f"{hold} & ({hold} &); {hold}; wait"), shell(f"{hold}; {hold}")]
    together, in_turn = run(tmp_path, [], steps).measurements
    assert 300 * MIB < together.peak_bytes < 360 * MIB
    assert 100 * MIB < in_turn.peak_bytes < 125 * MIB


def test_the_limit_holds_for_the_sum(tmp_path):
    steps = [shell(f'for n in 1 2 3; do "$0" -c "{HOLD}" & done; wait')]
    assert statuses(run(tmp_path, [], steps, memory="250 MiB"), "program") == ["out-of-memory"]


def test_a_parent_and_its_fork_both_count(tmp_path):
    code = f"import os; child = os.fork(); {HOLD}; child and os.wait()"
    (forked,) = run(tmp_path, [], [{"program": [sys.executable, "-c", code]}]).measurements
    assert 200 * MIB < forked.peak_bytes < 240 * MIB


def test_output_is_kept_whole_and_in_order_even_after_a_timeout(tmp_path):
    steps = [
        shell(r"seq 200000; printf 'é\r\n\377' >&2"),
        shell("echo so far; sleep 60", timeout="0.5 s"),
    ]
    result = run(tmp_path, [], steps)
    assert statuses(result, "program") == ["ok", "timeout"]
    assert result.logs(0, 0) == ["".join(f"{n + 1}\n" for n in range(200000)) + "é\r\n\\xff"]
    assert result.logs(0, 1) == ["so far\n"]


def test_a_flood_is_cut_at_the_stated_limit(tmp_path):
    (log,) = run(tmp_path, [], [shell(f"yes | head -c {MAX_OUTPUT_BYTES + MIB}")]).logs(0, 0)
    assert log[MAX_OUTPUT_BYTES - 2 :] == "y\n\n[Cut at 64 MiB]\n"


@pytest.mark.parametrize("ending", ["", "sleep 60"])
def test_nothing_outlives_its_step(tmp_path, ending):
    start = "(sleep 60 & echo $!); (timeout 60 sleep 60 & echo $!); setsid sleep 60 & echo $!"
    steps = [shell(f"({start}; sleep 0.2) > pids; {ending}", timeout="1 s")]
    steps.append(
        shell("for p in $(cat pids); do grep -s State /proc/$p/status; done | grep -v Z; :")
    )
    result = run(tmp_path, [], steps)
    assert statuses(result, "program") == ["timeout" if ending else "ok", "ok"]
    assert result.logs(0, 1) == []
    assert ending or "left 4 processes" in result.measurements[0].message
    assert wait_until(lambda: all(map(is_gone, map(int, (tmp_path / "pids").read_text().split()))))


def test_a_program_finds_the_server_and_is_not_charged_for_it(tmp_path, stand_in):
    start = (
        "import subprocess; adapter.address = 'http://127.0.0.1:7/query'\n"
        f"server = subprocess.Popen([sys.executable, '-c', {HOLD + '; time.sleep(60)'!r}])"
    )
    ask = shell(
        "echo $address ${host}:$port $BENCHDESK_ADDRESS $BENCHDESK_HOST $BENCHDESK_PORT; sleep 0.5"
    )
    steps = [ask, python(start, "update"), ask, python("answer = server.poll()")]
    result = run(tmp_path, [stand_in("a")], steps)
    assert statuses(result, "a") == ["error", "ok", "ok", "ok"]
    address = "http://127.0.0.1:7/query"
    assert result.logs(0, 2) == [f"{address} 127.0.0.1:7 {address} 127.0.0.1 7\n"]
    assert result.measurements[2].peak_bytes < 20 * MIB
    assert result.measurements[3].answer == "None"
