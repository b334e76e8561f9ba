"""The near end: OpenSSH's client, with the user's own configuration, and the agent behind it."""

import base64
import contextlib
import hashlib
import io
import queue
import re
import shlex
import subprocess
import tempfile
import threading
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import cast

from benchdesk.errors import BenchdeskError
from benchdesk.paths import PACKAGE
from benchdesk.process import system
from benchdesk.process.child import POLL_SECONDS, StoppedError
from benchdesk.process.serve import Message
from benchdesk.process.wire import MARK, Wire

SILENCE_SECONDS = 40.0
_FAREWELL_SECONDS = 1.5
# None of these touches authentication or the checking of host keys.
_OPTIONS = (
    "BatchMode=yes",  # fail where ssh would ask, for nobody would see the question
    "ConnectTimeout=20",
    "ServerAliveInterval=30",  # so that ssh itself ends, should we be killed on a dead link
    "ControlMaster=no",  # use the user's shared connection, but never become one
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
)
# All that the host's shell ever sees, besides the name of its Python.
_FIRST_WORDS = (
    "import json,sys;"
    f"exec(json.loads(next(filter(bytes.strip,sys.stdin.buffer))[{len(MARK)}:])['run'])"
)
_HOST = re.compile(r"\w[\w.@:%/\[\]+-]*")
_ADVICE = {
    "IDENTIFICATION HAS CHANGED": "Its host key has changed. Ask its administrator why.",
    "Host key verification failed": "Run ssh {host} in a terminal once, and check its key.",
    "Permission denied (": "Passwords cannot be asked for. Add a key to your SSH agent.",
}


class LinkError(BenchdeskError):
    """The link could not be made, or was lost. It is closed."""


@cache
def _code() -> tuple[str, dict[str, bytes]]:
    """Both ends run the same code, so no version can misread another."""
    files = {
        name: file.read_bytes()
        for file in sorted(PACKAGE.rglob("*.py"))
        if not (name := file.relative_to(PACKAGE).as_posix()).startswith(("gui/", "cli/"))
    }
    return _digest(repr(files)), files


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _archive() -> str:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _code()[1].items():
            archive.writestr(name, content)
    return base64.b64encode(packed.getvalue()).decode()


def command(host: str, python: str) -> list[str]:
    if not _HOST.fullmatch(host):
        raise LinkError(f"'{host}' is no SSH host. Write host, user@host or ssh://user@host:port.")
    # ssh starts in the home folder, and a quoted ~ would not be expanded.
    interpreter = re.sub("^~/", "./", python or "python3")
    options = [word for option in _OPTIONS for word in ("-o", option)]
    remote = f"exec {shlex.join([interpreter, '-I', '-c', _FIRST_WORDS])}"
    return ["ssh", "-T", *options, "--", host, remote]


class Link:
    def __init__(self, host: str, python: str, stop: threading.Event) -> None:
        self.host, self._stop = host, stop
        words = command(host, python)
        self._replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._glances: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._glancing = self._connected = False
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the link)
        try:
            pipe = subprocess.PIPE
            self._ssh = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=self._errors, **system.detached()
            )
        except OSError as error:
            self._errors.close()
            raise LinkError(f"OpenSSH's ssh cannot be started: {error.strerror}.") from error
        assert self._ssh.stdin is not None
        source = cast(io.BufferedReader, self._ssh.stdout)
        self._wire = Wire(source, self._ssh.stdin, SILENCE_SECONDS, self._deliver)
        arguments = MARK.decode(), _code()[0], _digest(python), SILENCE_SECONDS
        bootstrap = Path(__file__).with_name("bootstrap.py").read_text()
        greeting = self.call({"run": f"{bootstrap}\nmain{arguments!r}"})
        self.home = str(self.call({"code": _archive() if greeting["needs_code"] else ""})["home"])
        self._connected = True

    @property
    def open(self) -> bool:
        return not self._errors.closed and not self._wire.lost

    def _deliver(self, message: Message) -> None:
        (self._glances if "glance" in message else self._replies).put(message)

    def call(self, request: Message, progress: Callable[[str], None] = lambda _: None) -> Message:
        """The agent's reply. There is no time limit here: the host keeps the limits."""
        self._wire.send(request)
        try:
            while "progress" in (reply := self._receive()):
                progress(reply["progress"])
        except BaseException:
            self.close()
            raise
        if "error" in reply:
            raise BenchdeskError(f"On {self.host}: {reply['error']}")
        return reply

    def _receive(self) -> Message:
        while not self._stop.is_set():
            lost = not self.open
            with contextlib.suppress(queue.Empty):
                return self._replies.get(not lost, POLL_SECONDS)
            if lost:
                raise LinkError(self._loss())
        raise StoppedError

    def glance(self, what: str, patience: float = 0.3) -> Message | None:
        """Ask something in passing, without holding up the caller if the host is busy or far."""
        if not self._glancing:
            self._wire.send({"do": "glance", "what": what})
        self._glancing = True
        with contextlib.suppress(queue.Empty):
            reply = self._glances.get(timeout=patience)
            self._glancing = False
            return reply
        return None

    def _loss(self) -> str:
        said = self._end()
        advice = next((text for sign, text in _ADVICE.items() if sign in said), "")
        gist = " ".join(said.strip().splitlines()[-2:])[:400] or "It gave no answer."
        what = "The link to {} was lost." if self._connected else "{} cannot be reached."
        return f"{what.format(self.host)} {gist} {advice.format(host=self.host)}".strip()

    def close(self) -> None:
        self._end()

    def _end(self) -> str:
        """Hang up, and return what ssh said. The agent clears up when its input ends."""
        if self._errors.closed:
            return ""
        self._wire.hang_up()
        try:
            self._ssh.wait(_FAREWELL_SECONDS)
        except subprocess.TimeoutExpired:
            system.kill_group(self._ssh.pid)
            self._ssh.wait()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read(1 << 20).decode(errors="replace")
