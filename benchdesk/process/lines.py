"""Lines from a pipe, without waiting for ever. Standard library only."""

import queue
import select
import sys
import threading
from collections import deque
from typing import IO

_CHUNK_BYTES = 1 << 16  # what a pipe holds


class Lines:
    def __init__(self, stream: IO[bytes]) -> None:
        """`stream` has no buffer of its own."""
        self._whole: deque[bytes] = deque()
        self._begun: list[bytes] = []
        self._source = _Polled(stream) if sys.platform == "linux" else _Threaded(stream)
        self.close = self._source.close

    def next(self, seconds: float) -> bytes | None:
        """A line, or None if it has not all come yet. One with no line feed is the last."""
        if not self._whole:
            chunk = self._source.read(seconds)
            if chunk == b"":
                return b"".join(self._begun)
            if chunk and not self._begun and chunk.find(b"\n") == len(chunk) - 1:
                return chunk  # as nearly always
            for piece in (chunk or b"").splitlines(keepends=True):
                self._begun.append(piece)
                if piece.endswith(b"\n"):
                    self._whole.append(b"".join(self._begun))
                    self._begun.clear()
        return self._whole.popleft() if self._whole else None

    @property
    def pending(self) -> bool:
        return bool(self._whole) or self._source.ready(0)


class _Polled:
    """Read by the thread that waits: a second one would double the cost of a message."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._poll = stream, select.poll()
        self._poll.register(stream, select.POLLIN)

    def ready(self, seconds: float) -> bool:
        return bool(self._poll.poll(seconds * 1000))

    def read(self, seconds: float) -> bytes | None:
        if not self.ready(seconds):
            return None
        return b"" if self._stream.closed else self._stream.read(_CHUNK_BYTES)

    def close(self) -> None:
        self._stream.close()


class _Threaded:
    """For systems that cannot poll a pipe."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._fill, args=[stream], daemon=True).start()

    def _fill(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def ready(self, seconds: float) -> bool:
        return not self._chunks.empty()

    def read(self, seconds: float) -> bytes | None:
        try:
            return self._chunks.get(True, seconds)
        except queue.Empty:
            return None

    def close(self) -> None:
        """Its thread closes the stream, at the end of it."""
