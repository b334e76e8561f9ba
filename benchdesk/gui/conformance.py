"""The W3C's conformance tests: choosing them, and the table of who passed."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.export.conformance import each_test, passes
from benchdesk.gui import dialogs
from benchdesk.gui.background import Background
from benchdesk.gui.table import Table, Text
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.gui.widgets import Elided, button, column, label, offer, row
from benchdesk.paths import write_text
from benchdesk.plan.fields import Field, Values
from benchdesk.results.run import open_run
from benchdesk.run import conformance
from benchdesk.run.conformance import Outcome

_FILE = Field(
    "file",
    "path",
    "Test file",
    "all.rdf, the export of the W3C's OWL 2 test cases, which does not come with benchdesk. "
    "HermiT's source has a copy: github.com/phillord/hermit-reasoner, in the folder "
    "src/test/resources/org/semanticweb/HermiT/owl_wg_tests/ontologies.",
)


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
        self.status, menu = Elided("muted"), QMenu()
        offer(menu, "Passes by engine…", self._save, "passes.csv", passes)
        offer(menu, "Every test…", self._save, "tests.csv", each_test)
        save, close = button("Save as CSV", menu, "export"), button("Close", self.close)
        buttons = row(self.every, 12, self.status, save, close, grow=self.status)
        self.setLayout(column(title, self.engines, self.tests, buttons, margin=16, grow=self.tests))
        self.resize(1200, 600)

    def display(self, run: Path) -> None:
        self._background.start(lambda: conformance.outcomes(open_run(run)), self._show)

    def _show(self, outcomes: list[Outcome]) -> None:
        self._outcomes = outcomes
        self.engines.fill(*conformance.pass_table(outcomes))
        self.engines.fit(8)
        self._list()
        self.show()

    def _list(self) -> None:
        listed = [each for each in self._outcomes if self.every.isChecked() or not each.passed]
        self.tests.fill(conformance.HEADERS, listed, _cells)

    def _save(self, name: str, render: Callable[[Sequence[Outcome]], str]) -> None:
        if target := dialogs.choose_target(self, "Save the table", name):
            self._background.start(
                lambda: write_text(target, render(self._outcomes)),
                lambda _: self.status.setText(f"Wrote {target.name}"),
                lambda message: dialogs.complain(self, message),
            )


def _cells(outcome: Outcome) -> list[Text]:
    colours = {"Result": "good" if outcome.passed else "error"}
    titled = zip(conformance.HEADERS, outcome.cells, strict=True)
    return [Text(text, colours.get(title, "")) for title, text in titled]
