"""A competition's scoreboard, track by track, with its problems and its replay."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter
from PySide6.QtWidgets import QSlider, QStyledItemDelegate, QStyleOptionViewItem, QTabBar, QWidget

from benchdesk.gui import theme
from benchdesk.gui.table import Index, Table, Text
from benchdesk.gui.widgets import button, column, framed, label, named, row, say
from benchdesk.results import scoreboard_text as text
from benchdesk.results.columns import Array
from benchdesk.results.scoreboard import Result, Score, Scoreboard, Track
from benchdesk.results.summary import Cell
from benchdesk.units import format_seconds

_HEADERS = (*text.HEADERS[:2], "", *text.HEADERS[2:])
_BAR = _HEADERS.index("")
_MOST_ROWS = 10  # in sight at once, which leaves room for the problems
_COLOURS = {
    Result.CORRECT: "good",
    Result.UNCHECKED: "link",
    Result.DISPUTED: "warning",
    Result.INCOMPLETE: "warning",
    Result.WRONG: "error",
    Result.TIMEOUT: "muted",
    Result.ERROR: "keyword",
    Result.WAITING: "hover",
}


class _Bars(QStyledItemDelegate):
    """An engine's problems side by side, in the colours that the tables give their words."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts, room = self._table.items[index.row()].counts, QRectF(option.rect)
        room.adjust(4, 7, -12, -7)
        left = room.left()
        for result, colour in _COLOURS.items():
            width = room.width() * counts[result] / sum(counts)
            painter.fillRect(QRectF(left, room.top(), width, room.height()), theme.colour(colour))
            left += width


class ScoreboardView(QWidget):
    cell_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.board: Scoreboard | None = None
        self._follows = True  # whether the track shown is the one that was being run
        self._frames: list[int] = []
        self.tracks = named(QTabBar(expanding=False, documentMode=True, drawBase=False), "Tracks")
        self.standings = Table("Scoreboard", stretch=_BAR)
        self.standings.setItemDelegateForColumn(_BAR, _Bars(self.standings))
        self.problems = Table("Problems by engines")
        self.problems.setSelectionBehavior(Table.SelectionBehavior.SelectItems)
        self.problems.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.remarks = label(role="muted", wrap=True)
        self.play = button("Replay", self._play_or_pause, "run")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Moment of the run")
        self._clock = label(role="muted")
        self._replay = framed(row(self.play, self.slider, self._clock, grow=self.slider))
        self._timer = QTimer(self, interval=round(text.FRAME_SECONDS * 1000))
        parts = self.tracks, self.standings, self.remarks, self.problems, self._replay
        self.setLayout(column(*parts, spacing=6, grow=self.problems))

        self.tracks.currentChanged.connect(self._choose_track)
        self.slider.valueChanged.connect(self._show)
        self.slider.sliderPressed.connect(self._pause)
        self._timer.timeout.connect(self._advance)
        self.problems.clicked.connect(self._choose_cell)
        self.problems.activated.connect(self._choose_cell)

    def display(self, board: Scoreboard) -> None:
        run = board.study.run
        live = run.facts["state"] == "running"
        same = self.board and self.board.study.run.path == run.path
        if same and self._timer.isActive() and len(run.measurements) == self.slider.maximum():
            self.board = board  # it was only read again, so the replay goes on
            return
        self._pause()
        self.board, self._follows = board, live and (self._follows or not same)
        for each in (self.tracks, self.slider):
            each.blockSignals(True)
        titles = [track.title.replace("&", "&&") for track in board.tracks]
        if not same or titles != [self.tracks.tabText(n) for n in range(self.tracks.count())]:
            while self.tracks.count():
                self.tracks.removeTab(0)
            for title in titles:
                self.tracks.addTab(title)
        self.slider.setMaximum(len(run.measurements))
        self.slider.setValue(self.slider.maximum())
        for each in (self.tracks, self.slider):
            each.blockSignals(False)
        self._replay.setVisible(not live)
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _choose_track(self) -> None:
        self._follows = False
        self._show()

    def _show(self) -> None:
        if (board := self.board) is None:
            return
        moment = self.slider.value()
        if self._follows:
            self.tracks.blockSignals(True)
            self.tracks.setCurrentIndex(board.track_at(moment))
            self.tracks.blockSignals(False)
        track = board.tracks[self.tracks.currentIndex()]
        self.standings.fill(_HEADERS, track.scores(moment), partial(_standing, len(track.rows)))
        self.standings.fit(_MOST_ROWS)
        say(self.remarks, " ".join(text.remarks(board, track, moment)))
        self.problems.fill(
            ["Problem (times include loading)", *(each.engine.name for each in track.columns)],
            range(len(track.rows)),
            partial(_problem, board, track, track.results(moment)),
        )
        self.problems.setColumnWidth(0, 260)
        self._clock.setText(text.clock(board, moment))

    def _play_or_pause(self) -> None:
        if self._timer.isActive() or self.board is None:
            self._pause()
            return
        if self.slider.value() == self.slider.maximum():
            self._follows = True
            self.slider.setValue(0)
        self._frames = text.replay(self.board, self.slider.value())
        self.play.setText("Pause")
        theme.set_icon(self.play, "stop")
        self._timer.start()

    def _advance(self) -> None:
        self.slider.setValue(self._frames.pop(0) if self._frames else self.slider.maximum())
        if self.slider.value() == self.slider.maximum():
            self._pause()

    def _pause(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self.play.setText("Replay")
            theme.set_icon(self.play, "run")

    def _choose_cell(self) -> None:
        if self.board and (place := self.problems.currentIndex().column() - 1) >= 0:
            track = self.board.tracks[self.tracks.currentIndex()]
            cell = _telling(track, place, self.problems.current)
            if cell.column.measured[cell.row]:
                self.cell_chosen.emit(cell)


def _standing(problems: int, score: Score) -> list[str | Text]:
    rank, engine, solved, *counts, time = text.cells(score, problems)
    kinds = (Result.TIMEOUT, Result.ERROR, Result.WRONG, Result.DISPUTED)
    parts = (f"{n:,} {Result(kind).name.lower()}" for kind, n in enumerate(score.counts) if n)
    return [
        *(Text(rank, "warning" * score.provisional), engine, Text("", tip=", ".join(parts))),
        Text(solved, _COLOURS[Result.UNCHECKED] * bool(score.counts[Result.UNCHECKED])),
        *(
            Text(count, "muted" if count == "0" else _COLOURS[kind])
            for count, kind in zip(counts, kinds, strict=True)
        ),
        time,
    ]


def _telling(track: Track, place: int, problem: int) -> Cell:
    """The problem's step or, if that was skipped, the step that failed before it."""
    cell = Cell(track.columns[place], int(track.rows[problem]))
    rows = cell.column.rows
    spoilt = Cell(cell.column, int(rows.totals[rows.sequence[cell.row]])).step
    return spoilt if spoilt.failed and not cell.failed and spoilt.row < cell.row else cell


def _problem(board: Scoreboard, track: Track, results: Array, problem: int) -> list[Text]:
    action = board.study.rows[int(track.rows[problem])]
    cells = [Text(f"{action.input} {action.query}".strip())]
    for place, result in enumerate(map(Result, results[:, problem].tolist())):
        if result == Result.WAITING:
            cells.append(Text(""))
            continue
        cell = _telling(track, place, problem)
        time = format_seconds(track.times[place, problem] or None) * (result <= Result.UNCHECKED)
        word = f"{'✓' if result == Result.CORRECT else result.name.lower()} {time}".strip()
        tip = "\n".join(filter(None, (word, cell.answer_text, *cell.messages)))
        cells.append(Text(word, _COLOURS[result], tip))
    return cells
