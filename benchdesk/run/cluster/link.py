"""A link to an agent on a Dask worker. All of it goes through the scheduler."""

import io
import threading
import uuid
from collections.abc import Callable
from typing import Any, cast

from benchdesk.engines.remote.link import FIRST_WORDS, Link
from benchdesk.run.cluster import relay

Call = Callable[..., Any]  # runs a function of `relay` on the worker; raises OSError
_FAREWELL_SECONDS = 3.0


class LostError(Exception):
    """A worker is gone. That is no engine's failure, so it is never recorded as one."""


class _Pipe:
    """Both streams of an agent. The wire's own threads do all the waiting."""

    def __init__(self, call: Call, lease: str) -> None:
        self._call, self._lease, self._key = call, lease, uuid.uuid4().hex
        self._tried, self.ended = threading.Event(), threading.Event()
        self.said = ""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def read1(self, size: int) -> bytes:
        self._tried.wait()
        try:
            chunk = self._call(relay.read, self._key)
        except OSError as error:
            chunk = str(error)
        if isinstance(chunk, bytes):
            return chunk
        self.said = chunk
        self.ended.set()
        return b""

    def write(self, data: bytes) -> None:
        if not self._tried.is_set():
            try:
                self._call(relay.start, self._key, FIRST_WORDS, self._lease)
            finally:
                self._tried.set()
        self._call(relay.write, self._key, data)


class _Input(io.RawIOBase):
    def __init__(self, pipe: _Pipe) -> None:
        self._pipe = pipe

    def write(self, data: Any) -> int:
        self._pipe.write(data)
        return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._pipe.write(b"")


class DaskLink(Link):
    def __init__(self, name: str, call: Call, lease: str, stop: threading.Event) -> None:
        self._pipe = pipe = _Pipe(call, lease)
        super().__init__(name, cast(Any, pipe), cast(Any, _Input(pipe)), "dask", stop)

    def _end(self) -> str:
        self._pipe.ended.wait(_FAREWELL_SECONDS)  # or the next engine would overlap with this one
        return self._pipe.said

    def _loss(self, message: str, said: str) -> Exception:
        return LostError(message)
