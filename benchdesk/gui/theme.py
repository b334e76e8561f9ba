"""Colours, the style sheet and icons, in light and dark."""

import json
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from benchdesk.paths import bundled

CHOICES = ("system", "light", "dark")
_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window, _Role.AlternateBase),
    "surface": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "border": (_Role.Mid, _Role.Dark),
    "accent": (_Role.Highlight, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
    "link": (_Role.Link,),
}


class _Changes(QObject):
    changed = Signal()


_changes = _Changes()
changed = _changes.changed
_colours: dict[str, str] = {}


def colour(name: str) -> QColor:
    return QColor(_colours[name])


def apply(choice: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice != "light" and system_is_dark)
    colours = json.loads(bundled("ui", "dark.json" if dark else "light.json").read_text())
    if colours == _colours:
        return
    if not _colours:
        app.setStyle("Fusion")
    _colours.update(colours)
    palette = QPalette(colour("surface"), colour("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, colour(name))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("muted"))
    app.setPalette(palette)
    app.setStyleSheet(Template(bundled("ui", "style.qss").read_text()).substitute(colours))
    for widget in app.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAction | QAbstractButton) and target.property("drawing"):
                set_icon(target, *target.property("drawing").split())
    changed.emit()


def set_icon(target: QAction | QAbstractButton, name: str, tint: str = "text") -> None:
    """Give an icon that follows the theme."""
    target.setProperty("drawing", f"{name} {tint}")
    target.setIcon(icon(name, tint))


def icon(name: str, tint: str = "text") -> QIcon:
    return _icon(name, _colours[tint], _colours["border"])


@cache
def _icon(name: str, normal: str, disabled: str) -> QIcon:
    file = bundled("resources", "icons", f"{name}.svg")
    drawing = (file if file.exists() else file.with_stem("console")).read_text()
    made = QIcon()
    for mode, ink in (
        (QIcon.Mode.Normal, normal),
        (QIcon.Mode.Selected, normal),
        (QIcon.Mode.Disabled, disabled),
    ):
        renderer = QSvgRenderer(QByteArray(drawing.replace("currentColor", ink).encode()))
        for side in (18, 36, 72):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            made.addPixmap(pixmap, mode)
    return made
