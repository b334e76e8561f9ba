"""One engine's worker process, on this machine or on another, as its owner sees it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.engines.supervisor import Supervisor

if TYPE_CHECKING:
    from benchdesk.engines.remote.link import Link
    from benchdesk.engines.remote.proxy import Proxy

Connect = Callable[[threading.Event], "Link"]


class Session:
    def __init__(
        self,
        engine: Engine,
        stop: threading.Event,
        memory: int | None,
        connect: Connect | None = None,
    ) -> None:
        """`connect` leads to the machine of a cluster on which the engine runs."""
        self.engine = engine
        self.footprint: dict[str, float] = {}  # the bytes that it held when it had just started
        self._hurried = False
        self._worker: Supervisor | Proxy
        if connect or engine.get("ssh"):
            from benchdesk.engines.remote import proxy, ssh

            own = partial(ssh.SshLink, engine.get("ssh"), engine.get("remote-python"))
            self._worker = proxy.Proxy(stop, memory, connect or own)
        else:
            self._worker = Supervisor(stop, memory)

    @property
    def alive(self) -> bool:
        return self._worker.alive

    @property
    def version(self) -> str:
        return self._worker.version

    @property
    def address(self) -> str:
        """Where a server that it started listens, on the machine that it runs on."""
        return self._worker.address

    @property
    def machine(self) -> dict[str, object] | None:
        """Its host's name and description, once it has started there."""
        return None if isinstance(self._worker, Supervisor) else self._worker.machine

    def start(self) -> Outcome:
        if isinstance(self._worker, Supervisor):
            outcome = self._worker.start(self.engine.kind.adapter, self.engine.options)
        else:
            outcome = self._worker.start(self.engine)
        if outcome.status == Status.OK:
            self.footprint = outcome.answer.figures
            return outcome
        self.close()
        return replace(outcome, message=f"{self.engine.name} did not start. {outcome.message}")

    def reset(self) -> Outcome:
        return self._worker.housekeeping("clear" if self._hurried else "reset")

    def settle(self) -> Outcome:
        return Outcome(Status.OK) if self._hurried else self._worker.housekeeping("settle")

    def hurry(self, hurried: bool) -> None:
        """While it warms up, nothing waits for its background work. That is made up for after."""
        was, self._hurried = self._hurried, hurried
        if was and not hurried and self.alive:
            self.settle()

    def perform(self, request: Request, timeout: float, *, body: bool = False) -> Outcome:
        """Have the engine do one thing. Without `body`, an answer's content comes only once."""
        return self._worker.perform(request, timeout, body)

    def usage(self) -> tuple[int, float]:
        """The memory and the CPU seconds of the worker and all that it started."""
        return self._worker.usage()

    def take_log(self) -> str:
        return self._worker.take_log()

    def close(self) -> None:
        self._worker.close()
