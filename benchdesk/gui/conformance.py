"""The W3C's conformance tests: choosing them, and the table of who passed."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.gui.background import Background
from benchdesk.gui.table import Table, Text
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.gui.widgets import button, column, label, row
from benchdesk.plan.fields import Field, Values
from benchdesk.results.run import open_run
from benchdesk.run import conformance
from benchdesk.run.conformance import Outcome
from benchdesk.units import format_seconds

_FILE = Field("file", "path", "Test file", "The W3C's export of the OWL 2 tests, all.rdf.")


def choose_tests(parent: QWidget) -> Path | None:
    """The benchmark that runs the tests which the user picks."""

    def task(values: Values, progress: Callable[[str], None], stop: threading.Event) -> str:
        if not values.get("file"):
            raise BenchdeskError("Choose the test file.")
        progress("Unpacking the tests")
        return str(
            conformance.make_benchmark(Path(_FILE.read(values)), ["hermit", "pellet"], values)
        )

    text = "The tests open as a benchmark. Choose its engines and run it like any other."
    made = TaskDialog(
        parent, conformance.NAME, text, (_FILE, *conformance.FILTERS), "Open", task
    ).ask()
    return Path(made) if made else None


class PassTable(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(conformance.NAME)
        self._background = Background(self)
        self._outcomes: list[Outcome] = []
        self.engines, self.tests = Table("Passes by engine"), Table("Each test")
        self.every = QCheckBox("List the tests that were passed too")
        self.every.toggled.connect(self._list)
        title = label(conformance.NAME, "title")
        buttons = row(self.every, None, button("Close", self.close))
        self.setLayout(column(title, self.engines, self.tests, buttons, margin=16, grow=self.tests))
        self.resize(1120, 600)

    def display(self, run: Path) -> None:
        self._background.start(lambda: conformance.outcomes(open_run(run)), self._show)

    def _show(self, outcomes: list[Outcome]) -> None:
        self._outcomes = outcomes
        self.engines.fill(*conformance.pass_table(outcomes))
        self.engines.fit(8)
        self._list()
        self.show()

    def _list(self) -> None:
        self.tests.fill(
            ("Test", "Kind", "Engine", "Result", "Loading", "Reasoning", "Cause"),
            [each for each in self._outcomes if self.every.isChecked() or not each.passed],
            lambda each: [
                *(each.test, each.kind, each.engine),
                Text(
                    f"{each.result} {'✓' if each.passed else '✗'}",
                    "good" if each.passed else "error",
                ),
                *map(format_seconds, (each.load_s, each.reasoning_s)),
                "" if each.passed else each.message,
            ],
        )
