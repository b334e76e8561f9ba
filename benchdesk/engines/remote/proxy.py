"""Stands in on this machine for the supervisor on a host."""

import threading
from collections.abc import Callable

from benchdesk.answers.answer import Answer
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.engines.remote.files import Files
from benchdesk.engines.remote.link import Link, LinkError
from benchdesk.errors import BenchdeskError
from benchdesk.process.clock import Timing
from benchdesk.process.serve import Message


class Proxy:
    def __init__(
        self, stop: threading.Event, memory: int | None, connect: Callable[[threading.Event], Link]
    ) -> None:
        self._stop, self._memory, self._connect = stop, memory, connect
        self._link: Link | None = None
        self._usage, self._log = (0, 0.0), ""
        self.version = self.address = ""
        self.machine: dict[str, object] | None = None

    @property
    def alive(self) -> bool:
        return self._link is not None and self._link.open

    def start(self, engine: Engine) -> Outcome:
        self.close()

        def talk() -> Message:
            link = self._link = self._connect(self._stop)
            self._files = Files(link)
            request = {"adapter": engine.kind.adapter, "options": self._files.options(engine)}
            reply = link.call({"do": "start", "memory": self._memory, **request})
            self.version, self.address = reply["version"], reply["address"]
            self.machine = {"host": link.host, **reply["machine"]}
            return reply

        return self._guarded(talk, Status.ERROR)

    def housekeeping(self, what: str) -> Outcome:
        outcome = self._guarded(lambda: self._call({"do": "housekeeping", "what": what}))
        if outcome.status != Status.OK:
            self.close()
        return outcome

    def perform(self, request: Request, timeout: float, body: bool) -> Outcome:
        def talk() -> Message:
            asked = self._files.request(request)
            return self._call({"do": "perform", "request": asked, "timeout": timeout, "body": body})

        return self._guarded(talk)

    def _call(self, request: Message) -> Message:
        assert self._link is not None
        return self._link.call(request)

    def _guarded(self, talk: Callable[[], Message], lost: Status = Status.CRASHED) -> Outcome:
        try:
            reply = talk()
        except BenchdeskError as error:
            return Outcome(lost if isinstance(error, LinkError) else Status.ERROR, str(error))
        if not reply["alive"]:
            self.close()
        sent = reply["outcome"]
        timing, answer = Timing(*sent["timing"]), Answer(**sent["answer"])
        return Outcome(
            **sent | {"status": Status(sent["status"]), "timing": timing, "answer": answer}
        )

    def _glance(self, what: str) -> None:
        if self._link and self.alive and (reply := self._link.glance(what)):
            self._usage, self._log = tuple(reply["usage"]), self._log + reply["log"]
            if not reply["alive"]:
                self.close()

    def usage(self) -> tuple[int, float]:
        self._glance("usage")
        return self._usage if self.alive else (0, 0.0)

    def take_log(self) -> str:
        self._glance("log")
        log, self._log = self._log, ""
        return log

    def close(self) -> None:
        if self._link:
            self._link.close()
