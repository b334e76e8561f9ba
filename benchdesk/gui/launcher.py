"""Starting a run: once it is checked, and once the user has agreed to what it does."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from benchdesk.gui import dialogs
from benchdesk.gui.background import Background
from benchdesk.gui.document import Document
from benchdesk.gui.running import Running
from benchdesk.gui.widgets import Banner
from benchdesk.results.history import new_run_path

if TYPE_CHECKING:
    from benchdesk.run.job import Job


class Launcher(QObject):
    blocked = Signal(object)  # by this problem

    def __init__(
        self, window: QWidget, document: Document, running: Running, banner: Banner
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._running, self._banner = (
            window,
            document,
            running,
            banner,
        )
        self._wanted = False
        self._started_from = document.benchmark
        document.checked.connect(self._checked)
        running.started.connect(self._started)

    def _started(self) -> None:
        self._started_from = self._document.benchmark

    @property
    def edited_since_start(self) -> bool:
        return self._document.benchmark != self._started_from

    def run_or_stop(self) -> None:
        if self._running.active:
            self._running.stop()
        else:
            self._document.flush.emit()
            self._wanted = True
            self._document.check()

    def _checked(self) -> None:
        if not self._wanted or self._document.outline is None:
            return
        self._wanted = False
        job = self._document.outline.job
        if job.errors:
            first = job.errors[0]
            self._banner.announce(f"The benchmark cannot run yet. {first.message} {first.fix}")
            self._document.changed.connect(
                self._banner.hide, Qt.ConnectionType.SingleShotConnection
            )
            self.blocked.emit(first)
        elif any(each.measures and each.busy for each in self._window.findChildren(Background)):
            self._banner.announce(
                "An engine is at work on a command or a test. Cancel that or wait."
            )
        elif self.may_run(job):
            self._banner.hide()
            self._running.start(job.benchmark, new_run_path(job.benchmark.name))

    def is_free(self) -> bool:
        if self._running.active:
            self._banner.announce(
                "A run is going on, and other work would disturb its times. Stop it or wait."
            )
        return not self._running.active

    def may_run(self, job: "Job", *, foreign: bool = False) -> bool:
        from benchdesk.run import trust

        if not self.is_free():
            return False
        if (foreign or self._document.foreign) and not trust.is_trusted(job):
            introduction = (
                "It does more than read files. Run it only if you trust where it came from."
            )
            risks = "\n\n".join(trust.risks(job))
            if not dialogs.agree(
                self._window, "Run this benchmark?", introduction, risks, "Trust and run"
            ):
                return False
        trust.trust(job)
        return True
