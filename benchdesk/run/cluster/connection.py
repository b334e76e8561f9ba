"""A Dask scheduler, and the machines that its workers are on."""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, TypeVar

from benchdesk.engines.remote.link import Link
from benchdesk.engines.session import Connect
from benchdesk.errors import BenchdeskError
from benchdesk.process.child import POLL_SECONDS, StoppedError
from benchdesk.run.cluster import relay, ticket
from benchdesk.run.cluster.link import DaskLink, LostError
from benchdesk.units import format_bytes

T = TypeVar("T")
PATIENCE_SECONDS = 10.0
NO_WORKER = "No machine has joined the cluster at {}."


class Worker(NamedTuple):
    address: str
    machine: str  # the same for all the workers of a machine
    name: str
    memory: int


class Cluster:
    def __init__(self, named: str, stop: threading.Event) -> None:
        """`named` is an address or a cluster file."""
        self._stop, found = stop, ticket.read(named)
        self.address = found.address
        distributed = ticket.dask()
        import cloudpickle

        cloudpickle.register_pickle_by_value(relay)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say it in our own words
        connect = partial(
            distributed.Client,
            found.address,
            security=found.security(),
            timeout=PATIENCE_SECONDS / 2,
            set_as_default=False,
        )
        try:
            self._client = self._waited(connect)
        except OSError as error:
            cause = f"{str(error).rstrip('.')}."
            raise BenchdeskError(f"No cluster answers at {self.address}. {cause}") from error
        self._known: dict[str, Worker] = {}
        self._leases: list[Any] = []

    def _waited(self, call: Callable[[], T], seconds: float = PATIENCE_SECONDS) -> T:
        """Dask can wait long for what is gone, and Stop must not."""
        result: Future[T] = Future()

        def work() -> None:
            try:
                result.set_result(call())
            except BaseException as error:
                result.set_exception(OSError(str(error) or type(error).__name__))

        threading.Thread(target=work, daemon=True).start()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(TimeoutError):
                return result.result(POLL_SECONDS)
            if self._stop.is_set():
                raise StoppedError
        raise OSError("It gave no answer")

    def _call(self, address: str, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return self._client.run(function, *arguments, workers=[address])[address]
        except BaseException as error:  # whatever became of the worker, scheduler or client
            raise OSError(str(error) or type(error).__name__) from error

    def workers(self) -> list[Worker]:
        """Those that may measure. This machine converts inputs, so it does only if alone."""
        try:
            present = list(self._waited(self._client.nthreads))
        except OSError as error:
            raise BenchdeskError(f"The cluster at {self.address} was lost. {error}.") from error
        if new := [address for address in present if address not in self._known]:
            ask = partial(self._client.run, relay.identify, workers=new, on_error="ignore")
            with contextlib.suppress(OSError):
                for address, found in self._waited(ask).items():
                    self._known[address] = Worker(address, *found)
        workers = [self._known[address] for address in present if address in self._known]
        here = relay.identify()[0]
        return [each for each in workers if each.machine != here] or workers

    def machines(self) -> list[str]:
        """A line about each."""
        found = {each.machine: each for each in self.workers()}.values()
        lines = sorted(f"{each.name}, {format_bytes(each.memory)}" for each in found)
        return lines or [NO_WORKER.format(self.address)]

    def least_memory(self) -> int:
        """That of its smallest machine. Workers that are just starting are waited for."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (workers := self.workers()):
            if time.monotonic() > deadline:
                raise BenchdeskError(NO_WORKER.format(self.address))
            if self._stop.wait(POLL_SECONDS * 4):
                raise StoppedError
        return min(each.memory for each in workers)

    def engage(self, worker: Worker, name: str) -> Connect:
        """The agents that are started through the result end if this process dies."""
        key = f"benchdesk-{uuid.uuid4().hex}"

        def lease() -> None:
            self._leases.append(
                held := self._client.submit(relay.lease, key=key, workers=[worker.address])
            )
            held.result()

        try:
            self._waited(lease)
        except OSError as error:
            raise LostError(f"{name} cannot be reached. {error}.") from error

        def connect(stop: threading.Event) -> Link:
            return DaskLink(name, partial(self._call, worker.address), key, stop)

        return connect

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)
