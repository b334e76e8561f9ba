"""Runs that start from a stored one: to make it again, or to finish it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from benchdesk.gui import dialogs
from benchdesk.gui.background import Background
from benchdesk.gui.launcher import Launcher
from benchdesk.gui.running import Running
from benchdesk.gui.widgets import Banner
from benchdesk.results.history import new_run_path, past_runs

if TYPE_CHECKING:
    from benchdesk.results.run import Run
    from benchdesk.run.job import Job


class Rerunner(QObject):
    started = Signal()

    def __init__(
        self, window: QWidget, launcher: Launcher, running: Running, banner: Banner
    ) -> None:
        super().__init__(window)
        self._launcher, self._running, self._banner = launcher, running, banner
        self._window = window
        self._looker, self._starter = Background(self), Background(self)

    def look_back(self) -> None:
        """Offer the last run, once, if it was interrupted."""

        def look() -> tuple[Path, str] | None:
            for path in past_runs()[:1]:
                from benchdesk.results.run import read_facts

                if (facts := read_facts(path))["state"] == "interrupted":
                    return path, facts["name"]
            return None

        self._looker.start(look, lambda found: self._offer(*found) if found else None)

    def _offer(self, path: Path, name: str) -> None:
        if self._banner.isHidden() and dialogs.settings().value("offered") != str(path):
            dialogs.settings().setValue("offered", str(path))
            text = f"The run {name} was interrupted. What it had measured is kept."
            self._banner.announce(text, {"Resume it": lambda: self.resume(path)})

    def resume(self, path: Path) -> None:
        def prepare() -> "Job":
            from benchdesk.results.run import open_run
            from benchdesk.run.resuming import job_of

            return job_of(open_run(path))

        self._starter.start(prepare, partial(self._start, path), self._banner.announce)

    def again(self, run: "Run", engines: list[str], settings: dict[str, str]) -> None:
        def prepare() -> "Job":
            from benchdesk.run.again import job_from

            return job_from(run, engines, settings)

        complain = partial(dialogs.complain, self._window)
        self._starter.start(prepare, partial(self._start, None), complain)

    def _start(self, resumed: Path | None, job: "Job") -> None:
        if self._launcher.may_run(job, foreign=True):
            self._banner.hide()
            out = resumed or new_run_path(job.benchmark.name)
            self._running.start(job.benchmark, out, resume=bool(resumed))
            self.started.emit()
