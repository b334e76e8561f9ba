"""The Console screen: one command at a time, on an engine that remembers."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QSpinBox, QStackedWidget, QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.gui import theme, widgets
from benchdesk.gui.background import Background
from benchdesk.gui.console.composer import Composer
from benchdesk.gui.console.details import Details
from benchdesk.gui.design.rows import plain_sentence
from benchdesk.gui.engine_list import EngineList
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import action, button, column, framed, label, named, row, say
from benchdesk.plan import files
from benchdesk.plan.editing import Steps
from benchdesk.plan.settings import SETTINGS
from benchdesk.run import console
from benchdesk.run.console import Entry
from benchdesk.run.workbench import Workbench


class ConsoleScreen(QWidget):
    keep_wanted = Signal(object)  # an entry, for the benchmark

    def __init__(self, engines: EngineList) -> None:
        super().__init__()
        self._engines = engines
        self.state: Steps = ()
        self.background = Background(self, measures=True)
        self._bench = Workbench(self.background.stop)
        self.background.last_rites = self._bench.close
        self.engine = named(QComboBox(), "Engine")
        self.engine.setMinimumWidth(150)
        self._loaded = widgets.Elided("muted")
        self._limit = named(QLineEdit(str(SETTINGS["timeout"].default)), "Time limit")
        self._limit.setMaximumWidth(70)
        self.fresh = button("Start fresh", lambda: self._set_state(()), "reset")
        self.composer = Composer()
        self.go = button("Send", self._send_or_cancel, "run", primary=True)
        self.go.setToolTip("Ctrl+Enter")
        self.note = label(wrap=True)
        self.history = Table("History", stretch=0)
        self.details = Details()
        self._lower = QStackedWidget()
        self._lower.addWidget(
            widgets.empty_state(
                "Time one command",
                "Pick an engine and load a file. Then ask, classify, and ask again: "
                "the engine remembers what it has done.",
            )
        )
        self._lower.addWidget(
            widgets.split(
                "console", (self.history, 480), (framed(column(self._actions(), self.details)), 660)
            )
        )
        top = row(
            label("Engine", "heading"),
            self.engine,
            self._loaded,
            label("Time limit"),
            self._limit,
            self.fresh,
            grow=self._loaded,
        )
        compose = row(self.composer, column(self.go, None), grow=self.composer)
        self.setLayout(
            column(top, compose, self.note, self._lower, margin=14, spacing=10, grow=self._lower)
        )
        self.setFocusProxy(self.composer)

        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            action(self, "Send", self.send, keys)
        action(self, "Cancel", self.background.cancel, "Esc")
        self.composer.entered.connect(self.send)
        self.history.chosen.connect(self._show_entry)
        self.history.activated.connect(lambda: self.composer.display(self.history.current.step))
        self.background.busy_changed.connect(self._show_busy)
        engines.changed.connect(self._list_engines)
        self._list_engines()
        self._set_state(())
        self._keeps_history = True
        try:
            self.entries = console.load_history()
            say(self.note, "")
        except BenchdeskError as error:
            self.entries, self._keeps_history = [], False
            say(self.note, str(error), "warning")
        self._list_entries(len(self.entries) - 1)

    def _actions(self) -> QWidget:
        self.times = named(QSpinBox(minimum=2, maximum=1000, value=10, suffix=" times"), "Repeats")
        self.others = QMenu()
        self.others.aboutToShow.connect(self._offer_others)
        self.again = button(
            "Run again", lambda: self._perform(Entry(self.state, self.history.current.step))
        )
        self.again.setToolTip("Once more, on the engine as it is now, caches and all")
        self.repeat = button("Repeat", self._repeat)
        self.repeat.setToolTip(
            "After a warm-up, each time from the state that the command first met"
        )
        self.keep = button(
            "Add to benchmark", lambda: self.keep_wanted.emit(self.history.current), "add"
        )
        self._entry_actions = framed(
            row(
                self.again,
                self.repeat,
                self.times,
                button("Try on", self.others),
                None,
                self.keep,
                spacing=6,
            )
        )
        return self._entry_actions

    def _list_engines(self) -> None:
        chosen = self.engine.currentText() or "hermit"
        self.engine.clear()
        self.engine.addItems(list(self._engines.ready))
        self.engine.setCurrentText(chosen)

    def _offer_others(self) -> None:
        self.others.clear()
        entry, place = self.history.current, self._place
        for name, engine in self._engines.ready.items():
            # The same protocol as the times that it will stand beside.
            repeats = len(entry.trials[0].times) if entry.trials[0].spread_text else 0
            item = widgets.offer(self.others, name, self._perform, entry, name, repeats, place)
            item.setEnabled(engine.can(entry.step.kind))

    @property
    def _place(self) -> int:
        return len(self.entries) - 1 - self.history.currentIndex().row()

    def _set_state(self, state: Steps) -> None:
        self.state = state
        done = [plain_sentence(step) for step in state]
        self._loaded.setText(f"So far: {' › '.join(done)}" if done else "Nothing is loaded.")
        self._loaded.setToolTip(widgets.tip("\n".join(done)))
        entries = [entry for step in state if step.kind == "load" for entry in step.get("load")]
        try:
            self.composer.vocabulary.use(tuple(map(str, files.find(entries, Path.cwd()))))
        except BenchdeskError as error:
            say(self.note, str(error), "error")

    def _send_or_cancel(self) -> None:
        self.background.cancel()
        self.send()

    def send(self) -> None:
        if self.composer.take_typed():
            self._perform(Entry(self.state, self.composer.step))
        else:
            say(self.note, "That is no command. Pick one from the list.", "error")

    def _repeat(self) -> None:
        engine = self.details.trials.current.engine
        self._perform(self.history.current, engine, self.times.value(), self._place)

    def _perform(
        self, entry: Entry, name: str = "", repeats: int = 0, place: int | None = None
    ) -> None:
        """Without a `place` in the history, the command is new and becomes part of the state."""
        name, limit = name or self.engine.currentText(), self._limit.text()
        if self.background.busy or not self._engines.is_free():
            return
        if name not in self._engines.known:
            say(self.note, f"There is no engine {name} any more.", "error")
            return
        engine = self._engines.known[name]

        def done(result: Entry) -> None:
            say(self.note, "")
            if place is None:
                self.entries.append(result)
                if result.succeeded:
                    self._set_state((*result.before, result.step))
            else:
                self.entries[place] = result
            self._list_entries(len(self.entries) - 1 if place is None else place, name)
            self._save()

        say(self.note, f"{name}: {plain_sentence(entry.step)}…", "muted")
        self.background.start(
            lambda: console.perform(self._bench, entry, engine, limit, repeats),
            done,
            lambda message: say(self.note, message, "error"),
        )

    def _save(self) -> None:
        for place, old in enumerate(self.entries[:-20]):  # answers can be large
            if any(trial.body for trial in old.trials) and place != self._place:
                self.entries[place] = replace(
                    old, trials=tuple(replace(t, body=None) for t in old.trials)
                )
        try:
            if self._keeps_history:
                console.save_history(self.entries)
        except BenchdeskError as error:
            say(self.note, str(error), "warning")

    def _show_busy(self, busy: bool) -> None:
        self.go.setText("Cancel" if busy else "Send")
        theme.set_icon(self.go, "stop" if busy else "run", "on_accent")
        self.fresh.setEnabled(not busy)

    def _list_entries(self, chosen: int, engine: str = "") -> None:
        self._lower.setCurrentIndex(bool(self.entries))
        self.history.fill(("Command", "Engine", "Time", "Answer"), self.entries[::-1], _cells)
        if self.entries:
            self.history.selectRow(len(self.entries) - 1 - chosen)
            self.details.display(self.entries[chosen], engine)

    def _show_entry(self) -> None:
        if entry := self.history.current:
            self.details.display(entry)


def _cells(entry: Entry) -> list[str | Text]:
    first = entry.trials[0]
    own = [trial for trial in entry.trials if trial.engine == first.engine]
    failed = next((trial for trial in own if trial.status != "ok"), None)
    others = len({trial.engine for trial in entry.trials}) - 1
    return [
        plain_sentence(entry.step),
        f"{first.engine} +{others}" if others else first.engine,
        Text(failed.status, "error")
        if failed
        else f"{len(own)} timings"
        if own[1:]
        else first.time_text,
        "" if own[1:] else first.answer_text,
    ]
