"""One worker process on this machine, held to its limits."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from benchdesk.answers.answer import Answer
from benchdesk.engines.protocol import Outcome, Request, Status
from benchdesk.process import launch
from benchdesk.process.child import (
    Child,
    ChildLostError,
    MemoryLimitError,
    ProgramUse,
    TimeLimitError,
)
from benchdesk.process.clock import Timing
from benchdesk.process.memory import EXACT_PEAKS
from benchdesk.process.serve import Message, encode
from benchdesk.units import counted, format_bytes, format_seconds

HOUSEKEEPING_SECONDS = 120.0  # for starting, resetting and settling
READ_OUT_SECONDS = 600.0  # at least; for fetching an answer once the clock has stopped
_GRACE_SECONDS = 0.1  # the worker's clock decides on a timeout, and starts a little after ours
_ENOUGH_SAMPLES = 5  # fewer may all have been taken while a program was starting
# How native code and the JVM announce that they are dying for lack of memory.
_LAST_WORDS = ("memory allocation of", "std::bad_alloc", "insufficient memory for the Java")
_DONE, _UNTIMED, _NO_ANSWER = Outcome(Status.OK), Timing(), Answer()


class Supervisor:
    def __init__(self, stop: threading.Event, memory: int | None) -> None:
        self._stop, self._memory = stop, memory
        self._child: Child | None = None
        self.version = self.address = ""
        self._bare = False  # the worker holds no engine, and only runs programs
        self._settles = True

    @property
    def alive(self) -> bool:
        return self._child is not None and self._child.alive

    def start(self, adapter: str, options: dict[str, Any]) -> Outcome:
        self.close()
        self._child = None

        def talk() -> Outcome:
            command = launch.command("benchdesk.engines.worker", python=options["python"])
            self._child = Child(command, self._stop, memory=self._memory)
            request = {"adapter": adapter, "options": options, "memory": self._memory}
            reply = self._child.call({"do": "start", **request}, HOUSEKEEPING_SECONDS)
            self.version, self.address = reply.get("version", ""), reply.get("address", "")
            self._bare, self._settles = reply.get("bare", False), reply.get("settles", True)
            return _outcome(reply)

        return self._guarded(talk, HOUSEKEEPING_SECONDS)

    def housekeeping(self, what: str) -> Outcome:
        if self._bare or (what == "settle" and not self._settles):
            return _DONE

        def talk() -> Outcome:
            assert self._child is not None
            return _outcome(self._child.call({"do": what}, HOUSEKEEPING_SECONDS))

        outcome = self._guarded(talk, HOUSEKEEPING_SECONDS)
        if outcome.status != Status.OK:
            self.close()
        return outcome

    def perform(self, request: Request, timeout: float, body: bool) -> Outcome:
        return self._guarded(lambda: self._step(request, timeout, body), timeout)

    def _step(self, request: Request, timeout: float, body: bool) -> Outcome:
        child = self._child
        assert child is not None
        if request.task == "program" and not self._bare:
            child.take_stock()
        reply = child.call(_order(request, body), timeout + _GRACE_SECONDS)
        timing = _UNTIMED
        if "timing" in reply:
            timing = Timing(*reply["timing"])
            if child.program:
                timing = _with_samples(timing, child.program)
            elif not EXACT_PEAKS and timing.cpu_s is not None:
                # With no CPU time, the work was a server's, whose memory is not the worker's.
                peak = max(child.sampled_peak or 0, child.resident_bytes())
                timing = timing._replace(peak_bytes=peak or None)
            if (timing.wall_s or 0) > timeout:
                raise TimeLimitError
            if self._memory and (timing.peak_bytes or 0) > self._memory:
                raise MemoryLimitError
            try:
                if "status" not in reply:
                    reply = child.receive(max(timeout, READ_OUT_SECONDS))
            except TimeLimitError:
                return Outcome(Status.ERROR, "The engine finished, but never gave its answer.")
        note = ""
        if child.program and (left := child.program.left_running):
            note = f"It left {counted(left, 'process', 'processes')} running, now ended."
        outcome = _outcome(reply, timing, note)
        if outcome.status is Status.OK:
            return outcome
        if outcome.status is Status.OUT_OF_MEMORY:
            raise MemoryLimitError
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
        return self._child.usage() if self._child else (0, 0.0)

    def take_log(self) -> str:
        return self._child.take_log() if self._child else ""

    def close(self) -> None:
        if self._child:
            self._child.close()


@lru_cache(8)
def _order(request: Request, body: bool) -> bytes:
    return encode({"do": "step", "request": request, "body": body})


def _with_samples(timing: Timing, seen: ProgramUse) -> Timing:
    """The kernel knows the largest process exactly; only sampling finds the sum of several."""
    known = timing.peak_bytes or timing.base_bytes or math.inf
    if seen.peak_bytes > known or (timing.peak_bytes is None and seen.samples >= _ENOUGH_SAMPLES):
        return timing._replace(peak_bytes=seen.peak_bytes or None, base_bytes=None)
    return timing


def _outcome(reply: Message, timing: Timing = _UNTIMED, note: str = "") -> Outcome:
    if "status" not in reply:
        raise ChildLostError(f"sent something unexpected: {ascii(reply)[:80]}")
    if reply["status"] == Status.OK and not (note or "answer" in reply):
        return Outcome(Status.OK, "", timing, _NO_ANSWER)
    answer = Answer(**reply["answer"]) if "answer" in reply else _NO_ANSWER
    said = (reply.get("message") or answer.doubt, answer.note, note)
    status = Status(reply["status"])
    timing = timing if status is Status.OK else _UNTIMED
    # Half a character, as Java and JSON allow, could not be stored.
    message = " ".join(filter(None, said)).encode(errors="backslashreplace").decode()
    return Outcome(status, message, timing, answer)
