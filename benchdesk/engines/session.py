"""One worker process, as its owner sees it."""

import threading
from collections.abc import Callable
from dataclasses import replace

from benchdesk.answers.answer import Answer
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.process import launch
from benchdesk.process.child import Child, ChildLostError, MemoryLimitError, TimeLimitError
from benchdesk.process.clock import Timing
from benchdesk.process.serve import Message
from benchdesk.units import format_bytes, format_seconds

HOUSEKEEPING_SECONDS = 120.0  # for starting, resetting and settling
READ_OUT_SECONDS = 600.0  # at least; for fetching an answer once the clock has stopped
_GRACE_SECONDS = 0.1  # the worker's clock decides on a timeout, and starts a little after ours
# How native code and the JVM announce that they are dying for lack of memory.
_LAST_WORDS = ("memory allocation of", "std::bad_alloc", "insufficient memory for the Java")


class Session:
    def __init__(self, engine: Engine, stop: threading.Event, memory: int | None) -> None:
        self.engine, self._stop, self._memory = engine, stop, memory
        self._child: Child | None = None
        self.version = ""
        self.address = ""  # where a server that it started listens

    @property
    def alive(self) -> bool:
        return self._child is not None and self._child.alive

    def start(self) -> Outcome:
        self.close()
        self._child = None

        def talk() -> Outcome:
            engine = self.engine
            command = launch.command("benchdesk.engines.worker", python=engine.get("python"))
            self._child = Child(command, self._stop, memory=self._memory)
            request = {"adapter": engine.kind.adapter, "options": engine.options}
            reply = self._child.call(
                {"do": "start", "memory": self._memory, **request}, HOUSEKEEPING_SECONDS
            )
            self.version, self.address = reply.get("version", ""), reply.get("address", "")
            return _outcome(reply)

        outcome = self._guarded(talk, HOUSEKEEPING_SECONDS)
        if outcome.status == Status.OK:
            return outcome
        self.close()
        return replace(outcome, message=f"{self.engine.name} did not start. {outcome.message}")

    def reset(self) -> Outcome:
        return self._housekeeping("reset")

    def settle(self) -> Outcome:
        return self._housekeeping("settle")

    def _housekeeping(self, what: str) -> Outcome:
        def talk() -> Outcome:
            assert self._child is not None
            return _outcome(self._child.call({"do": what}, HOUSEKEEPING_SECONDS))

        outcome = self._guarded(talk, HOUSEKEEPING_SECONDS)
        if outcome.status != Status.OK:
            self.close()
        return outcome

    def perform(self, request: Request, timeout: float, *, body: bool = False) -> Outcome:
        """Have the engine do one thing. Without `body`, an answer's content comes only once."""
        return self._guarded(lambda: self._step(request, timeout, body), timeout)

    def _step(self, request: Request, timeout: float, body: bool) -> Outcome:
        child = self._child
        assert child is not None
        message = {"do": "step", "request": request, "body": body}
        reply = child.call(message, timeout + _GRACE_SECONDS)
        timing = Timing()
        if "timing" in reply:
            timing = Timing(*reply["timing"])
            if timing.peak_bytes is None and request.task != "program":
                peak = max(child.sampled_peak or 0, child.resident_bytes())
                timing = timing._replace(peak_bytes=peak or None)
            if (timing.wall_s or 0) > timeout:
                raise TimeLimitError
            if self._memory and (timing.peak_bytes or 0) > self._memory:
                raise MemoryLimitError
            try:
                reply = child.receive(max(timeout, READ_OUT_SECONDS))
            except TimeLimitError:
                return Outcome(Status.ERROR, "The engine finished, but never gave its answer.")
        outcome = _outcome(reply)
        if outcome.status == Status.OUT_OF_MEMORY:
            raise MemoryLimitError
        if outcome.status == Status.OK:
            return replace(outcome, timing=timing)
        named = request.title in outcome.message
        return outcome if named else replace(outcome, message=f"{request.title}: {outcome.message}")

    def _guarded(self, talk: Callable[[], Outcome], timeout: float) -> Outcome:
        try:
            outcome = talk()
        except ChildLostError as error:
            self.close()
            log = self.take_log()
            if isinstance(error, TimeLimitError):
                message = f"Stopped at the limit of {format_seconds(timeout)}."
                return Outcome(Status.TIMEOUT, message, log=log)
            if isinstance(error, MemoryLimitError) or any(words in log for words in _LAST_WORDS):
                message = f"Ran out of memory under the limit of {format_bytes(self._memory)}."
                return Outcome(Status.OUT_OF_MEMORY, message, log=log)
            return Outcome(Status.CRASHED, f"The engine's process {error}.", log=log)
        log = self.take_log()
        return replace(outcome, log=log) if log else outcome

    def usage(self) -> tuple[int, float]:
        """The memory and the CPU seconds of the worker and all that it started."""
        return self._child.usage() if self._child else (0, 0.0)

    def take_log(self) -> str:
        return self._child.take_log() if self._child else ""

    def close(self) -> None:
        if self._child:
            self._child.close()


def _outcome(reply: Message) -> Outcome:
    answer = Answer(**reply.get("answer", {}))
    message = reply.get("message") or " ".join(filter(None, (answer.doubt, answer.note)))
    return Outcome(Status(reply["status"]), message, answer=answer)
