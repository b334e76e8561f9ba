"""One engine: its version, its options, and a test of it."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton, QWidget

from benchdesk.engines import catalogue
from benchdesk.engines.kinds import devices
from benchdesk.engines.kinds.registry import KINDS
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.gui.background import Background
from benchdesk.gui.engine_list import EngineList, lack_of
from benchdesk.gui.forms.context import Context
from benchdesk.gui.forms.form import Form
from benchdesk.gui.widgets import button, column, label, row, say, text_box
from benchdesk.paths import home
from benchdesk.plan import editing
from benchdesk.plan.fields import Field, Value
from benchdesk.plan.kinds import KINDS as STEPS
from benchdesk.plan.model import EngineRef
from benchdesk.run.selftest import Report, try_engine

_NAME = Field("name", "text", "Name", "What benchmarks and results call it.")
_ALWAYS_SHOWN = 4


class EngineDetails(QWidget):
    """An edit is stored as soon as it makes a valid engine."""

    stored = Signal(str)
    tested = Signal(object, object)  # the engine and the report

    def __init__(self, engines: EngineList) -> None:
        super().__init__()
        self._engines = engines
        self.ref = EngineRef("")
        self.stored_as: str | None = None
        self._editable = False
        self._first: list[Field] = []
        self.engine: Engine | None = None
        self.background = Background(self, measures=True)
        self.title, self._about = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.test = button("Test", self._test, "consistency", primary=True)
        self.buttons = row(spacing=6)
        self.server_place = column()
        self.problem, self.result = label(role="warning", wrap=True), label(wrap=True)
        self.log = text_box("The log of the test")
        self.log.setFixedHeight(130)
        self._fixed = label("A preset stays as it is. Duplicate it to change its options.", "muted")
        self.form, self.more = Form(columns=2), Form(columns=2)
        self._more_button: QPushButton = button("More options", self._show_more)
        self.setLayout(
            column(
                self.title,
                self._about,
                row(self.test, self.buttons, None, spacing=6),
                self.problem,
                self.result,
                self.log,
                self.server_place,
                8,
                self._fixed,
                self.form,
                row(self._more_button, None),
                self.more,
                None,
            )
        )
        for form in (self.form, self.more):
            form.edited.connect(self._edited)
        self.form.finished.connect(self._store_name)
        self.background.busy_changed.connect(
            lambda busy: self.test.setText("Cancel" if busy else "Test")
        )

    def display(self, ref: EngineRef, *, own: bool, stored: bool = True) -> None:
        self.background.cancel()
        self.ref, self._editable = ref, own
        self.stored_as = ref.name if stored else None
        self._first = []
        for each in (self.result, self.log, self.more):
            each.hide()
        self._fixed.setVisible(not own)
        self._show()

    def _show_more(self) -> None:
        self.more.show()
        self._more_button.hide()
        self.more.focus()

    def _show(self) -> str:
        """Show the engine as it has been typed, and return what keeps it from being stored."""
        ref, presets = self.ref, catalogue.presets()
        base = presets.get(str(ref.values.get("preset", ref.name)))
        kind = (
            KINDS.get(str(ref.values.get("kind"))) or (base or self._engines.known[ref.name]).kind
        )
        inherited = base.values if base and "kind" not in ref.values else {}
        values = {**inherited, **ref.values, "name": ref.name}
        fields = list(kind.fields.values())
        self._first = self._first or [
            each
            for place, each in enumerate(fields)
            if (place < min(_ALWAYS_SHOWN, len(kind.own_fields)) and self._editable)
            or each.required
            or each.name in devices.ASKED.get(str(values.get("device")), ())
            or (each.name in values and each.name not in ("description", "family"))
            or (each.name == "ssh" and self._editable)
        ]
        self.form.display([_NAME] * self._editable + self._first, values, Context())
        self.more.display([each for each in fields if each not in self._first], values, Context())
        self.form.setEnabled(self._editable)
        self._more_button.setVisible(self._editable and self.more.isHidden())
        fault = self._resolve(presets)
        tasks = self.engine.abilities.tasks if self.engine else ()
        able = ", ".join(step.title for name, step in STEPS.items() if name in tasks)
        self.title.setText(ref.name)
        self._about.setText(f"{values.get('description') or kind.help}\n{able}".strip())
        lack = lack_of(self.engine) if self.engine else ""
        say(self.problem, f"Not saved yet. {fault}" if fault else lack)
        self.test.setEnabled(not fault and (self._editable or not lack))
        return fault

    def _resolve(self, presets: dict[str, Engine]) -> str:
        self.engine = None
        taken = {name.casefold() for name in self._engines.known if name != self.stored_as}
        if not self.ref.name or self.ref.name.casefold() in taken:
            return "Give it a name that no other engine has."
        try:
            self.engine = catalogue.resolve(self.ref, presets, home())
        except catalogue.EngineError as error:
            return f"{error.problems[0].message} {error.problems[0].fix}"
        return ""

    def _edited(self, name: str, value: Value) -> None:
        if name == "name":
            self.ref = replace(self.ref, name=str(value))
            self._show()  # stored when the typing ends, or each prefix would be a name in its turn
            return
        self.ref = replace(self.ref, values=editing.changed(self.ref.values, name, value))
        self.result.hide()
        if name == "jars" and not self._show() and self.engine and "factory" in self.engine.values:
            found = {"factory": self.engine.values["factory"]}  # so that it is looked for once
            self.ref = replace(self.ref, values={**self.ref.values, **found})
        self.store()

    def _store_name(self) -> None:
        if self._editable and self.stored_as != self.ref.name:
            self.store()

    def hideEvent(self, event: QHideEvent) -> None:
        self._store_name()

    def store(self) -> None:
        if self._show():
            return
        old, self.stored_as = self.stored_as, self.ref.name
        try:
            self._engines.replace(old, [self.ref])
        except BenchdeskError as error:
            self.stored_as = old
            say(self.problem, f"Not saved. {error}")
        else:
            self.stored.emit(self.ref.name)

    def _test(self) -> None:
        engine = self.engine
        if self.background.busy:
            self.background.cancel()
        elif engine and self._engines.is_free():
            self.log.hide()
            say(self.result, "Testing…", "muted")
            self.background.start(
                lambda: try_engine(engine, self.background.stop),
                lambda report: self._report(engine, report),
                lambda message: say(self.result, message if engine == self.engine else "", "muted"),
            )

    def _report(self, engine: Engine, report: Report) -> None:
        self.tested.emit(engine, report)
        if engine == self.engine:
            name = f"Version {report.version}" if report.version else "It"
            verdict = "works" if report.passed else "does not work"
            say(
                self.result,
                f"{name} {verdict}: {report.text}",
                "good" if report.passed else "error",
            )
            self.log.setPlainText(report.log)
            self.log.setVisible(bool(report.log) and not report.passed)
