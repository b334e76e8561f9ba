"""What it takes to reach an engine elsewhere: a password, or setting up its machine."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from benchdesk.engines import serving
from benchdesk.engines.model import Engine
from benchdesk.engines.remote import setup
from benchdesk.errors import BenchdeskError
from benchdesk.gui import dialogs
from benchdesk.gui.engines.details import EngineDetails
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.plan.fields import Values


def offers(parent: QWidget, details: EngineDetails) -> dict[str, Callable[[], object]]:
    values = details.engine.values if details.engine else {}
    found: dict[str, Callable[[], object]] = {}
    if details.engine and serving.needs_password(details.engine):
        found["Set password…"] = partial(_set_password, parent, details.engine)
    if details.engine and values.get("ssh"):
        found["Set up the host…"] = partial(_set_up, parent, details.engine)
    return found


def _set_up(parent: QWidget, engine: Engine) -> None:
    def task(_: Values, progress: Callable[[str], None], stop: threading.Event) -> str:
        machine = setup.set_up(engine, progress, stop)
        return f"{machine['host']} is ready for {engine.name}: {machine['system']}."

    packages = ", ".join(setup.requirements(engine))
    text = f"This installs into a folder of benchdesk's own there: {packages}."
    if ready := TaskDialog(parent, f"Set up {engine.get('ssh')}", text, (), "Set up", task).ask():
        dialogs.ask(parent, ready, "")


def _set_password(parent: QWidget, engine: Engine) -> None:
    text = "It is kept in the system's keyring, and never in a benchmark or a run."
    password, given = QInputDialog.getText(parent, "Password", text, QLineEdit.EchoMode.Password)
    try:
        if given:
            serving.store_password(engine, password)
    except BenchdeskError as error:
        dialogs.complain(parent, str(error))
