"""Keep one engine in the state that its steps so far have built, even across its death."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.engines.session import Connect, Session

Done = tuple[Request, float]  # a request that succeeded, with its time limit
_OK = Outcome(Status.OK)
_REPLAY_SLACK = 3  # a new process is slower than the one that met the limit


class Driver:
    def __init__(
        self,
        engine: Engine,
        stop: threading.Event,
        memory: int | None,
        untimed: Callable[[str, float], None] = lambda what, seconds: None,
        connect: Connect | None = None,
    ) -> None:
        """`untimed` hears of starts and replays, and of how long they took."""
        self.session = Session(engine, stop, memory, connect)
        self.launches = 0
        self.refusal = ""  # why its last start failed
        self.abandoned = False  # a server was left with work that nothing can stop
        self.done: list[Done] = []
        self._in_step = False  # whether the engine's state is that of `done`
        self._untimed = untimed

    def rewind(self, done: Iterable[Done] = ()) -> None:
        """Have the next request meet a fresh engine that has done `done` and nothing else."""
        self.done, self._in_step = list(done), False

    def start(self) -> Outcome:
        if self.session.alive:
            return _OK
        began = time.monotonic()
        self.launches += 1
        self._in_step = False
        outcome = self.session.start()
        self.refusal = outcome.message if outcome.status != Status.OK else ""
        self._untimed("start", time.monotonic() - began)
        return outcome

    def perform(self, request: Request, timeout: float, *, body: bool = False) -> Outcome:
        if not (self._in_step and self.session.alive):
            outcome = self._restore()
            if outcome.status != Status.OK:
                return outcome
        outcome = self._send(request, timeout, body)
        if outcome.status == Status.OK:
            self.done.append((request, timeout))
        elif outcome.status != Status.UNSUPPORTED:
            self._in_step = False  # it may have done half of it
        return outcome

    def _send(self, request: Request, timeout: float, body: bool = False) -> Outcome:
        limited = request._replace(timeout=0 if math.isinf(timeout) else timeout)
        outcome = self.session.perform(limited, timeout, body=body)
        if outcome.status in (Status.CRASHED, Status.TIMEOUT):
            self.session.close()  # the worker may have outlived its server or its connection
        if outcome.status == Status.TIMEOUT and request.task != "program":
            self.abandoned = not self.session.engine.abilities.cancels
        return outcome

    def _restore(self) -> Outcome:
        if self.session.alive:
            self.session.reset()  # if this fails the process is ended, and a new one will do
        if not self.session.alive:
            outcome = self.start()
            if outcome.status != Status.OK or (outcome := self.session.reset()).status != Status.OK:
                return outcome
        began = time.monotonic()
        for request, timeout in self.done:
            outcome = self._send(request, timeout * _REPLAY_SLACK, body=True)
            if outcome.status != Status.OK:
                message = f"The earlier '{request.task}' could not be redone. {outcome.message}"
                return replace(outcome, status=Status.SKIPPED, message=message)
        if self.done:
            self._untimed("replay", time.monotonic() - began)
        self._in_step = True
        return _OK
