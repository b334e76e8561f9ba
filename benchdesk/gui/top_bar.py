"""The bar that always shows the benchmark's name, its engines, and Run or Stop."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu, QProgressBar

from benchdesk.gui import theme
from benchdesk.gui.document import Document
from benchdesk.gui.engine_list import EngineList
from benchdesk.gui.running import Running, clock_text
from benchdesk.gui.widgets import (
    Elided,
    button,
    column,
    framed,
    label,
    menu_text,
    named,
    offer,
    row,
)
from benchdesk.plan.model import EngineRef


class _TickMenu(QMenu):
    """Stays open while several items are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.actionAt(event.position().toPoint())
        if item and item.isCheckable():
            item.trigger()
        else:
            super().mouseReleaseEvent(event)


class TopBar(QFrame):
    def __init__(
        self,
        document: Document,
        running: Running,
        engines: EngineList,
        run_or_stop: Callable[[], None],
        manage_engines: Callable[[], None],
        choose_place: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self._document, self._running, self._engines = document, running, engines
        self._manage_engines, self._choose_place = manage_engines, choose_place
        self.place = button("On a cluster", choose_place)
        self.place.hide()
        running.moved.connect(lambda: self.place.setVisible(bool(running.cluster)))
        self.name, self._saved = Elided("title"), label(role="muted")
        self.menu = _TickMenu()
        self.menu.aboutToShow.connect(self._offer_engines)
        self.engines = button("", self.menu, "engines")
        self.engines.setAccessibleName("Engines of this benchmark")
        self.run = button("Run", run_or_stop, "run", primary=True)
        self.run.setMinimumWidth(92)
        self.run.setToolTip("Run or stop the benchmark (Ctrl+R)")
        self.doing = Elided("muted")
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self._count = label(role="muted")
        self._progress = framed(
            column(row(self.doing, self._count, grow=self.doing), self.bar, spacing=3)
        )
        self._progress.setFixedWidth(440)
        self._progress.hide()
        self.setFixedHeight(self.fontMetrics().height() + 38)
        self.setLayout(
            row(
                8,
                self.name,
                self._saved,
                None,
                self._progress,
                8,
                self.engines,
                self.place,
                self.run,
                6,
                margin=8,
            )
        )
        for signal in (document.changed, document.filed, document.history.cleanChanged):
            signal.connect(self._show_document)
        running.progressed.connect(self._show_progress)

    def _show_document(self) -> None:
        benchmark = self._document.benchmark
        self.name.setText(benchmark.name)
        self._saved.setText("edited" if self._document.modified else "")
        names = [ref.name for ref in benchmark.engines]
        text = ", ".join(names) if len("".join(names)) < 32 else f"{len(names)} engines"
        self.engines.setText(menu_text(text) or "Choose engines")

    def _offer_engines(self) -> None:
        self.menu.clear()
        refs = {ref.name: ref for ref in self._document.benchmark.engines}
        for name in dict.fromkeys([*self._engines.ready, *refs]):
            item = offer(self.menu, name, self._toggle, refs.get(name, EngineRef(name)))
            item.setCheckable(True)
            item.setChecked(name in refs)
        self.menu.addSeparator()
        self.menu.addAction("More engines and versions…", self._manage_engines)
        self.menu.addAction("Run on a cluster…", self._choose_place)

    def _toggle(self, chosen: EngineRef) -> None:
        benchmark = self._document.benchmark
        refs = [ref for ref in benchmark.engines if ref.name != chosen.name]
        refs += [chosen] * (len(refs) == len(benchmark.engines))
        self._document.change("Choose engines", replace(benchmark, engines=tuple(refs)))

    def _show_progress(self) -> None:
        status = self._running.status
        if self._progress.isHidden() == (status is not None):
            self._progress.setVisible(status is not None)
            self.run.setText("Stop" if status else "Run")
            theme.set_icon(self.run, "stop" if status else "run", "on_accent")
        if status:
            self.bar.setRange(0, max(status.total, 1))
            self.bar.setValue(status.done)
            self.doing.setText(status.text)
            left = f"{clock_text(status.left_s)} left" if status.left_s is not None else ""
            self._count.setText(left)
