"""The searchable list of steps to add."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from benchdesk.errors import nearest
from benchdesk.gui import theme
from benchdesk.gui.widgets import column, label, named
from benchdesk.plan.fields import canonical_name
from benchdesk.plan.kinds import KINDS


def search(text: str) -> list[str]:
    """The kinds of step that fit, the likeliest first."""
    wanted = text.strip().casefold()
    ranks = {}
    for name, kind in KINDS.items():
        title = kind.title.casefold()
        fits = (
            canonical_name(wanted) == name,
            title.startswith(wanted) or name.startswith(wanted),
            wanted in title,
            wanted in kind.help.casefold(),
        )
        if any(fits):
            ranks[name] = fits.index(True)
    slip = nearest(wanted, KINDS)
    return sorted(ranks, key=ranks.__getitem__) or ([slip] if slip else [])


class AddMenu(QFrame):
    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.search = named(QLineEdit(placeholderText="Search the steps"), "Search the steps")
        self.list = named(QListWidget(), "Kinds of step")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._help = label(role="muted", wrap=True)
        self._help.setFixedHeight(3 * self.fontMetrics().height())
        self.setLayout(column(self.search, self.list, self._help, margin=8, spacing=6))
        self.resize(330, 470)
        self.list.setMouseTracking(True)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.itemClicked.connect(self._choose)
        self.list.currentRowChanged.connect(self._explain)
        self.search.textChanged.connect(self._fill)
        self._names: list[str] = []

    def open_at(self, point: QPoint) -> None:
        self.search.clear()
        self._fill("")
        room = self.screen().availableGeometry()
        self.move(
            min(point.x(), room.right() - self.width()),
            min(point.y(), room.bottom() - self.height()),
        )
        self.show()
        self.search.setFocus()

    def _fill(self, text: str) -> None:
        self.list.clear()
        self._names = search(text)
        for name in self._names:
            self.list.addItem(QListWidgetItem(theme.icon(name, "link"), KINDS[name].title))
        self.list.setCurrentRow(0)
        self._explain(self.list.currentRow())

    def _explain(self, row: int) -> None:
        found = 0 <= row < len(self._names)
        self._help.setText(KINDS[self._names[row]].help if found else "No step is called that.")

    def _choose(self) -> None:
        if self._names:
            self.hide()
            self.chosen.emit(self._names[self.list.currentRow()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
