"""The Home screen: the example, the patterns, and the user's own benchmarks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from benchdesk.gui import dialogs
from benchdesk.gui.patterns import patterns
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import action, button, column, framed, label, row, set_role
from benchdesk.paths import bundled

EXAMPLE = bundled("benchmarks", "compare-engines.ben")
_MOST_RECENT = 50


def recent() -> list[Path]:
    stored = dialogs.settings().value("recent")  # asked for a list, PySide crashes on damaged ones
    names = stored if isinstance(stored, list) else [stored]
    return [Path(name) for name in names if isinstance(name, str)]


def remember(path: Path, *, forget: bool = False) -> None:
    paths = [path] * (not forget) + [each for each in recent() if each != path]
    dialogs.settings().setValue("recent", list(map(str, paths[:_MOST_RECENT])))


def _card(title: str, text: str, clicked: Callable[[], object]) -> QPushButton:
    card = button("", clicked)
    set_role(card, "card")
    card.setAccessibleName(title)
    card.setAccessibleDescription(text)
    labels = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
    for each in labels:
        each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    card.setLayout(column(*labels, None, margin=12, spacing=3))
    card.setMinimumHeight(5 * card.fontMetrics().height() + 30)
    return card


class HomeScreen(QWidget):
    example_wanted = Signal()
    new_wanted = Signal()
    pattern_wanted = Signal(object)
    open_wanted = Signal(object)  # a path, or None to ask for one

    def __init__(self) -> None:
        super().__init__()
        self.example = button("Run the example", self.example_wanted.emit, "run", primary=True)
        self.new = button("New benchmark", self.new_wanted.emit, "add")
        opener = button("Open…", lambda: self.open_wanted.emit(None), "open")
        cards = QGridLayout()
        cards.setSpacing(10)
        for place, each in enumerate(patterns()):
            card = _card(each.title, each.text, partial(self.pattern_wanted.emit, each))
            cards.addWidget(card, *divmod(place, 4))
        self.list = Table("Your benchmarks")
        self.list.activated.connect(lambda: self.open_wanted.emit(self.list.current))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        action(self.list, "Remove from this list", self._forget, "Del")
        self._none = label("The benchmarks that you open or save are listed here.", "muted")
        content = framed(
            column(
                label("Benchmark OWL reasoners and RDF stores", "title"),
                label(
                    "The example compares three reasoners and ends at a plot, in under a minute.",
                    "muted",
                ),
                4,
                row(self.example, self.new, opener, None),
                14,
                label("Start from a pattern", "heading"),
                cards,
                14,
                label("Your benchmarks", "heading"),
                self._none,
                self.list,
                None,
            )
        )
        content.setMaximumWidth(1100)
        self.setLayout(row(content, margin=28))
        self.setFocusProxy(self.example)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        paths = recent()
        self.list.fill(("Benchmark", "Folder"), paths, _cells)
        self.list.setVisible(bool(paths))
        self._none.setVisible(not paths)

    def _forget(self) -> None:
        if self.list.current:
            remember(self.list.current, forget=True)
            self._fill()


def _cells(path: Path) -> list[Text]:
    there = path.exists()
    return [
        Text(path.name + " (missing)" * (not there), "" if there else "muted"),
        Text(str(path.parent), "muted"),
    ]
