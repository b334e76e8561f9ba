"""Servers that the tests start, to play those that benchdesk did not start."""

import contextlib
import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest

from benchdesk.process import network
from benchdesk.process.server import find_program
from tests.support import wait_until

PREFIX = "PREFIX : <http://example.org/seedling#> "


def needs(program):
    return pytest.mark.skipif(not find_program(program, Path()), reason=f"{program} is missing")


def real_racer():
    """BENCHDESK_RACER is Racer's program, or the host:port of one whose data may go."""
    place = os.environ.get("BENCHDESK_RACER", "")
    host, _, port = place.rpartition(":")
    if port.isdigit():
        return {"name": "racer", "kind": "racer", "host": host, "port": port, "may-clear": True}
    return {"preset": "racer", "command": [place, "--", "-p", "$port", "-http", "0"]}


def answers(measurements):
    return [m.answer if m.answer_count is None else m.answer_count for m in measurements]


@contextlib.contextmanager
def running_oxigraph():
    (port,) = network.free_ports(1)
    command = [find_program("oxigraph", Path()), "serve", "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: network.accepts(port))
            yield f"http://127.0.0.1:{port}/query"
        finally:
            process.kill()


@contextlib.contextmanager
def http_stand_in(respond, tls=None):
    """`respond(request, body)` gives a status, headers and a body. Yields the address.

    Like many real servers it writes the head and the body apart, with Nagle's algorithm on.
    """

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, headers, content = respond(self, body)
            self.send_response(status)
            for name, value in {"Content-Length": len(content.encode()), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content.encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # clients are killed at will
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
