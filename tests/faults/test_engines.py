"""Engines and servers that misbehave, beyond the statuses in tests/run/test_runner.py."""

import contextlib
import socket
import struct
import sys
import threading

import pytest

from benchdesk.engines import supervisor
from benchdesk.export.formats import FORMATS, export
from tests.engines.servers import http_stand_in
from tests.run.test_runner import is_gone
from tests.stand_in import START, python
from tests.support import SEEDLING, of, run, statuses, wait_until

DEAF = "import signal; [signal.signal(s, signal.SIG_IGN) for s in (1, 2, 15)]"
LAST = python("answer = 'last'")
AFTER_THE_CLOCK = "type('Late', (), {'__str__': lambda _: %s})()"
TO_THE_OWNER = "[os.write(n, %r) for n in range(3, 9) if writable(n)]"
WRITABLE = (
    "import fcntl, stat\n"
    "def writable(n):\n"
    " try: return stat.S_ISFIFO(os.fstat(n).st_mode) and fcntl.fcntl(n, fcntl.F_GETFL) & 1\n"
    " except OSError: return False\n"
)


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("import signal; signal.raise_signal(signal.SIGSTOP)", "timeout"),
        (f"answer = {AFTER_THE_CLOCK % 'os._exit(0)'}", "crashed"),
        (f"import time; answer = {AFTER_THE_CLOCK % 'time.sleep(99)'}", "error"),
        (f"{WRITABLE}{TO_THE_OWNER % b'{half an ans'}; os._exit(0)", "crashed"),
        (WRITABLE + TO_THE_OWNER % b"\xff\x00 garbage\n", "crashed"),
        (WRITABLE + TO_THE_OWNER % b'{"stray": 1}\n', "crashed"),
        ("sys.exit(0)", "error"),
        (r"raise ValueError('half a character: \ud800 \0')", "error"),
        ("sys.stdout.close()", "ok"),
    ],
)
def test_a_fault_is_a_status_and_the_next_step_is_measured(
    tmp_path, stand_in, monkeypatch, code, status
):
    monkeypatch.setattr(supervisor, "READ_OUT_SECONDS", 2)
    result = run(tmp_path, [stand_in("a")], [START, python(code, timeout="500 ms"), LAST])
    assert statuses(result, "a") == ["ok", status, "ok"]
    assert (result.measurements[1].wall_s is None) == (status != "ok")
    assert result.measurements[2].answer == "last"
    for name in FORMATS:
        export(result, name, tmp_path / name)


def test_a_program_that_ignores_signals_ends_with_its_daemons(tmp_path):
    code = (
        f"{DEAF}; import os, time\n"
        "if not os.fork():\n os.setsid()\n if os.fork(): os._exit(0)\n"
        "print(os.getpid(), flush=True); time.sleep(99)"
    )
    result = run(tmp_path, [], [{"program": [sys.executable, "-Sc", code]}], timeout="1 s")
    assert statuses(result, "program") == ["timeout"]
    pids = list(map(int, result.logs(0, 0)[0].split()))
    assert len(pids) == 2
    assert wait_until(lambda: all(map(is_gone, pids)), 2)


def test_a_flood_in_every_repetition_does_not_swell_the_run(tmp_path):
    flood = {"program": ["head", "-c", "3000000", "/dev/zero"]}
    result = run(tmp_path, [], [flood], repetitions=5)
    assert statuses(result, "program") == ["ok"] * 5
    assert result.path.stat().st_size < 4_000_000
    assert len(result.logs(0, 0)[0]) == 3_000_000


@contextlib.contextmanager
def raw_server(behave):
    """`behave(connection)` for each client, once that has said something."""

    def accept():
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=talk, args=[listener.accept()[0]], daemon=True).start()

    def talk(connection):
        with connection, contextlib.suppress(OSError):
            connection.recv(1 << 16)
            behave(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            with contextlib.suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)


def abort(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


@pytest.mark.parametrize("kind", ["sparql", "owllink", "racer"])
def test_a_port_with_something_else_behind_it_is_not_measured(tmp_path, kind):
    with raw_server(abort) as silent, raw_server(lambda c: c.sendall(b"\xff?\r\n")) as strange:
        engines = [
            {"name": str(port), "kind": kind, "host": "127.0.0.1", "port": port, "may-clear": True}
            for port in (silent, strange)
        ]
        result = run(tmp_path, engines, [{"load": SEEDLING}])
    for each in result.measurements:
        assert each.status in ("error", "crashed")
        assert "did not start" in each.message
        assert "Error" not in each.message
        assert each.wall_s is None


def test_a_server_that_never_says_a_word_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "HOUSEKEEPING_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        engine = {"name": "s", "kind": "sparql", "host": "127.0.0.1", "port": mute.getsockname()[1]}
        result = run(tmp_path, [engine], [{"query": "ASK {}"}], repetitions=2)
    assert statuses(result, "s") == ["timeout", "skipped"]
    assert "did not start" in result.measurements[0].message


def test_a_server_that_drops_trickles_or_babbles_costs_one_step_each(tmp_path):
    over = threading.Event()

    def respond(request, body):
        if "dropped" in body:
            abort(request.connection)
            raise ConnectionError
        if "trickled" in body:
            request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n")
            while not over.wait(0.05):
                request.wfile.write(b" ")
        if "short" in body:
            request.close_connection = True
            return 200, {"Content-Length": 99}, '{"boolean": true}'
        if "vague" in body:
            return 200, {}, '{"boolean": "perhaps"}'
        return 200, {}, "[" * 100_000 if "nested" in body else '{"boolean": true}'

    words = ("dropped", "trickled", "short", "nested", "vague", "sound")
    with http_stand_in(respond) as url:
        engine = {"name": "s", "kind": "sparql", "url": url, "cancels": True}
        steps = [{"query": f"ASK {{}} # {word}"} for word in words]
        try:
            result = run(tmp_path, [engine], steps, timeout="1 s")
        finally:
            over.set()
    assert statuses(result, "s") == ["crashed", "timeout", "crashed", "error", "error", "ok"]
    assert [each.answer for each in of(result, "s")] == [""] * 5 + ["true"]
