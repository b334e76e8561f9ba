"""The questions that lead to a benchmark of RDF stores."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.gui.forms.context import Context
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.plan.fields import Value, Values
from benchdesk.run import stores

_TEXT = (
    "The suite opens as a benchmark that you can change and run like any other. LUBM's and BSBM's "
    "data is generated here: it follows their published profiles, and is not their reference data."
)


class _Dialog(TaskDialog):
    def _edited(self, name: str, value: Value) -> None:
        super()._edited(name, value)
        if name == "suite":
            self.form.display(stores.fields_of(self._values), self._values, Context())
            self.form.focus(name)


def choose_suite(parent: QWidget) -> Path | None:
    def task(values: Values, progress: Callable[[str], None], stop: threading.Event) -> str:
        return str(stores.make_benchmark(values, progress, stop))

    made = _Dialog(parent, "Store suites", _TEXT, stores.fields_of({}), "Open", task).ask()
    return Path(made) if made else None
