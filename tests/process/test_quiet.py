import subprocess
import sys

from benchdesk.engines.supervisor import Supervisor
from tests.stand_in import START
from tests.support import run

# In a process of its own, since the threads of other tests would count too.
SCRIPT = """
import hashlib, threading, time
from benchdesk.process.quiet import settle
began, ended = threading.Event(), threading.Event()
def work():
    began.set()
    hashlib.pbkdf2_hmac("sha256", b"", b"", 300_000)
    ended.set()
threading.Thread(target=time.sleep, args=[60], daemon=True).start()
threading.Thread(target=work).start()
began.wait()
settle()
print(ended.is_set())
naps, sleep = [], time.sleep
time.sleep = lambda seconds: (naps.append(seconds), sleep(seconds))
settle()
print(sum(naps) < 1)
"""


def test_settling_waits_for_a_thread_at_work_and_not_for_one_asleep():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True"], done.stderr


def test_warm_ups_wait_for_nothing_and_every_engine_is_quiet_before_a_measured_turn(
    tmp_path, stand_in, monkeypatch
):
    asked, housekeeping = [], Supervisor.housekeeping

    def noted(supervisor, what):
        asked.append(what)
        return housekeeping(supervisor, what)

    monkeypatch.setattr(Supervisor, "housekeeping", noted)
    run(tmp_path, [stand_in("a"), stand_in("b")], [START], warmup=1, repetitions=2, launches=2)
    assert asked == 2 * (2 * ["clear"] + 2 * ["settle"] + 2 * ["reset", "settle"])
