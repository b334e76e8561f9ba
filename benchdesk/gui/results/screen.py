"""The Results screen: past runs on the left; a plot and a table of the chosen one."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.export.formats import FORMATS, export
from benchdesk.gui import dialogs, widgets
from benchdesk.gui.background import Background
from benchdesk.gui.results.details import Details
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, framed, label, named, offer, row, say
from benchdesk.paths import file_stem
from benchdesk.results import summary
from benchdesk.results.history import past_runs
from benchdesk.results.plot import Plot, plots
from benchdesk.results.run import Run, open_run, read_facts
from benchdesk.results.summary import Cell

if TYPE_CHECKING:
    from benchdesk.gui.results.plot_view import PlotView

_LIVE_MS = 1000
_MARKS = {"correct": "✓", "unchecked": "(unchecked)"}


@dataclass(frozen=True)
class _Reading:
    run: Run
    rows: list[dict[int, Cell]]  # for each action, by engine
    plots: list[Plot]
    headline: str
    notes: list[str]
    troubled: bool


def _read(path: Path, earlier: Run | None) -> _Reading:
    import_module("benchdesk.gui.results.plot_view")  # pyqtgraph takes most of a second
    run = open_run(path, earlier)
    cells = summary.cells(run)
    rows: dict[int, dict[int, Cell]] = {}
    for cell in cells:
        rows.setdefault(cell.action.id, {})[cell.engine.id] = cell
    troubled = any(cell.failed or cell.suspect for cell in cells)
    texts = summary.headline(run, cells), summary.notes(cells)
    return _Reading(run, list(rows.values()), plots(run, cells), *texts, troubled)


class ResultsScreen(QWidget):
    example_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.reading: _Reading | None = None
        self.plot_view: PlotView | None = None
        self._path: Path | None = None
        self._opened: list[Path] = []
        self._titles: dict[Path, str] = {}
        self._reader, self._lister, self.exporter = (Background(self) for _ in range(3))
        self.runs = Table("Past runs", lines=2)
        self.runs.horizontalHeader().hide()
        self._name, self._protocol = widgets.Elided("title"), widgets.Elided("muted")
        self.headline = label(wrap=True)
        self._notes = label(role="muted", wrap=True)
        self.plots = named(QComboBox(), "Plot")
        self.plots.setMinimumWidth(240)
        self.plots.setMaximumWidth(340)
        exports = QMenu()
        for name, declared in FORMATS.items():
            offer(exports, f"{declared.title}…", self._export, name)
        self.export_button = button("Export", exports, "export")
        self._plot_place = column()
        self.table = Table("Steps by engines", lines=2)
        self.table.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.details = Details(self)
        body = widgets.split(
            "plot", (framed(self._plot_place), 330), (self.table, 190), upright=True
        )
        head = row(
            column(self._name, self._protocol, spacing=0), None, self.plots, self.export_button
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(
            widgets.empty_state(
                "No runs yet",
                "Every run is kept here, with its plots and answers.",
                button("Run the example", self.example_wanted.emit, "run", primary=True),
            )
        )
        self._pages.addWidget(
            framed(column(head, self.headline, body, self._notes, spacing=6, grow=body))
        )
        left = column(
            label("Runs", "heading"), self.runs, button("Open a run…", self._choose, "open")
        )
        self.setLayout(
            column(widgets.split("results", (framed(left), 220), (self._pages, 960)), margin=12)
        )
        self.setFocusProxy(self.runs)

        self.runs.chosen.connect(self._choose_listed)
        self.plots.activated.connect(self._show_plot)
        self.table.clicked.connect(self._open_cell)
        self.table.activated.connect(self._open_cell)
        self._live = QTimer(self, singleShot=True, interval=_LIVE_MS)
        self._live.timeout.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._list()
        self._load()

    def open(self, path: Path) -> None:
        self._path = path.absolute()
        if self._path not in self._opened:
            self._opened.insert(0, self._path)
        self._titles.pop(self._path, None)
        self._list()
        self._load()

    def _choose(self) -> None:
        for path in dialogs.choose_file(self, "Open a run", "Runs (*.benrun)"):
            self.open(path)

    def _choose_listed(self) -> None:
        if self.runs.current and self.runs.current[0] != self._path:
            self._path = self.runs.current[0]
            self._load()

    def _list(self) -> None:
        def titles() -> list[tuple[Path, str]]:
            paths = dict.fromkeys([*self._opened, *past_runs()])
            return [(path, self._titles.get(path) or _title(path)) for path in paths]

        def show(items: list[tuple[Path, str]]) -> None:
            self._titles = {path: title for path, title in items if not title.endswith("running")}
            self.runs.fill(["Run"], items, lambda item: [Text(item[1], tip=str(item[0]))])
            self.runs.setColumnWidth(0, 50)
            self.runs.selectRow(
                next((n for n, item in enumerate(items) if item[0] == self._path), 0)
            )

        self._lister.start(titles, show)

    def _load(self) -> None:
        if (path := self._path) and self.isVisible():
            earlier = self.reading.run if self.reading and self.reading.run.path == path else None
            self._reader.start(lambda: _read(path, earlier), self._show, self._fail)

    def _fail(self, message: str) -> None:
        self.reading = None
        self._pages.setCurrentIndex(1)
        self._name.setText(self._path.name if self._path else "")
        for each in (self._protocol, self._notes):
            each.clear()
        say(self.headline, message, "error")
        self.table.fill([], [])
        self.plots.clear()
        self.export_button.setEnabled(False)
        self._show_plot()

    def _show(self, reading: _Reading) -> None:
        run, self.reading = reading.run, reading
        self._pages.setCurrentIndex(1)
        self.export_button.setEnabled(True)
        self._name.setText(run.name)
        self._protocol.setText(f"{_when(run.facts)} · {summary.protocol(run)}")
        live = run.facts["state"] == "running"
        waiting = "Warming up…" if live else "Nothing was measured."
        say(
            self.headline,
            reading.headline or ("" if reading.rows else waiting),
            "warning" if reading.troubled else "heading",
        )
        more = f"  (and {len(reading.notes) - 1} more: click a cell for its notes)" * bool(
            reading.notes[1:]
        )
        say(self._notes, "".join(note[:260] for note in reading.notes[:1]) + more)
        self._notes.setToolTip(widgets.tip("\n".join(reading.notes[:20])))
        headers = ["Step", *map(summary.engine_title, run.engines)]
        self.table.fill(headers, reading.rows, lambda cells: _row(cells, len(run.engines)))
        titles = [plot.title for plot in reading.plots]
        if titles != [self.plots.itemText(n) for n in range(self.plots.count())]:
            chosen = self.plots.currentText()
            self.plots.clear()
            self.plots.addItems(titles)
            self.plots.setCurrentText(chosen)
        self._show_plot()
        if live:
            self._live.start()

    def _show_plot(self) -> None:
        if self.plot_view is None and self.reading:
            from benchdesk.gui.results.plot_view import PlotView

            self.plot_view = PlotView()
            self.plot_view.clicked.connect(self._show_details)
            self._plot_place.addWidget(self.plot_view)
        if self.plot_view:
            shown = self.reading.plots if self.reading else []
            self.plot_view.setVisible(bool(shown))
            self.plot_view.display(shown[self.plots.currentIndex()] if shown else None)

    def _open_cell(self) -> None:
        if cell := self.table.current.get(self.table.currentIndex().column() - 1):
            self._show_details(cell)

    def _show_details(self, cell: Cell) -> None:
        if self.reading:
            self.details.display(self.reading.run, cell)

    def _export(self, name: str) -> None:
        assert self.reading is not None
        run, declared = self.reading.run, FORMATS[name]
        if target := dialogs.choose_target(
            self, f"Export {declared.title}", file_stem(run.name) + declared.suffix
        ):
            self.exporter.start(
                lambda: export(run, name, target),
                lambda _: say(self._notes, f"Wrote {target}"),
                lambda message: dialogs.complain(self, message),
            )


def _when(facts: dict[str, Any]) -> str:
    return str(facts["started"])[:16].replace("T", " ")


def _title(path: Path) -> str:
    try:
        facts = read_facts(path)
    except BenchdeskError:
        return f"{path.name}\ncannot be read"
    state = "" if facts["state"] == "finished" else f" · {facts['state']}"
    return f"{' '.join(facts['name'].split())}\n{_when(facts)}{state}"


def _row(cells: dict[int, Cell], engines: int) -> list[Text]:
    action = next(iter(cells.values())).action
    texts = [Text(f"{action.step}  {action.what}\n{action.input}".strip())]
    for cell in map(cells.get, range(engines)):
        if cell is None:
            texts.append(Text(""))
            continue
        first = cell.time_text + f"  ({cell.range_text})" * bool(cell.range_text)
        answer = f"{cell.answer_text} {_MARKS.get(cell.verdict, f'⚠ {cell.verdict}')}" * bool(
            cell.answer_text
        )
        text = f"{first}\n{' · '.join(filter(None, (answer, cell.memory_text)))}".strip()
        colour = (
            "error" if cell.failed else "warning" if cell.suspect else "" if cell.times else "muted"
        )
        texts.append(Text(text, colour, "\n".join([text, *cell.messages])))
    return texts
