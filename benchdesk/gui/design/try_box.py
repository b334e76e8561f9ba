"""Try up to here: the steps until the selected one, once, on each engine, unrecorded."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame

from benchdesk.gui.background import Background
from benchdesk.gui.document import Document
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, label, row, say
from benchdesk.plan.model import StepPath

if TYPE_CHECKING:
    from benchdesk.run.job import Job
    from benchdesk.run.workbench import Trial


class TryBox(QFrame):
    def __init__(self, document: Document, may_run: Callable[["Job"], bool]) -> None:
        super().__init__()
        self.setObjectName("tray")
        self._document, self._may_run = document, may_run
        self._path: StepPath = ()
        self.background = Background(self, measures=True)
        self.button = button("Try up to here", self.start, "run")
        self.button.setToolTip("Run the steps until this one, once, and show its answer (Ctrl+T)")
        self.table = Table("What the step gave")
        self._note = label(role="muted", wrap=True)
        self.setLayout(column(self.table, self._note, row(self.button, None), margin=12))
        self.background.busy_changed.connect(
            lambda busy: self.button.setText("Cancel" if busy else "Try up to here")
        )
        self._show([])

    def offer(self, path: StepPath) -> None:
        if path != self._path or not self._document.settled:
            self.background.cancel()
            self._show([])
        self._path = path
        self.setVisible(self._last_timed() is not None)

    def _last_timed(self) -> StepPath | None:
        """The selected step or, in a selected loop, the last one."""
        firsts = self._document.outline.firsts if self._document.outline and self._path else {}
        return max((p for p in firsts if p[: len(self._path)] == self._path), default=None)

    def start(self) -> None:
        outline, path = self._document.outline, self._last_timed()
        if self.background.busy:
            self.background.cancel()
            return
        if outline is None or path is None or not self._document.settled:
            return
        job = outline.job
        blocking = [each for each in job.errors if each.path is None or each.path <= path]
        if blocking:
            say(self._note, f"First: {blocking[0].message} {blocking[0].fix}", "error")
        elif self._may_run(job):
            sequence, start, end = outline.firsts[path]

            def work() -> list["Trial"]:
                from benchdesk.run.workbench import Workbench

                trials = []
                for engine in job.engines:
                    bench = Workbench(self.background.stop)
                    try:
                        trials += bench.perform(engine, sequence[:end], start, job.benchmark.folder)
                    finally:
                        bench.close()
                return trials

            say(self._note, "Trying…", "muted")
            self.background.start(work, self._show, lambda message: say(self._note, message))

    def _show(self, trials: list["Trial"]) -> None:
        several = len({trial.what for trial in trials}) > 1
        self.table.setVisible(bool(trials))
        self.table.fill(
            ("Engine", "Time", "Answer"),
            trials,
            lambda each: (
                f"{each.engine} · {each.what.partition(' ')[2]}" if several else each.engine,
                Text(each.time_text, "" if each.status == "ok" else "error", each.message),
                each.answer_text,
            ),
        )
        self.table.fit(4)
        failures = dict.fromkeys(f"{t.engine}: {t.message}" for t in trials if t.status != "ok")
        caution = "One run in a new process: a check of the answer, not a time to quote."
        say(
            self._note,
            "\n".join(failures) or caution * bool(trials),
            "error" if failures else "muted",
        )
