"""The main window: a rail of screens, the top bar, and what leads from one screen to another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
)
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from benchdesk.gui import dialogs, home, patterns
from benchdesk.gui.background import Background
from benchdesk.gui.document import Document
from benchdesk.gui.engine_list import EngineList
from benchdesk.gui.filing import Filing
from benchdesk.gui.launcher import Launcher
from benchdesk.gui.menus import Menus
from benchdesk.gui.rerun import Rerunner
from benchdesk.gui.running import Running
from benchdesk.gui.top_bar import TopBar
from benchdesk.gui.widgets import Banner, action, column, framed, row, tool
from benchdesk.plan import editing
from benchdesk.plan.model import EngineRef

if TYPE_CHECKING:
    from benchdesk.gui.cluster import ClusterDialog
    from benchdesk.run.console import Entry

_FOLLOW_MS = 250


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.document, self.running = Document(self), Running(self)
        self.banner = Banner()
        self.filing = Filing(self, self.document, self.banner)
        self.launcher = Launcher(self, self.document, self.running, self.banner)
        self.rerunner = Rerunner(self, self.launcher, self.running, self.banner)
        self.rerunner.started.connect(self._follow)
        self.cluster: ClusterDialog | None = None
        self.engines = EngineList(self, self.launcher.is_free)
        self.top_bar = TopBar(
            self.document,
            self.running,
            self.engines,
            self.launcher.run_or_stop,
            lambda: self.go_to("engines"),
            self.choose_place,
        )
        self._stack = QStackedWidget()
        # Each screen is imported and built when it is first shown, so the window appears sooner.
        self._makers: dict[str, Callable[[], QWidget]] = {
            "home": self._home,
            "design": self._design,
            "console": self._console,
            "results": self._results,
            "engines": self._engines,
        }
        self.screens: dict[str, Any] = {}
        self.places = {
            name: action(self, name.title(), partial(self.go_to, name), f"Ctrl+{number}", name)
            for number, name in enumerate(self._makers, 1)
        }
        self.menus = Menus(self)
        body = column(self.top_bar, self.banner, self._stack, spacing=0, grow=self._stack)
        self.setCentralWidget(framed(row(self._rail(), body, spacing=0, grow=body)))
        for signal in (self.document.changed, self.document.history.cleanChanged):
            signal.connect(self._show_title)
        self.engines.changed.connect(self.document.check)
        self.running.started.connect(self._started)
        self.running.finished.connect(self._finished)
        self.launcher.blocked.connect(lambda problem: self.go_to("design").view.reveal(problem))
        self.resize(1280, 720)
        if isinstance(geometry := dialogs.settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def begin(self, file: Path | None) -> None:
        self.document.new()
        self.go_to("design" if file is None and self.filing.recover() else "home")
        if file:
            self.open(file)
        QTimer.singleShot(100, self, lambda: self._screen("design"))  # while the user looks around
        QTimer.singleShot(200, self, self.rerunner.look_back)

    def _rail(self) -> QWidget:
        group = QActionGroup(self)
        self.rail = {}
        for name, place in self.places.items():
            place.setCheckable(True)
            group.addAction(place)
            made = self.rail[name] = tool(place)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setIconSize(QSize(22, 22))
        return framed(column(*self.rail.values(), None, margin=6, spacing=4), "rail")

    def _screen(self, name: str) -> Any:
        if name not in self.screens:
            self.screens[name] = self._makers[name]()
            self._stack.addWidget(self.screens[name])
            for splitter in self.screens[name].findChildren(QSplitter):
                if isinstance(
                    sizes := dialogs.settings().value(f"split/{splitter.objectName()}"), QByteArray
                ):
                    splitter.restoreState(sizes)
        return self.screens[name]

    def go_to(self, name: str) -> Any:
        screen = self._screen(name)
        self.places[name].setChecked(True)
        self._stack.setCurrentWidget(screen)
        screen.setFocus()
        if name == "results" and self.running.active and self.running.out.exists():
            screen.open(self.running.out)
        return screen

    def _home(self) -> QWidget:
        screen = home.HomeScreen()
        screen.example_wanted.connect(self.run_example)
        screen.new_wanted.connect(self.new)
        screen.pattern_wanted.connect(self.start_from)
        screen.open_wanted.connect(self.open)
        return screen

    def _design(self) -> QWidget:
        from benchdesk.gui.design.screen import DesignScreen

        screen = DesignScreen(
            self.document, self.running, self.launcher.may_run, (self.menus.undo, self.menus.redo)
        )
        self.menus.edit.addSeparator()
        self.menus.edit.addActions([screen.add_action, screen.try_action])
        screen.commands.fill(self.menus.edit)
        self.document.show(self.document.state)
        return screen

    def _console(self) -> QWidget:
        from benchdesk.gui.console.screen import ConsoleScreen

        screen = ConsoleScreen(self.engines)
        screen.keep_wanted.connect(self._keep)
        return screen

    def _results(self) -> QWidget:
        from benchdesk.gui.results.screen import ResultsScreen

        screen = ResultsScreen(self.rerunner)
        screen.example_wanted.connect(self.run_example)
        return screen

    def _engines(self) -> QWidget:
        from benchdesk.gui.engines.screen import EnginesScreen

        return EnginesScreen(self.engines, self.running)

    def new(self, pattern: Path | None = None) -> None:
        if self.filing.new(pattern):
            self.go_to("design")

    def open(self, path: Path | None = None) -> None:
        kinds = "Benchmarks and runs (*.ben *.benrun);;All files (*)"
        for chosen in [path] if path else dialogs.choose_file(self, "Open", kinds):
            if chosen.suffix == ".benrun":
                self.go_to("results").open(chosen)
            elif self.filing.open(chosen):
                self.go_to("design")

    def start_from(self, pattern: patterns.Pattern) -> None:
        if pattern.file:
            self.new(pattern.file)
        elif benchmark := patterns.ask(pattern, self, self.engines):
            self.open(benchmark)

    def choose_place(self) -> None:
        from benchdesk.gui.cluster import ClusterDialog

        self.cluster = self.cluster or ClusterDialog(self, self.running)
        self.cluster.show()
        self.cluster.raise_()

    def _started(self) -> None:
        if self.running.benchmark and self.running.benchmark.get("competition"):
            self._follow()

    def _follow(self) -> None:
        """Show the run that has just been started, once it has measured something."""
        running = self.running
        if running.active and not (running.status and running.status.done):
            QTimer.singleShot(_FOLLOW_MS, self, self._follow)
        elif running.active and running.out.exists():  # if it has ended, `_finished` shows it
            self.open(running.out)

    def run_example(self) -> None:
        if self.launcher.is_free() and self.filing.new(home.EXAMPLE):
            self.go_to("design")
            self.launcher.run_or_stop()

    def _keep(self, entry: "Entry") -> None:
        from benchdesk.plan.rebasing import Rebaser

        document, benchmark = self.document, self.document.benchmark
        rebaser = Rebaser(Path.cwd(), benchmark.folder, absolute_too=document.path is not None)
        *needs, step = rebaser.steps((*entry.before, entry.step))
        edit = editing.append_with_needs(benchmark.steps, needs, step)
        # An empty benchmark's engine is only a suggestion.
        refs = {ref.name: ref for ref in benchmark.engines if benchmark.steps}
        refs |= {t.engine: EngineRef(t.engine) for t in entry.trials if t.engine not in refs}
        document.change(
            "Add from the console",
            replace(benchmark, steps=edit.steps, engines=tuple(refs.values())),
        )
        document.select(edit.selection[-1:] if not document.state.unread else [])
        self.go_to("design")

    def _finished(self, error: str) -> None:
        if error:
            self.banner.announce(error)
        if not self.running.out.exists():
            return
        out = self.running.out
        # Whoever has gone on to other work is not pulled away from it.
        if (
            self.launcher.edited_since_start
            or self.places["console"].isChecked()
            or self.places["engines"].isChecked()
        ):
            self.banner.announce(
                error or "The run has ended.", {"Show the results": lambda: self.open(out)}
            )
        else:
            self.open(out)

    def _show_title(self) -> None:
        name = self.document.path.name if self.document.path else self.document.benchmark.name
        self.setWindowTitle(f"{name}[*] – benchdesk")
        self.setWindowModified(self.document.modified)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.document.check()  # files may have come or gone meanwhile

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            any(url.path().endswith((".ben", ".benrun")) for url in event.mimeData().urls())
        )

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        detail = "What has been measured is kept."
        busy = self.running.active and not dialogs.ask(
            self, "A run is going on.", detail, "Stop and quit"
        )
        if busy or not self.filing.may_discard():
            event.ignore()
            return
        settings = dialogs.settings()
        settings.setValue("geometry", self.saveGeometry())
        for splitter in self.findChildren(QSplitter):
            settings.setValue(f"split/{splitter.objectName()}", splitter.saveState())
        self.shut_down()

    def shut_down(self) -> None:
        """End every process and thread that the window has started."""
        self.running.blockSignals(True)
        self.running.stop(wait=True)
        if self.cluster:
            self.cluster.shut_down()
        for background in self.findChildren(Background):
            background.close()
        self.document.history.blockSignals(True)  # it signals as it is destroyed
