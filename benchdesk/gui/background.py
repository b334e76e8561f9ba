"""Work done away from the event loop, with its result delivered back on it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from benchdesk.errors import BenchdeskError
from benchdesk.process.child import StoppedError

T = TypeVar("T")


class Background(QObject):
    """One thread. A new task supersedes the one before, whose result is then dropped."""

    _arrived = Signal(int, object)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, *, measures: bool = False) -> None:
        """`measures` is for tasks that time an engine, beside which no run may start."""
        super().__init__(parent)
        self.measures = measures
        self.stop = threading.Event()  # for the processes that the tasks wait for
        self.busy = False
        self.last_rites: Callable[[], object] = lambda: None
        self._executor = ThreadPoolExecutor(1)
        self._latest = 0
        self._closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        task: Callable[[], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] = lambda message: None,
    ) -> None:
        if self._closed:
            return
        self._latest += 1
        self._set_busy(True)
        self._executor.submit(self._run, self._latest, task, done, failed)

    def _run(self, number: int, task: Any, done: Any, failed: Any) -> None:
        if number != self._latest:
            return
        try:
            outcome = partial(done, task())
        except StoppedError:
            outcome = partial(failed, "Cancelled.")
        except BenchdeskError as error:
            outcome = partial(failed, str(error))
        except Exception as error:
            outcome = partial(_raise, error)
        self._arrived.emit(number, outcome)

    def _deliver(self, number: int, outcome: Callable[[], object]) -> None:
        if number == self._latest:
            self.stop.clear()
            self._set_busy(False)
            outcome()

    def _set_busy(self, busy: bool) -> None:
        if busy != self.busy:
            self.busy = busy
            self.busy_changed.emit(busy)

    def cancel(self) -> None:
        if self.busy:
            self.stop.set()

    def close(self) -> None:
        self._latest += 1
        self._closed = True
        self.stop.set()
        self._executor.shutdown()
        self.last_rites()


def _raise(error: Exception) -> None:
    raise error
