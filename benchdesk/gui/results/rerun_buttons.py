"""Resume and Run again, for the run that is shown."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from benchdesk.gui.rerun import Rerunner
from benchdesk.gui.widgets import button, offer

if TYPE_CHECKING:
    from benchdesk.results.run import Run

_PRECISION = "5%"


class RerunButtons:
    def __init__(self, rerunner: Rerunner) -> None:
        self._rerunner, self._menu = rerunner, QMenu()
        self.resume = button("Resume", lambda: rerunner.resume(self._run.path), "run", primary=True)
        self.resume.setToolTip("Measure what this run still lacks")
        self.again = button("Run again", self._menu)

    def display(self, run: "Run") -> None:
        self._run: Run = run
        self.resume.setVisible(run.resumable)
        self.again.setEnabled(run.facts["state"] != "running" and run.origin == "benchdesk")
        choices: list[tuple[str, list[str], dict[str, str]]] = [
            ("As it was", [], {}),
            (f"Until the ratios are known within {_PRECISION}", [], {"repeat-until": _PRECISION}),
        ]
        choices += [
            (f"Only {e.name}, with this run as the baseline", [e.name], {"baseline": str(run.path)})
            for e in run.engines
            if e.kind != "none"
        ]
        self._menu.clear()
        for title, engines, settings in choices:
            offer(self._menu, title, self._rerunner.again, run, engines, settings)
