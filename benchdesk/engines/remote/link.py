"""The near end: the conversation with an agent on another machine, whatever carries it."""

import base64
import contextlib
import hashlib
import io
import queue
import threading
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import IO

from benchdesk.errors import BenchdeskError
from benchdesk.paths import PACKAGE
from benchdesk.process.child import POLL_SECONDS, StoppedError
from benchdesk.process.serve import Message
from benchdesk.process.wire import MARK, Wire

SILENCE_SECONDS = 40.0
# All that the host's shell ever sees, besides the name of its Python.
FIRST_WORDS = (
    "import json,sys;"
    f"exec(json.loads(next(filter(bytes.strip,sys.stdin.buffer))[{len(MARK)}:])['run'])"
)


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


class Link(ABC):
    def __init__(
        self,
        host: str,
        source: io.BufferedReader,
        sink: IO[bytes],
        python: str,
        stop: threading.Event,
    ) -> None:
        """The streams are those of a Python that runs `FIRST_WORDS`, and `python` is its name."""
        self.host, self._stop = host, stop
        self._replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._glances: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._glancing = self._connected = self._closed = False
        self._wire = Wire(source, sink, SILENCE_SECONDS, self._deliver)
        arguments = MARK.decode(), _code()[0], _digest(python), SILENCE_SECONDS
        bootstrap = Path(__file__).with_name("bootstrap.py").read_text()
        greeting = self.call({"run": f"{bootstrap}\nmain{arguments!r}"})
        self.home = str(self.call({"code": _archive() if greeting["needs_code"] else ""})["home"])
        self._connected = True

    @property
    def open(self) -> bool:
        return not self._closed and not self._wire.lost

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
                raise self._explain()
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

    def _explain(self) -> Exception:
        said = self.close()
        gist = " ".join(said.strip().splitlines()[-2:])[:400] or "It gave no answer."
        what = "The link to {} was lost." if self._connected else "{} cannot be reached."
        return self._loss(f"{what.format(self.host)} {gist}", said)

    def close(self) -> str:
        """Hang up, and return what the carrier said. The agent clears up when its input ends."""
        if self._closed:
            return ""
        self._closed = True
        self._wire.hang_up()
        return self._end()

    @abstractmethod
    def _end(self) -> str:
        """Wait a moment for the far end to go, and return the errors that were printed."""

    @abstractmethod
    def _loss(self, message: str, said: str) -> Exception:
        """What to raise for a link that is lost."""
