"""The main window's menus."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from benchdesk.gui import dialogs, home, patterns, theme
from benchdesk.gui.widgets import action, offer

if TYPE_CHECKING:
    from benchdesk.gui.window import Window

_Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        history = window.document.history
        self.undo = action(window, "&Undo", history.undo, _Key.Undo, "undo")
        self.redo = action(window, "&Redo", history.redo, "Ctrl+Shift+Z", "redo")
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        for each, signal in (
            (self.undo, history.canUndoChanged),
            (self.redo, history.canRedoChanged),
        ):
            each.setEnabled(False)
            signal.connect(each.setEnabled)
        file = window.menuBar().addMenu("&File")
        file.addAction(action(window, "&New", window.new, _Key.New))
        starts = file.addMenu("Start from a &pattern")
        for pattern in patterns.patterns():
            offer(starts, pattern.title + "…" * (not pattern.file), window.start_from, pattern)
        file.addAction(action(window, "&Open…", window.open, _Key.Open, "open"))
        recent = file.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._offer_recent(recent))
        file.addSeparator()
        file.addAction(action(window, "&Save", window.filing.save, _Key.Save, "save"))
        file.addAction(action(window, "Save &as…", window.filing.save_as, "Ctrl+Shift+S"))
        file.addSeparator()
        file.addAction(action(window, "Run or s&top", window.launcher.run_or_stop, "Ctrl+R", "run"))
        file.addAction(action(window, "Run on a &cluster…", window.choose_place))
        file.addAction(action(window, "&Quit", window.close, "Ctrl+Q"))
        self.edit = window.menuBar().addMenu("&Edit")
        self.edit.addActions([self.undo, self.redo])
        view = window.menuBar().addMenu("&View")
        view.addActions(list(window.places.values()))
        view.addSeparator()
        looks = QActionGroup(window)
        for choice in theme.CHOICES:
            look = QAction(f"{choice.title()} colours", looks, checkable=True)
            look.setChecked(choice == dialogs.settings().value("theme", "system"))
            look.triggered.connect(lambda _=False, choice=choice: self._choose_theme(choice))
        view.addActions(looks.actions())

    def _offer_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in home.recent()[:12]:
            offer(menu, path.name, self._window.open, path)
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    @staticmethod
    def _choose_theme(choice: str) -> None:
        dialogs.settings().setValue("theme", choice)
        theme.apply(choice)
