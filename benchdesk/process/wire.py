"""Messages over a link that can fall silent without closing. Both ends use this class."""

import contextlib
import json
import queue
import threading
import time
from collections.abc import Callable
from io import BufferedReader
from typing import IO

from benchdesk.process.serve import Message, encode

# Sets our lines apart from whatever a login script prints.
MARK = b"\x1ebenchdesk "
_BEATS_PER_SILENCE = 8


class Wire:
    def __init__(
        self,
        source: BufferedReader,
        sink: IO[bytes],
        silence: float,
        deliver: Callable[[Message], None],
        ended: Callable[[], None] = lambda: None,
    ) -> None:
        """Both are called from a thread. After `silence` seconds the link counts as lost."""
        self._silence, self._deliver, self._on_end = silence, deliver, ended
        self._heard = time.monotonic()
        self._ended = False
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[source], daemon=True).start()
        threading.Thread(target=self._write, args=[sink], daemon=True).start()

    @property
    def lost(self) -> bool:
        return self._ended or time.monotonic() - self._heard > self._silence

    def send(self, message: Message) -> None:
        self._outgoing.put(MARK + encode(message))

    def hang_up(self) -> None:
        self._outgoing.put(b"")

    def _read(self, source: BufferedReader) -> None:
        pending: list[bytes] = []
        try:
            with source, contextlib.suppress(OSError, ValueError):
                # By the byte and not by the line: a long line on a slow link is no silence.
                while chunk := source.read1(1 << 20):
                    self._heard = time.monotonic()
                    *ends, rest = chunk.split(b"\n")
                    for end in ends:
                        line, pending = b"".join([*pending, end]), []
                        if text := line.partition(MARK)[2]:
                            self._deliver(json.loads(text))
                    pending.append(rest)
        finally:
            self._ended = True
            self._on_end()

    def _write(self, sink: IO[bytes]) -> None:
        with contextlib.suppress(OSError), sink:
            while True:
                try:
                    line = self._outgoing.get(timeout=self._silence / _BEATS_PER_SILENCE)
                except queue.Empty:
                    line = b"\n"
                if not line:
                    return
                sink.write(line)
                sink.flush()
