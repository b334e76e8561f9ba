"""Passwords, which live in the system's keyring or the environment and nowhere else.

Each is bound to one server, so a benchmark from someone else cannot have it sent to another.
"""

import contextlib
import os
import re
from urllib.parse import urlsplit

from benchdesk.errors import BenchdeskError

_SERVICE = "benchdesk"


def _place(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}:{parts.port or (443 if parts.scheme == 'https' else 80)}"


def variable(url: str) -> str:
    """The environment variable that is asked before the keyring."""
    return "BENCHDESK_PASSWORD_" + re.sub(r"\W", "_", _place(url).replace("-", "__")).upper()


def find(url: str, user: str) -> str | None:
    if password := os.environ.get(variable(url)):
        return password
    import keyring.errors

    with contextlib.suppress(keyring.errors.KeyringError):
        return keyring.get_password(_SERVICE, f"{user}@{_place(url)}")
    return None


def store(url: str, user: str, password: str) -> None:
    """Keep a password in the keyring. An empty one removes what is there."""
    import keyring.errors

    account = f"{user}@{_place(url)}"
    try:
        if password:
            keyring.set_password(_SERVICE, account, password)
        elif keyring.get_password(_SERVICE, account) is not None:
            keyring.delete_password(_SERVICE, account)
    except keyring.errors.KeyringError as error:
        raise BenchdeskError(
            f"The system's keyring is missing or locked. Set {variable(url)} instead."
        ) from error
