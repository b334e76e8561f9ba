"""What the adapters of engines in a JVM share."""

import gc
from collections.abc import Callable, Iterable
from typing import Any

import jpype

from benchdesk.answers.answer import Answer, size
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.protocol import Request, Status
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import jvm
from benchdesk.process.clock import Clock


def java(name: str) -> Any:
    try:
        return jpype.JClass(name)
    except TypeError as error:
        raise BenchdeskError(f"The jars hold no class {name}.") from error


class JavaAdapter(Adapter):
    works_in_background = True

    def start(self) -> None:
        jvm.start(self.options["jars"], self.options["java-options"], self.memory)
        gc.freeze()  # or each reset would search all of JPype for garbage

    def reset(self) -> None:
        super().reset()
        java("java.lang.System").gc()

    def diagnose(self, error: BaseException) -> tuple[Status, str]:
        if not isinstance(error, jpype.JException):
            return super().diagnose(error)
        full = "OutOfMemoryError" in str(error.stacktrace())
        return Status.OUT_OF_MEMORY if full else Status.ERROR, jvm.explain(error)


class JavaStore(JavaAdapter):
    """A store. The methods that end in -ing get ready, and return the call that is timed."""

    def open(self) -> None:
        """Look up the store's classes."""

    def empty(self) -> None:
        raise NotImplementedError

    def count(self) -> int:
        raise NotImplementedError

    def loading(self, stream: Any, syntax: str) -> Callable[[], object]:
        raise NotImplementedError

    def updating(self, text: str) -> Callable[[], object]:
        raise NotImplementedError

    def querying(self, text: str) -> Callable[[], object]:
        """The call fetches every row, and keeps them in Java."""
        raise NotImplementedError

    def read(self, result: Any) -> Answer:
        raise NotImplementedError

    def start(self) -> None:
        super().start()
        self.open()
        # JPype takes many milliseconds to wrap a class that it sees for the first time.
        self.empty()
        self.loading(java("java.io.ByteArrayInputStream")(b""), "ntriples")()
        self.updating("DELETE WHERE { ?s ?p ?o }")()
        for form in ("ASK", "SELECT *", "CONSTRUCT WHERE"):
            self.querying(f"{form} {{ ?s ?p ?o }}")()

    def reset(self) -> None:
        self.empty()
        super().reset()

    def load(self, request: Request, clock: Clock) -> Answer:
        file = java("java.io.FileInputStream")(request.argument)
        with java("java.io.BufferedInputStream")(file) as stream:
            work = self.loading(stream, request.syntax)
            with clock:
                work()
        return size(self.count())

    def update(self, request: Request, clock: Clock) -> Answer:
        work = self.updating(request.argument)
        with clock:
            work()
        return size(self.count())

    def query(self, request: Request, clock: Clock) -> Answer:
        work = self.querying(request.argument)
        with clock:
            result = work()
        return self.read(result)


def texts(items: Iterable[Any]) -> list[str]:
    return [str(item) for item in items]
