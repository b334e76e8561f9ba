"""The questions that lead to a benchmark of RDF stores."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.engines.model import Engine
from benchdesk.gui.forms.context import Context
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.plan.fields import Field, Value, Values
from benchdesk.run import stores
from benchdesk.run.patterns import able

_TEXT = (
    "The suite opens as a benchmark that you can change and run like any other. LUBM's and BSBM's "
    "data is generated here: it follows their published profiles, and is not their reference data."
)


class _Dialog(TaskDialog):
    def __init__(self, parent: QWidget, engines: Mapping[str, Engine]) -> None:
        names = able(engines, "query")
        usual = tuple(name for name in stores.USUAL if name in names)
        self._stores = replace(stores.FIELDS["engine"], choices=names, default=usual)
        super().__init__(parent, "Store suites", _TEXT, self._fields({}), "Open", _make)

    def _fields(self, values: Values) -> list[Field]:
        return [self._stores if f.name == "engine" else f for f in stores.fields_of(values)]

    def _edited(self, name: str, value: Value) -> None:
        super()._edited(name, value)
        if name == "suite":
            self.form.display(self._fields(self._values), self._values, Context())
            self.form.focus(name)


def _make(values: Values, progress: Callable[[str], None], stop: threading.Event) -> str:
    return str(stores.make_benchmark(values, progress, stop))


def choose_suite(parent: QWidget, engines: Mapping[str, Engine]) -> Path | None:
    made = _Dialog(parent, engines).ask()
    return Path(made) if made else None
