"""A stand-in for Racer that gives the replies which a real one gave, from exchanges.jsonl."""

import contextlib
import json
import re
import socket
import socketserver
import threading
from pathlib import Path

FOLDER = Path(__file__).parent
# Numbered as the lines of the file.
EXCHANGES = dict(
    enumerate(map(json.loads, (FOLDER / "exchanges.jsonl").read_text().splitlines()), 1)
)
ZOO = (*range(1, 60), 71, 74, 175)  # the knowledge base of zoo.racer, and housekeeping


def reply_at(number):
    return EXCHANGES[number]["reply"].rstrip("\r\n")


def _key(line):
    """Any file is the recorded one."""
    return re.sub(r"(read-file|readontology\||transmit-file|timeout) [^n].*", r"\1", line.lower())


class Replay:
    def __init__(self, recorded=ZOO, replies=None, end="\n"):
        """Later exchanges win over earlier ones, and `replies` over all. None is silence."""
        self._replies = {_key(EXCHANGES[n]["send"].strip()): reply_at(n) for n in recorded}
        self._replies["(set-server-timeout"] = self._replies["(set-server-timeout nil)"] = (
            ':ok 1 ""'
        )
        self._replies |= {_key(line): reply for line, reply in (replies or {}).items()}
        self._end = end
        self.heard, self.controlled, self.uploads = [], [], []

    def _converse(self, stream):
        for number, raw in enumerate(stream, 1):
            self.heard.append(line := raw.decode().removesuffix("\n"))
            reply = self._replies.get(_key(line), f':error 1 Not recorded: {_key(line)} ""')
            if reply is not None:
                numbered = re.sub(r"(?m)^(:\w+) \d+", rf"\1 {number}", reply)
                stream.write((numbered + self._end).encode())
                stream.flush()
            if line.startswith("(transmit-file"):
                self.uploads.append(stream.read(int(line[:-1].split()[-1])))

    def _control(self, stream):
        for raw in stream:
            self.controlled.append(line := raw.decode().strip())
            stream.write(f"{self.current() if 'current' in line else ':abort'}\r".encode())
            stream.flush()

    def current(self):
        return self.heard[-1]

    @contextlib.contextmanager
    def serving(self):
        """Yields the engine's entry in a benchmark."""
        with contextlib.ExitStack() as stack:
            while True:
                port = stack.enter_context(_listening(0, self._converse))
                with contextlib.suppress(OSError):  # the next port is another program's
                    stack.enter_context(_listening(port + 1, self._control))
                    break
            yield {
                "name": "lab",
                "kind": "racer",
                "host": "127.0.0.1",
                "port": port,
                "may-clear": True,
            }


@contextlib.contextmanager
def _listening(port, converse):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with contextlib.suppress(OSError), self.request.makefile("rwb") as stream:
                converse(stream)

    with socketserver.ThreadingTCPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
