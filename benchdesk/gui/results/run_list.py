"""The past runs: one is open, and those that are ticked are compared with it."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from benchdesk.errors import BenchdeskError
from benchdesk.gui.background import Background
from benchdesk.gui.widgets import tip
from benchdesk.results.history import past_runs
from benchdesk.results.run import read_facts, when

_TICKS = (Qt.CheckState.Unchecked, Qt.CheckState.Checked)


class RunList(QListWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Past runs. Tick some to compare them.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Fusion's own box cannot be seen in dark colours.
        self.setStyleSheet("::indicator:unchecked { border: 1px solid palette(placeholder-text); }")
        self._background = Background(self)
        self._current: Path | None = None
        self._ticked: set[Path] = set()
        self._opened: list[Path] = []
        self._listed: list[Path] = []
        self._titles: dict[Path, str] = {}
        self.currentRowChanged.connect(self._moved)
        self.itemChanged.connect(self._toggled)

    @property
    def paths(self) -> list[Path]:
        """The ticked runs, newest first, after the open one if that is not among them."""
        ticked = [path for path in self._listed if path in self._ticked]
        return ticked if self._current in ticked or not self._current else [self._current, *ticked]

    def open(self, path: Path) -> None:
        if path != self._current:
            self._current, self._ticked = path, set()
        if path not in self._opened:
            self._opened.insert(0, path)
        self._titles.pop(path, None)
        self.refresh()
        self.changed.emit()

    def refresh(self) -> None:
        def titles() -> dict[Path, str]:
            past = past_runs()
            paths = [*(path for path in self._opened if path not in past), *past]
            return {path: self._titles.get(path) or _title(path) for path in paths}

        self._background.start(titles, self._show)

    def _show(self, titles: dict[Path, str]) -> None:
        self._titles = {path: text for path, text in titles.items() if not text.endswith("running")}
        self._listed = list(titles)
        with QSignalBlocker(self):
            self.clear()
            for path, title in titles.items():
                item = QListWidgetItem(title, self)
                item.setToolTip(tip(f"{title}\n{path}"))
                item.setCheckState(_TICKS[path in self._ticked])
        if titles:
            self.setCurrentRow(self._listed.index(self._current) if self._current in titles else 0)

    def _moved(self, number: int) -> None:
        if number >= 0 and self._listed[number] != self._current:
            self._current = self._listed[number]
            self.changed.emit()

    def _toggled(self, item: QListWidgetItem) -> None:
        self._ticked ^= {self._listed[self.row(item)]}
        self.changed.emit()


def _title(path: Path) -> str:
    try:
        facts = read_facts(path)
    except BenchdeskError:
        return f"{path.name}\ncannot be read"
    state = "" if facts["state"] == "finished" else f"\n{facts['state']}"
    return f"{' '.join(facts['name'].split())}\n{when(facts)}{state}"
