"""What it takes to reach an engine elsewhere: a password, or setting up its machine."""

from collections.abc import Callable

from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from benchdesk.engines import passwords
from benchdesk.errors import BenchdeskError
from benchdesk.gui import dialogs
from benchdesk.gui.engines.details import EngineDetails


def offers(parent: QWidget, details: EngineDetails) -> dict[str, Callable[[], object]]:
    values = details.engine.values if details.engine else {}
    found: dict[str, Callable[[], object]] = {}
    if values.get("user") and values.get("url"):
        found["Set password…"] = lambda: _set_password(
            parent, str(values["url"]), str(values["user"])
        )
    return found


def _set_password(parent: QWidget, url: str, user: str) -> None:
    text = "It is kept in the system's keyring, and never in a benchmark or a run."
    password, given = QInputDialog.getText(parent, "Password", text, QLineEdit.EchoMode.Password)
    try:
        if given:
            passwords.store(url, user, password)
    except BenchdeskError as error:
        dialogs.complain(parent, str(error))
