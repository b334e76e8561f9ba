"""One step on one engine: its command, every measurement, its answer and its log."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from benchdesk.answers.answer import Body
from benchdesk.gui.answer_view import AnswerView
from benchdesk.gui.background import Background
from benchdesk.gui.results.differences import Differences
from benchdesk.gui.table import Table
from benchdesk.gui.widgets import button, column, label, row, text_box
from benchdesk.results.records import Measurement
from benchdesk.results.run import Run
from benchdesk.results.summary import Cell, describe_answer, engine_title
from benchdesk.units import format_bytes, format_seconds

_HEADERS = (
    "Round",
    "Status",
    "Wall time",
    "CPU",
    "Memory",
    "Self-reported",
    "Answer",
    "Check",
    "Note",
)
_LOG_LENGTH = 200_000


class Details(QDialog):
    changed = Signal()  # the run file has a new ruling

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Measurements")
        self._background = Background(self)
        self._title = label(role="title", wrap=True)
        self.command = text_box("The command")
        self.measurements, self.answer, self.log = (
            Table("Measurements"),
            AnswerView(),
            text_box("Log"),
        )
        self.log.setPlaceholderText("The engine printed nothing.")
        self.tabs = QTabWidget(documentMode=True)
        for page, title in (
            (self.measurements, "Measurements"),
            (self.answer, "Answer"),
            (self.log, "Log"),
        ):
            self.tabs.addTab(page, title)
        self.differences = Differences()
        self.differences.ruled.connect(self.changed)
        self.tabs.addTab(self.differences, "Differences and verdict")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLayout(
            column(
                self._title,
                self.command,
                self.tabs,
                row(None, button("Close", self.close)),
                margin=16,
                grow=self.tabs,
            )
        )
        self.resize(900, 540)

    def display(self, run: Run, cell: Cell) -> None:
        engine, action = cell.engine.id, cell.action.id
        self._title.setText(f"{engine_title(cell.engine)}: {cell.action.what} {cell.action.input}")

        def cells(each: Measurement) -> list[str]:
            return [
                f"{'warm-up ' if each.warmup else ''}{each.repetition}",
                each.status,
                format_seconds(each.wall_s),
                format_seconds(each.cpu_s),
                format_bytes(each.peak_bytes),
                format_seconds(each.reported_s),
                describe_answer(cell.action.task, each.answer, each.answer_count),
                run.verdict(each) if each.answer else "",
                each.message,
            ]

        def read() -> tuple[list[Measurement], str, Body | None, str]:
            own = run.measurements.of(engine, action)
            digest = next((each.answer for each in cell.measurements if each.answer), "")
            sent = run.sent().get((engine, action), "")
            return own, sent, run.answer(digest), "\n".join(run.logs(engine, action))

        def show(found: tuple[list[Measurement], str, Body | None, str]) -> None:
            own, sent, body, log = found
            self.command.setPlainText(cell.action.command + f"\n\nSent as: {sent}" * bool(sent))
            lines = min(self.command.blockCount(), 5)
            self.command.setFixedHeight(lines * self.command.fontMetrics().lineSpacing() + 22)
            self.measurements.fill(_HEADERS, own, cells)
            self.answer.display(body, cell.answer_text or "This step has no answer.")
            self.log.setPlainText("…\n" * bool(log[_LOG_LENGTH:]) + log[-_LOG_LENGTH:])
            self.differences.display(run, cell)
            if cell.suspect:
                self.tabs.setCurrentWidget(self.differences)
            self.show()
            self.raise_()

        self._background.start(read, show, self._title.setText)
