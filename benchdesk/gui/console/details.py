"""What one command gave, on each engine that it was tried on."""

from PySide6.QtWidgets import QWidget

from benchdesk.gui.answer_view import AnswerView
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import column, label, say, text_box
from benchdesk.run.console import Entry
from benchdesk.run.workbench import Trial


class Details(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trials = Table("Times and answers")
        self._message = label(role="muted", wrap=True)
        self.answer = AnswerView()
        self._log = text_box("What the engine printed")
        self._log.setMaximumHeight(110)
        self.setLayout(column(self.trials, self._message, self.answer, self._log, grow=self.answer))
        self.trials.chosen.connect(self._show_trial)

    def display(self, entry: Entry, engine: str = "") -> None:
        several = len({trial.what for trial in entry.trials}) > 1

        def cells(trial: Trial) -> list[str | Text]:
            return [
                f"{trial.engine} · {trial.what.partition(' ')[2]}" if several else trial.engine,
                Text(trial.time_text, "" if trial.status == "ok" else "error"),
                Text(trial.spread_text, "muted"),
                _answer(trial, entry),
            ]

        self.trials.fill(("Engine", "Time", "Spread", "Answer"), entry.trials, cells)
        self.trials.fit(5)
        self.trials.selectRow(
            next((n for n, t in enumerate(entry.trials) if t.engine == engine), 0)
        )

    def _show_trial(self) -> None:
        if trial := self.trials.current:
            say(self._message, trial.message, "muted" if trial.status == "ok" else "error")
            forgotten = trial.body is None and trial.answer.startswith("h")
            more = "\nRun the command again to see the answer itself." * forgotten
            self.answer.display(trial.body, trial.answer_text + more)
            self._log.setPlainText(trial.log[-100_000:])
            self._log.setVisible(bool(trial.log))


def _answer(trial: Trial, entry: Entry) -> Text:
    peers = [each for each in entry.trials if each.what == trial.what and each.answer]
    if not trial.answer or trial is peers[0]:
        return Text(trial.answer_text)
    if trial.answer == peers[0].answer:
        return Text(f"{trial.answer_text}, as {peers[0].engine}", "good")
    return Text(f"{trial.answer_text}, unlike {peers[0].engine}", "warning")
