"""What one engine has and another lacks, and what the user makes of it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.gui.background import Background
from benchdesk.gui.results.explanation import ExplanationDialog
from benchdesk.gui.table import Table
from benchdesk.gui.widgets import button, column, label, menu_text, named, row, say
from benchdesk.results.run import Run
from benchdesk.results.summary import Cell
from benchdesk.run import expected
from benchdesk.run.disputes import Difference, Question, Side
from benchdesk.units import counted


class Differences(QWidget):
    ruled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._background = Background(self)
        self._question: Question | None = None
        self._own: Side | None = None
        self._others: list[Side] = []
        self.summary = label(wrap=True)
        self.other = named(QComboBox(), "Compared with")
        self._against = label("Compared with")
        self.table = Table("Differences", stretch=0)
        self.explain = button("Explain…", self._explain, primary=True)
        self.explain.setToolTip("Find the few axioms behind it, and put them to every engine")
        self.rule = button("This answer is right", self._rule)
        self.keep = button("Save as expected", self._keep)
        self.keep.setToolTip("Judge the benchmark's later runs against this answer")
        self.note = label(role="muted", wrap=True)
        top = row(self.summary, self._against, self.other, grow=self.summary)
        buttons = row(self.explain, None, self.rule, self.keep)
        self.setLayout(column(6, top, self.table, buttons, self.note, grow=self.table))
        self.other.activated.connect(self._compare)
        self.table.chosen.connect(self._enable)
        self.table.activated.connect(self.explain.click)

    def display(self, run: Run, cell: Cell) -> None:
        def read() -> Question:
            question = Question(run, cell.action.id, bool(cell.engine.infers))
            if len(question.sides) > 1:
                question.read_labels(self._background.stop)
            return question

        self._question = self._own = None
        self._show([])
        say(self.note, "")
        self.summary.setText("Comparing…" if cell.answer_text else "This step has no answer.")
        if cell.answer_text:
            self._background.start(
                read, lambda q: self._begin(q, cell.engine.name), self.summary.setText
            )

    def _begin(self, question: Question, engine: str) -> None:
        self._question, self._engine = question, engine
        own = self._own = question.side_of(engine)
        others = (side for side in question.sides.values() if side is not own)
        self._others = sorted(others, key=lambda side: (not side.known_as, -len(side.engines)))
        self.other.clear()
        self.other.addItems([f"{side.title}: {question.describe(side)}" for side in self._others])
        words = [f"{own.title}: {question.describe(own)}."]
        if question.known:
            words.append(f"Judged against {question.known.origin}.")
        if question.hash_note:
            words.append(question.hash_note)
        if engine in question.unsteady:
            words.append(f"The answer of {engine} changed between repetitions.")
        self.summary.setText(" ".join(words + ["No other answer was given."] * (not self._others)))
        self._set_ruled(own.known_as == "your ruling")
        self._compare()

    def _compare(self) -> None:
        own = self._own
        if own and self._others:
            other = self._others[self.other.currentIndex()]
            self._background.start(lambda: Question.differences(own, other), self._show)
        else:
            self._show([])

    def _show(self, found: list[Difference]) -> None:
        question = self._question
        self.table.fill(
            (counted(len(found), "difference"), "Derived by", "Not by") if found else (),
            found,
            lambda each: [
                each.statement.text(question.name if question else str),
                each.has.title,
                each.lacks.title,
            ],
        )
        self.table.selectRow(0)
        for each in (self.other, self._against):
            each.setVisible(bool(question and self._others))
        self._enable()

    def _enable(self) -> None:
        chosen = self.table.current
        self.explain.setEnabled(
            bool(chosen and chosen.statement.explainable and chosen.has.engines)
        )
        for each in (self.rule, self.keep):
            each.setEnabled(self._own is not None)

    def _explain(self) -> None:
        assert self._question is not None
        ExplanationDialog(self, self._question, self.table.current).begin()

    def _set_ruled(self, ruled: bool) -> None:
        self._ruled = ruled
        self.rule.setText(
            "Take the ruling back" if ruled else menu_text(f"{self._engine} is right")
        )

    def _rule(self) -> None:
        assert self._question is not None
        try:
            self._question.rule(None if self._ruled else self._own)
        except BenchdeskError as error:
            say(self.note, str(error), "error")
            return
        self._set_ruled(not self._ruled)
        stored = f"Stored in the run: the answer of {self._engine} is right."
        say(self.note, stored if self._ruled else "The ruling is taken back.", "muted")
        self.ruled.emit()

    def _keep(self) -> None:
        question, own = self._question, self._own
        assert question is not None and own is not None
        self._background.start(
            lambda: expected.save(question.run, question.action.id, question.infers, own.answer),
            lambda file: say(self.note, f"Later runs are judged against {file}", "muted"),
            lambda message: say(self.note, message, "error"),
        )
