"""Setting up a competition: the corpus table, the sample, the tracks and the engines."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QProgressBar,
    QStackedWidget,
    QWidget,
)

from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.export.corpus import write_corpus
from benchdesk.gui import dialogs, widgets
from benchdesk.gui.background import Background
from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.form import Form
from benchdesk.gui.forms.ticks import TickBoxes
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import button, column, framed, label, named, row, say
from benchdesk.inputs import corpus, tracks
from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.tracks import TRACKS, Track
from benchdesk.plan import editing
from benchdesk.plan.fields import Value, Values
from benchdesk.run import competition

Row = list[str | int]
_SHORT = ("count", "duration")  # the types of field that fit side by side
_DRAWN, _SIZE, _AXIOMS = map(tracks.HEADERS.index, ("Drawn for", "Size", "Axioms"))
_WIDTHS = {"File": 190, "Profiles": 90, "Drawn for": 190, "Note": 300}


def choose_competition(parent: QWidget, engines: Mapping[str, Engine]) -> Path | None:
    """The benchmark of the competition that the user sets up among the `engines` at hand."""
    reasoners = [name for name, each in engines.items() if competition.can_compete(each)]
    dialog = CompetitionDialog(parent, reasoners)
    dialog.exec()
    for background in dialog.findChildren(Background):
        background.close()
    dialog.deleteLater()
    return dialog.made


class CompetitionDialog(QDialog):
    _progressed = Signal(int, int, str)

    def __init__(self, parent: QWidget, reasoners: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Competition")
        self.made: Path | None = None
        self._folder, self._values = Path(), dict[str, Value]()
        self._entries: list[Entry] = []
        self._sorted = (0, False)  # by which column, and whether downwards
        self._work, self._drawer = Background(self), Background(self)
        self.folder = named(QLineEdit(placeholderText="A folder of ontologies"), "Folder")
        self.read = button("Read", self._read_or_stop)
        self._choose = button("Choose…", self._choose_folder, "open")
        self.table, self.bins = Table("Corpus"), Table("Problems by size")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self.status, self.failure = widgets.Elided("muted"), label(role="error", wrap=True)
        self.tracks = TickBoxes([track.title for track in TRACKS])
        self.engines = TickBoxes(reasoners)
        self._forms = Form(columns=2), Form()
        self._export = button("Save the table…", self._save_table, "export")
        self.go = button("Open as a benchmark", self._make, primary=True)
        self._lay_out()
        self._show_values()
        self._show_busy(False)

        self.read.setDefault(True)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.tracks.changed.connect(self._draw)
        for form in self._forms:
            form.edited.connect(self._edited)
        self._progressed.connect(self._show_progress)
        self._work.busy_changed.connect(self._show_busy)
        self.folder.setFocus()

    def _lay_out(self) -> None:
        choices = column(
            *(label("Tracks", "heading"), self.tracks, label("Engines", "heading"), self.engines),
            *(4, *self._forms, None),
            margin=12,
            spacing=6,
        )
        self._choices = widgets.panel(choices, "Rules")
        self._choices.setFixedWidth(340)
        self._pages = QStackedWidget()
        advice = "Each file in and below it is measured, and a sample is drawn for every track."
        self._pages.addWidget(widgets.empty_state("Choose a folder of ontologies", advice))
        self._pages.addWidget(framed(column(self.table, self.bins, grow=self.table)))
        source = row(self.folder, self._choose, self.read, grow=self.folder)
        left = column(source, self._bar, self._pages, grow=self._pages)
        body = row(left, self._choices, spacing=12, grow=left)
        buttons = self._export, button("Cancel", self.reject), self.go
        ending = row(self.status, *buttons, grow=self.status)
        self.setLayout(column(body, self.failure, ending, margin=16, grow=body))
        self.failure.hide()
        self.resize(1240, 690)

    def _show_values(self) -> None:
        for form, short in zip(self._forms, (True, False), strict=True):
            fields = (f for f in competition.FIELDS.values() if (f.type in _SHORT) == short)
            form.display(fields, self._values, Context())

    def _edited(self, name: str, value: Value) -> None:
        self._values = dict(editing.changed(self._values, name, value))
        self._show_values()
        self._draw()

    @property
    def _chosen(self) -> list[Track]:
        return [track for track in TRACKS if track.title in self.tracks.ticked]

    def _choose_folder(self) -> None:
        for folder in dialogs.choose_folder(self, "A folder of ontologies"):
            self.folder.setText(str(folder))
            self._read_or_stop()

    def _read_or_stop(self) -> None:
        if self._work.busy:
            self._work.cancel()
        elif not (typed := self.folder.text().strip().strip('"')):
            self._choose_folder()
        else:
            self._folder, self._entries = Path(typed), []
            self._pages.setCurrentIndex(0)
            self.failure.hide()
            self._show_progress(0, 0, "Looking for files")
            self._work.start(
                lambda: corpus.scan(Path(typed), self._work.stop, self._progressed.emit),
                self._scanned,
                self._failed,
            )

    def _show_progress(self, done: int, total: int, doing: str) -> None:
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.status.setText(f"Reading {done + 1:,} of {total:,}: {doing}" if total else doing)

    def _show_busy(self, busy: bool) -> None:
        self._bar.setVisible(busy)
        self.read.setText("Stop" if busy else "Read")
        for each in (self.folder, self._choose):
            each.setEnabled(not busy)
        for each in (self.go, self._export):
            each.setEnabled(not busy and bool(self._entries))

    def _failed(self, message: str) -> None:
        self.status.clear()
        say(self.failure, message[:1000])

    def _scanned(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._show_busy(False)
        self._draw()

    def _sort(self, section: int) -> None:
        self._sorted = (section, self._sorted == (section, False))
        header, order = self.table.horizontalHeader(), Qt.SortOrder
        header.setSortIndicatorShown(True)
        header.setSortIndicator(
            section, order.DescendingOrder if self._sorted[1] else order.AscendingOrder
        )
        self._draw()

    def _draw(self) -> None:
        entries, chosen, values, order = self._entries, self._chosen, self._values, self._sorted

        def show(found: tuple[list[Row], list[list[str]], str]) -> None:
            if entries is not self._entries:
                return
            self.failure.hide()
            self.table.fill(tracks.HEADERS, found[0], _cells)
            for title, width in _WIDTHS.items():
                self.table.setColumnWidth(tracks.HEADERS.index(title), width)
            self.bins.fill(tracks.BIN_HEADERS, found[1])
            self.bins.fit(len(TRACKS))
            self.status.setText(found[2])
            self._pages.setCurrentIndex(1)

        if entries:
            self._drawer.start(lambda: _tables(entries, chosen, values, *order), show, self._failed)

    def _save_table(self) -> None:
        rows = self.table.items
        if target := dialogs.choose_target(self, "Save the corpus table", "corpus.csv"):
            self._work.start(
                lambda: write_corpus(rows, target),
                lambda _: self.status.setText(f"Wrote {target.name}"),
                self._failed,
            )

    def _make(self) -> None:
        engines = self.engines.ticked
        given = self._folder, self._entries, self._chosen, engines, self._values

        def make() -> Path:
            if not engines:
                raise BenchdeskError("Tick at least one engine.")
            return competition.make_benchmark(
                *given, self._work.stop, lambda text: self._progressed.emit(0, 0, text)
            )

        def done(made: Path) -> None:
            self.made = made
            self.accept()

        self.failure.hide()
        self._show_progress(0, 0, "Writing the benchmark")
        self._work.start(make, done, self._failed)


def _tables(
    entries: list[Entry], chosen: list[Track], values: Values, by: int, downwards: bool
) -> tuple[list[Row], list[list[str]], str]:
    sample = competition.sample_of(entries, chosen, values)
    rows = list(tracks.rows(entries, sample, competition.FIELDS["lenient"].read(values)))
    if by:  # they come in the order of their names
        by = _AXIOMS if by == _SIZE else by
        rows.sort(key=lambda cells: (isinstance(cells[by], int), cells[by]))
    return (
        rows[:: -1 if downwards else 1],
        list(tracks.bin_rows(sample)),
        tracks.tally(entries, sample),
    )


def _cells(cells: Row) -> list[Text]:
    colour = "" if cells[_DRAWN] else "muted" if cells[_SIZE] else "error"
    return [Text(f"{each:,}" if isinstance(each, int) else each, colour) for each in cells]
