"""The process in which one engine lives. It imports the standard library and that engine only."""

import gc
import importlib
import sys
import traceback
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchdesk.answers.answer import Answer
from benchdesk.answers.ordering import as_asked, left_open
from benchdesk.engines.adapters.base import NO_ANSWER, Adapter
from benchdesk.engines.protocol import Request, Status, StepError
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.process import energy, launch, orphans, system
from benchdesk.process.clock import Clock
from benchdesk.process.memory import OWN, forget_peak
from benchdesk.process.meters import Meter, OwnMeter
from benchdesk.process.quiet import settle
from benchdesk.process.serve import Message, Send, serve

if TYPE_CHECKING:
    from benchdesk.process.relay import Relay

_INNER = "--private-network"
_UNSAID = vars(NO_ANSWER)


class Worker:
    def __init__(self, private: bool | None = None) -> None:
        """`private` is whether it got a network of its own, if it asked for one."""
        self._private = private
        self._inner: Relay | None = None
        self._adapter = Adapter({}, None)
        self._sent: set[str] = set()

    def handle(self, message: Message, send: Send) -> Message:
        if self._inner:
            return self._inner.call(message, send)
        try:
            reply = getattr(self, message.pop("do"))(send, **message)
        except UnsupportedError as error:
            return {"status": Status.UNSUPPORTED, "message": str(error)}
        except StepError as error:
            return {"status": error.status, "message": str(error)}
        except BenchdeskError as error:
            return {"status": Status.ERROR, "message": str(error)}
        except BaseException as error:  # a Rust panic is no Exception
            traceback.print_exc(limit=-8)
            status, text = self._adapter.diagnose(error)
            return {"status": status, "message": text}
        return {"status": Status.OK, **reply}

    def start(
        self, send: Send, adapter: str, options: dict[str, Any], memory: int | None
    ) -> Message:
        if cores := options.get("pin"):
            system.pin(cores)  # before a JVM counts them
        gc.freeze()  # the worker's own objects are not for an engine's collections to visit
        alone = forget_peak(OWN)
        module, name = adapter.split(":")
        given = {**options, "private-network": self._private}
        self._adapter = getattr(importlib.import_module(module), name)(given, memory)
        if self._private is None and getattr(self._adapter, "wants_private_network", False):
            from benchdesk.process.relay import Relay

            # Only a new process can leave the network. Programs that it starts find the server.
            self._inner = Relay(launch.command(__name__, _INNER))
            request = {"do": "start", "adapter": adapter, "options": options, "memory": memory}
            return self._inner.call(request, send)
        self._adapter.start()
        if getattr(self._adapter, "ours", True):  # another's server may be on any machine
            energy.choose(options.get("energy", "off"))
        return {
            "version": self._adapter.version(),
            "address": self._adapter.address,
            "answer": {"figures": self._footprint(alone)},
            "bare": type(self._adapter) is Adapter,
            "settles": self._adapter.works_in_background or self._meter is not None,
        }

    def _footprint(self, alone: int | None) -> dict[str, int]:
        """What every peak will include. A server's does not include this process."""
        meter = self._meter or OwnMeter()
        meter.begin()
        sizes = {"idle_bytes": meter.end()[2], "worker_bytes": None if self._meter else alone}
        return {name: size for name, size in sizes.items() if size}

    @property
    def _meter(self) -> Meter | None:
        """That of an engine which lives outside this process."""
        return getattr(self._adapter, "meter", None)

    def clear(self, _: Send) -> Message:
        self._adapter.reset()
        return {}

    def reset(self, send: Send) -> Message:
        self.clear(send)
        return self.settle(send)

    def settle(self, _: Send) -> Message:
        if self._adapter.works_in_background:
            settle()
        if self._meter:
            self._meter.settle()
        return {}

    def step(self, send: Send, request: list[Any], body: bool) -> Message:
        """Sends the timing as soon as the clock stops, so that no limit covers the read-out."""
        asked = Request(*request)
        clock = Clock(lambda timing: send({"timing": timing}), self._meter)
        if energy.probe:
            energy.probe.joules = None
        answer: Answer = getattr(self._adapter, asked.task)(asked, clock)
        if asked.task == "query":
            answer = as_asked(answer, asked.argument)
        elif asked.task == "command" and answer.value.startswith("h"):
            answer = left_open(answer)  # replies are compared as text, whose order means nothing
        if energy.probe and (joules := energy.probe.joules):
            answer = replace(answer, figures=answer.figures | {energy.FIGURE: joules})
        if answer is NO_ANSWER:
            return {}
        fields = {name: value for name, value in vars(answer).items() if value != _UNSAID[name]}
        fields.pop("in_order", None)
        if not body:  # so it is recorded, and its content is needed once
            if answer.value in self._sent:
                fields["body"] = None
            self._sent.add(answer.value)
        return {"answer": fields}


def main() -> None:
    orphans.adopt()
    private = None
    if _INNER in sys.argv:
        from benchdesk.process import network

        private = network.go_private()
    serve(Worker(private).handle)
