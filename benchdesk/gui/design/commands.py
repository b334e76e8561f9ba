"""Every edit of the step list as an action, with its key."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from benchdesk.gui.design.view import StepView
from benchdesk.gui.document import Document
from benchdesk.gui.widgets import Keys, action
from benchdesk.plan import editing
from benchdesk.plan.editing import Edit, Steps
from benchdesk.plan.model import StepPath
from benchdesk.plan.rebasing import Rebaser

Operation = Callable[[Steps, Iterable[StepPath]], Edit]
_Key = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, view: StepView, document: Document) -> None:
        super().__init__(view)
        self._view, self._document = view, document
        self._copied, self._copied_from = "", document.benchmark.folder
        self.on_toolbar = [
            self._edit("Move up", editing.move_up, "Alt+Up", "up"),
            self._edit("Move down", editing.move_down, "Alt+Down", "down"),
            self._edit("Move out of the loop", editing.outdent, "Alt+Left", "outdent"),
            self._edit("Move into the loop", editing.indent, "Alt+Right", "indent"),
            self._edit("Wrap in For each", self._wrapper("for-each"), "Ctrl+G", "for-each"),
            self._edit("Wrap in Repeat", self._wrapper("repeat"), "Ctrl+Shift+G", "repeat"),
            self._edit("Duplicate", editing.duplicate, "Ctrl+D", "duplicate"),
            self._edit("Disable or enable", editing.toggle, "Ctrl+/", "disable"),
            self._edit("Delete", editing.delete, "Del", "delete"),
        ]
        self.on_toolbar[-1].setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self._others = [
            self._edit("Remove the loop, keep its steps", editing.unwrap, "Ctrl+U"),
            self._edit("Cut", self._cut, _Key.Cut),
            self._edit("Copy", self._copy, _Key.Copy),
        ]
        self._paste_action = action(view, "Paste", self._paste, _Key.Paste)
        document.changed.connect(self._enable)
        document.selected.connect(self._enable)

    def fill(self, menu: QMenu) -> QMenu:
        menu.addActions([*self._others[1:], self._paste_action])
        menu.addSeparator()
        menu.addActions([*self.on_toolbar[:6], self._others[0], *self.on_toolbar[6:]])
        return menu

    def _edit(self, title: str, operation: Operation, keys: Keys, icon: str = "") -> QAction:
        def perform() -> None:
            state = self._document.state
            self._document.edit(title, operation(state.benchmark.steps, state.selection))
            self._view.setFocus()

        return action(self._view, title, perform, keys, icon)

    def _enable(self) -> None:
        state = self._document.state
        for each in (*self.on_toolbar, *self._others):
            each.setEnabled(bool(state.selection) and not state.unread)

    @staticmethod
    def _wrapper(kind: str) -> Operation:
        def wrap(steps: Steps, paths: Iterable[StepPath]) -> Edit:
            chosen = editing.outermost(paths)
            return editing.wrap(
                steps, chosen, editing.new_step(kind, editing.variables(steps, chosen[0]))
            )

        return wrap

    def _copy(self, steps: Steps, paths: Iterable[StepPath]) -> Edit:
        chosen = editing.outermost(paths)
        self._copied = editing.to_text([editing.at(steps, path) for path in chosen])
        self._copied_from = self._document.benchmark.folder
        QGuiApplication.clipboard().setText(self._copied)
        return Edit(steps, chosen)

    def _cut(self, steps: Steps, paths: Iterable[StepPath]) -> Edit:
        return editing.delete(*self._copy(steps, paths))

    def _paste(self) -> None:
        document, text = self._document, QGuiApplication.clipboard().text()
        steps = editing.from_text(text)
        if text == self._copied and steps:
            steps = Rebaser(self._copied_from, document.benchmark.folder).steps(steps)
        document.foreign = True
        if steps:
            place = self._view.insertion_place()
            document.edit("Paste", editing.insert(document.benchmark.steps, place, steps))
