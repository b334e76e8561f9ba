"""The Results screen: past runs on the left; the verdict, a plot and the figures on the right."""

import time
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from benchdesk.export.formats import FORMATS, Format, export
from benchdesk.gui import dialogs, widgets
from benchdesk.gui.background import Background
from benchdesk.gui.rerun import Rerunner
from benchdesk.gui.results.plot_panel import PlotPanel, choice_box
from benchdesk.gui.results.rerun_buttons import RerunButtons
from benchdesk.gui.results.run_list import RunList
from benchdesk.gui.results.tabs import Tabs
from benchdesk.gui.widgets import button, column, framed, label, offer, row, say
from benchdesk.paths import file_stem
from benchdesk.results.summary import Cell

if TYPE_CHECKING:
    from benchdesk.gui.results.details import Details
    from benchdesk.gui.results.plot_view import PlotView
    from benchdesk.gui.results.reading import Reading
    from benchdesk.gui.results.scoreboard import ScoreboardView

_LIVE_MS = 1000
_LIVE_PAUSE = 20  # times what a reading costs
_MOST_VERDICTS = 3


class ResultsScreen(QWidget):
    example_wanted = Signal()

    def __init__(self, rerunner: Rerunner) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self._baseline, self._reading_s = "", 0.0
        self._reader, self.exporter, self._starter = (Background(self) for _ in range(3))
        self.runs, self.tabs, self.panel = RunList(), Tabs(), PlotPanel(self._save)
        self.table = self.tabs.table
        self._name, self._protocol = widgets.Elided("title"), widgets.Elided("muted")
        self.verdict, self.headline = label(role="heading", wrap=True), label(wrap=True)
        self.cautions, self.status = widgets.Elided("warning"), widgets.Elided("muted")
        self.baseline = choice_box("Baseline", 24)
        exports = QMenu()
        for name, declared in FORMATS.items():
            offer(exports, f"{declared.title}…", self._export, name)
        self._passes = button("Pass table", self._show_passes)
        self._reruns = RerunButtons(rerunner)
        self.resume, self.again = self._reruns.resume, self._reruns.again
        self._scores_wanted = True  # if the run is a competition
        self._switch = button("", self._switch_view)
        self._buttons = framed(
            row(
                self.resume,
                self._switch,
                self._passes,
                self.again,
                button("Export", exports, "export"),
            )
        )
        self._lay_out()
        self.setFocusProxy(self.runs)

        self.runs.changed.connect(self._load)
        self.baseline.textActivated.connect(self._choose_baseline)
        self.table.chosen.connect(lambda: self.panel.follow(self.table.current))
        self.tabs.cell_chosen.connect(self._show_details)
        self.panel.clicked.connect(self._show_details)
        self._live = QTimer(self, singleShot=True, interval=_LIVE_MS)
        self._live.timeout.connect(self._load)

    def _lay_out(self) -> None:
        titles = column(self._name, self._protocol, spacing=0)
        choices = row(
            self.panel.controls,
            self.status,
            label("Baseline", "muted"),
            self.baseline,
            grow=self.status,
        )
        split = widgets.split("plot", (self.panel, 270), (self.tabs, 220), upright=True)
        self._body = framed(column(choices, split, spacing=6, grow=split))
        words = column(self.verdict, self.headline, self.cautions, spacing=1)
        page = column(
            row(titles, self._buttons, grow=titles), words, self._body, spacing=6, grow=self._body
        )
        page.addStretch()
        self._page = page
        self._pages = QStackedWidget()
        self._pages.addWidget(
            widgets.empty_state(
                "No runs yet",
                "Every run is kept here, with its plots and answers.",
                button("Run the example", self.example_wanted.emit, "run", primary=True),
            )
        )
        self._pages.addWidget(framed(page))
        left = column(
            row(label("Runs", "heading"), None, label("tick to compare", "muted")),
            self.runs,
            row(button("Open…", self._choose, "open"), button("Import…", self._import)),
        )
        self.setLayout(
            column(widgets.split("results", (framed(left), 210), (self._pages, 970)), margin=12)
        )

    @cached_property
    def details(self) -> "Details":
        from benchdesk.gui.results.details import Details

        details = Details(self)
        details.changed.connect(self._load)
        return details

    @cached_property
    def scoreboard(self) -> "ScoreboardView":
        from benchdesk.gui.results.scoreboard import ScoreboardView

        view = ScoreboardView()
        view.cell_chosen.connect(self._show_details)
        self._page.insertWidget(self._page.indexOf(self._body), view, 1)
        return view

    def _switch_view(self) -> None:
        self._scores_wanted = not self._scores_wanted
        self._show_view()

    def _show_view(self) -> None:
        """The scoreboard, or else the plot and the tables."""
        board = self.reading.board if self.reading else None
        scores = board is not None and self._scores_wanted
        if board:
            self.scoreboard.display(board)
        if "scoreboard" in vars(self):
            self.scoreboard.setVisible(scores)
        self._body.setVisible(self.reading is not None and not scores)
        self._switch.setVisible(board is not None)
        self._switch.setText("Plots and steps" if scores else "Scoreboard")

    @property
    def plot_view(self) -> "PlotView | None":
        return self.panel.view

    def showEvent(self, event: QShowEvent) -> None:
        self.runs.refresh()
        self._load()

    def open(self, path: Path) -> None:
        self.runs.open(path.absolute())

    def _choose(self) -> None:
        for path in dialogs.choose_file(self, "Open a run", "Runs (*.benrun)"):
            self.open(path)

    def _import(self) -> None:
        def bring(path: Path) -> Path:
            from benchdesk.results.imported.files import import_results

            return import_results(path)

        kinds = "evOWLuator or corese-benchmark (*.csv *.json)"
        if paths := dialogs.choose_file(self, "Import results", kinds):
            self._starter.start(lambda: bring(paths[0]), self.open, self._complain)

    def _complain(self, message: str) -> None:
        self.status.clear()
        dialogs.complain(self, message)

    def _choose_baseline(self, title: str) -> None:
        self._baseline = title
        self._load(fresh=self._reader.busy)

    def _load(self, *, fresh: bool = True) -> None:
        if not (paths := self.runs.paths) or not self.isVisible():
            return
        study, baseline = self.reading.comparison.study if self.reading else None, self._baseline

        def read() -> "Reading":
            from benchdesk.gui.results import reading

            # Or the event loop would wait for them.
            for slow in ("plot_view", "details", "scoreboard"):
                import_module(f"benchdesk.gui.results.{slow}")
            if study is not None and not fresh:
                return reading.read(study, baseline)
            began, earlier = time.thread_time(), [] if study is None else study.runs
            found = reading.read(reading.study_of(paths, earlier), baseline)
            self._reading_s = time.thread_time() - began
            return found

        self._reader.start(read, self._show, self._fail)

    def _fail(self, message: str) -> None:
        self.reading = None
        self._pages.setCurrentIndex(1)
        self._name.setText(self.runs.paths[0].name)
        self._protocol.clear()
        for each in (self.verdict, self.cautions, self._buttons):
            each.hide()
        self._show_view()
        say(self.headline, message, "error")

    def _show(self, reading: "Reading") -> None:
        run, comparison = reading.run, reading.comparison
        if not self.reading or self.reading.run.path != run.path:
            self.status.clear()
        self.reading, live = reading, run.facts["state"] == "running"
        self._pages.setCurrentIndex(1)
        self._show_view()
        self._buttons.show()
        self._passes.setVisible(reading.conformance)
        self._name.setText(run.name)
        self._protocol.setText(f"{run.when} · {reading.protocol}")
        self._say(reading, live)
        choices = comparison.choices
        if list(choices) != [self.baseline.itemText(n) for n in range(self.baseline.count())]:
            self.baseline.clear()
            self.baseline.addItems(list(choices))
        self.baseline.setCurrentIndex(list(choices.values()).index(comparison.baseline))
        self.baseline.setEnabled(len(choices) > 1)
        self._reruns.display(run)
        self.tabs.display(reading)
        self.panel.display(reading)
        if live:
            # Seldom enough that watching a large run takes little from what it measures.
            self._live.start(max(_LIVE_MS, round(self._reading_s * 1000 * _LIVE_PAUSE)))

    def _say(self, reading: "Reading", live: bool) -> None:
        found = reading.found
        verdicts = ["So far: " * live + each[:400] for each in found.verdicts[:_MOST_VERDICTS]]
        if more := len(found.verdicts[_MOST_VERDICTS:]):
            verdicts[-1] += f" ({more} more under Notes.)"
        say(self.verdict, "\n".join(verdicts))
        waiting = "" if reading.rows else "Warming up…" if live else "Nothing was measured."
        say(self.headline, found.headline or waiting, "warning" if reading.troubled else "")
        cautions = [*found.differences, *found.cautions]
        count = f"{len(cautions)} cautions, under Notes. " * (len(cautions) > 1)
        say(self.cautions, count + " ".join(cautions)[:600])
        self.cautions.setToolTip(widgets.tip("\n".join(cautions)))

    def _show_details(self, cell: Cell) -> None:
        self.details.display(cell.run, cell.step)

    def _show_passes(self) -> None:
        from benchdesk.gui.conformance import PassTable

        assert self.reading is not None
        PassTable(self).display(self.reading.run.path)

    def _export(self, name: str) -> None:
        assert self.reading is not None
        comparison = self.reading.comparison

        def write(target: Path) -> list[Path]:
            export(comparison, name, target)
            return [target]

        self._save(FORMATS[name], name * (name in ("summary", "methods")), write)

    def _save(self, declared: Format, name: str, write: Callable[[Path], list[Path]]) -> None:
        def done(paths: list[Path]) -> None:
            self.status.setText(f"Wrote {', '.join(path.name for path in paths)}")

        assert self.reading is not None
        usual = file_stem(f"{self.reading.run.name} {name}") + declared.suffix
        if target := dialogs.choose_target(self, f"Export {declared.title}", usual):
            self.status.setText(f"Writing {target.name}…")
            self.exporter.start(lambda: write(target), done, self._complain)
