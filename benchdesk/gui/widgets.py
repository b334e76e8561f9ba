"""Small parts that every screen is made of. Users' text stays plain text in all of them."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFontDatabase, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from benchdesk.gui import theme

Part = QWidget | QLayout | int | None  # a number is a gap, and None a stretch
Keys = str | QKeySequence.StandardKey
Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)


def _filled(box: Box, parts: Sequence[Part], margin: int, spacing: int, grow: Part) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing, grow)


def column(*parts: Part, margin: int = 0, spacing: int = 8, grow: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, grow)


def named(widget: Widget, name: str) -> Widget:
    """With the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def framed(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def panel(layout: QLayout, title: str) -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), title)
    area.setObjectName("panel")
    area.setWidget(framed(layout, "content"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def split(name: str, *parts: tuple[QWidget, int], upright: bool = False) -> QSplitter:
    """The window remembers the sizes of a splitter by its name."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setHandleWidth(8)
    splitter.setChildrenCollapsible(False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([size for _, size in parts])
    return splitter


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:  # so that one long word cannot widen the window
        policy = made.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        made.setSizePolicy(policy)
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def say(target: QLabel, text: str, role: str | None = None) -> None:
    """Show text in a label that takes no room while it has none."""
    target.setText(text)
    target.setVisible(bool(text))
    if role is not None:
        set_role(target, role)


class Elided(QLabel):
    """One line that gives way when there is no room."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            " ".join(self.text().split()), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def tip(text: str) -> str:
    """Tooltips guess whether they hold HTML, so they always do."""
    return f"<qt>{html.escape(text[:2000]).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return " ".join(text.split()).replace("&", "&&")


def offer(menu: QMenu, text: str, chosen: Callable[..., object], *arguments: object) -> QAction:
    item = menu.addAction(menu_text(text))
    item.triggered.connect(lambda: chosen(*arguments))
    return item


def button(
    text: str, clicked: Callable[[], object] | QMenu, icon: str = "", *, primary: bool = False
) -> QPushButton:
    made = QPushButton(text, autoDefault=True)  # so that Enter presses it
    made.setProperty("role", "primary" if primary else "")
    if icon:
        theme.set_icon(made, icon, "on_accent" if primary else "text")
    if isinstance(clicked, QMenu):
        clicked.setParent(made, clicked.windowFlags())
        made.setMenu(clicked)
        made.setProperty("menu", True)
    else:
        made.clicked.connect(lambda: clicked())
    return made


def action(
    owner: QWidget, text: str, triggered: Callable[[], object], keys: Keys = "", icon: str = ""
) -> QAction:
    """An action whose keys work while the focus is in `owner`."""
    made = QAction(text, owner)
    made.setShortcut(QKeySequence(keys))
    if not owner.inherits("QMainWindow"):
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shown = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{made.iconText()} ({shown})" if shown else made.iconText())
    if icon:
        theme.set_icon(made, icon)
    made.triggered.connect(lambda: triggered())
    owner.addAction(made)
    return made


def tool(does: QAction, *, text: bool = False) -> QToolButton:
    made = named(QToolButton(), does.iconText())
    made.setIconSize(QSize(18, 18))
    made.setDefaultAction(does)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def text_box(name: str, *, read_only: bool = True) -> QPlainTextEdit:
    box = named(QPlainTextEdit(readOnly=read_only, tabChangesFocus=True), name)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    return box


def empty_state(title: str, text: str, *buttons: QPushButton) -> QWidget:
    labels = label(title, "title"), label(text, "muted", wrap=True)
    for each in labels:
        each.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return framed(column(None, *labels, 6, row(None, *buttons, None), None, margin=24))


class Banner(QFrame):
    """News that needs no answer at once."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = label(wrap=True)
        self._buttons = row()
        self.setLayout(row(8, self.text, self._buttons, 8, margin=6, grow=self.text))
        self.hide()

    def announce(self, text: str, choices: dict[str, Callable[[], object]] | None = None) -> None:
        clear(self._buttons)
        for title, chosen in (choices or {"Dismiss": lambda: None}).items():
            made = button(title, self.hide)
            made.clicked.connect(lambda _=False, chosen=chosen: chosen())
            self._buttons.addWidget(made)
        self.text.setText(text)
        self.show()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
