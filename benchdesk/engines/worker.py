"""The process in which one engine lives. It imports the standard library and that engine only."""

import importlib
import traceback
from typing import Any

from benchdesk.answers.answer import Answer
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.protocol import Request, Status
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.process.clock import Clock
from benchdesk.process.serve import Message, Send, serve, settle


class Worker:
    def __init__(self) -> None:
        self._adapter = Adapter({}, None)
        self._sent: set[str] = set()

    def handle(self, message: Message, send: Send) -> Message:
        try:
            reply = getattr(self, message.pop("do"))(send, **message)
        except UnsupportedError as error:
            return {"status": Status.UNSUPPORTED, "message": str(error)}
        except BenchdeskError as error:
            return {"status": Status.ERROR, "message": str(error)}
        except BaseException as error:  # a Rust panic is no Exception
            traceback.print_exc(limit=-8)
            status, text = self._adapter.diagnose(error)
            return {"status": status, "message": text}
        return {"status": Status.OK, **reply}

    def start(self, _: Send, adapter: str, options: dict[str, Any], memory: int | None) -> Message:
        module, name = adapter.split(":")
        self._adapter = getattr(importlib.import_module(module), name)(options, memory)
        self._adapter.start()
        return {"version": self._adapter.version(), "address": self._adapter.address}

    def reset(self, send: Send) -> Message:
        self._adapter.reset()
        return self.settle(send)

    def settle(self, _: Send) -> Message:
        if self._adapter.works_in_background:
            settle()
        return {}

    def step(self, send: Send, request: list[str], body: bool) -> Message:
        """Sends the timing as soon as the clock stops, so that no limit covers the read-out."""
        asked = Request(*request)
        clock = Clock(lambda timing: send({"timing": timing}))
        answer: Answer = getattr(self._adapter, asked.task)(asked, clock)
        fields = vars(answer).copy()
        if not body and answer.value in self._sent:
            fields["body"] = None
        self._sent.add(answer.value)
        return {"answer": fields}


def main() -> None:
    serve(Worker().handle)
