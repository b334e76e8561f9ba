import subprocess
import sys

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
