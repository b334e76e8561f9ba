"""The Design screen: the steps on the left, the selected one on the right."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QToolButton, QWidget

from benchdesk.gui.design.add_menu import AddMenu
from benchdesk.gui.design.commands import Commands
from benchdesk.gui.design.input_facts import InputFacts
from benchdesk.gui.design.inspector import Inspector
from benchdesk.gui.design.text_view import TextView
from benchdesk.gui.design.try_box import TryBox
from benchdesk.gui.design.view import StepView
from benchdesk.gui.document import Document
from benchdesk.gui.running import Running
from benchdesk.gui.widgets import (
    Elided,
    action,
    button,
    column,
    framed,
    label,
    row,
    say,
    split,
    tool,
)
from benchdesk.plan import editing
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import StepPath
from benchdesk.units import counted

if TYPE_CHECKING:
    from benchdesk.run.job import Job


class DesignScreen(QWidget):
    def __init__(
        self,
        document: Document,
        running: Running,
        may_run: Callable[["Job"], bool],
        history: tuple[QAction, QAction],
    ) -> None:
        super().__init__()
        self._document, self._running = document, running
        self.view = StepView(document)
        self.commands = Commands(self.view, document)
        self.text = TextView(document)
        self.try_box = TryBox(document, may_run)
        self.inspector = Inspector(document, self.try_box, InputFacts(running))
        self._side = QStackedWidget()
        self._side.addWidget(self.inspector)
        self._side.addWidget(self.text)
        self.add_menu = AddMenu(self)
        self._place: StepPath = (0,)
        self._size, self._problems = Elided("muted"), label()
        footer = row(6, self._size, self._problems, 6, margin=8, grow=self._size)
        left = column(self._toolbar(history), self.view, framed(footer, "footer"), spacing=0)
        self.setLayout(column(split("design", (framed(left), 760), (self._side, 420))))
        self.setFocusProxy(self.view)

        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(
            lambda point: self._menu.popup(self.view.viewport().mapToGlobal(point))
        )
        self.view.add_wanted.connect(self._offer_steps)
        self.view.field_wanted.connect(self._focus_field)
        self.add_menu.chosen.connect(self._add)
        action(self.inspector, "Back to the steps", self.view.setFocus, "Esc")
        document.changed.connect(self._changed)
        document.checked.connect(self._show_findings)
        running.progressed.connect(self._show_progress)
        self.hideEvent(QHideEvent())

    def _toolbar(self, history: tuple[QAction, QAction]) -> QWidget:
        self.add_action = action(self, "Add step", self._add_here, "Ctrl+K", "add")
        self.try_action = action(self, "Try up to here", self.try_box.start, "Ctrl+T")
        self.text_action = action(self, "Text", self._switch_side, "Ctrl+Shift+T", "text")
        self.text_action.setCheckable(True)
        settings = action(self, "Settings", self._show_settings, "Ctrl+,", "settings")
        for each in (self.add_action, self.try_action, self.text_action, settings):
            each.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        self._add_button = button("Add step", self._add_here, "add")
        self._add_button.setToolTip(self.add_action.toolTip())
        self._menu = self.commands.fill(QMenu(self))
        more = tool(action(self, "All edits", lambda: None, icon="more"))
        more.setMenu(self._menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        edits = [tool(each) for each in self.commands.on_toolbar]
        parts = [*edits[:4], 8, *edits[4:], more, 8, *map(tool, history), None]
        texts = tool(settings, text=True), tool(self.text_action, text=True)
        return framed(row(4, self._add_button, 8, *parts, *texts, margin=10, spacing=1))

    def showEvent(self, event: QShowEvent) -> None:
        for each in (self.add_action, self.try_action):  # the menu bar has them too
            each.setEnabled(True)

    def hideEvent(self, event: QHideEvent) -> None:
        for each in (self.add_action, self.try_action):
            each.setEnabled(False)

    def _add_here(self) -> None:
        corner = self._add_button.mapToGlobal(self._add_button.rect().bottomLeft())
        self._offer_steps(self.view.insertion_place(), corner)

    def _offer_steps(self, place: StepPath, point: QPoint) -> None:
        if not self._document.state.unread:
            self._place = place
            self.add_menu.open_at(point)

    def _add(self, kind: str) -> None:
        steps = self._document.benchmark.steps
        step = editing.new_step(kind, editing.variables(steps, self._place))
        self._document.edit(f"Add {KINDS[kind].title}", editing.insert(steps, self._place, [step]))
        if KINDS[kind].argument and kind not in step.values:
            self._focus_field(kind)
        else:
            self.view.setFocus()

    def _focus_field(self, name: str) -> None:
        self._show_text(False)
        self.inspector.form.focus(name)

    def _show_settings(self) -> None:
        self._document.select([])
        self._focus_field("")

    def _show_text(self, shown: bool) -> None:
        self.text_action.setChecked(shown)
        self._side.setCurrentIndex(int(shown))

    def _switch_side(self) -> None:
        self._show_text(self.text_action.isChecked())
        (self.text if self.text_action.isChecked() else self.view).setFocus()

    def _changed(self) -> None:
        if self._document.state.unread:
            self._show_text(True)
        self._show_progress()

    def _show_findings(self) -> None:
        assert self._document.outline is not None
        job = self._document.outline.job
        errors, warnings = len(job.errors), len(job.problems) - len(job.errors)
        found = [counted(n, noun) for n, noun in ((errors, "problem"), (warnings, "warning")) if n]
        role = "error" if errors else "warning" if warnings else "good"
        blank = not job.benchmark.steps and job.benchmark.node is not None
        say(self._problems, "" if blank else ", ".join(found) or "No problems", role)
        self._size.setText(job.size_text if job.measurements else "")
        self._show_progress()

    def _show_progress(self) -> None:
        outline, running = self._document.outline, self._running.benchmark
        same = (
            outline
            and running
            and self._document.settled
            and outline.job.benchmark.steps == running.steps
        )
        status = self._running.status if same else None
        if status != self.view.painter.status:
            self.view.painter.status = status
            self.view.viewport().update()
