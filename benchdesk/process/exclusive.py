"""One run at a time on a machine, since two would slow each other."""

import contextlib
import os
import sqlite3

import psutil

from benchdesk.paths import home


class Claim:
    """SQLite's lock, which works on every system and ends with its process, however that ends."""

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None

    def take(self) -> bool:
        """Whether this process may measure now. If not, ask again later."""
        holder = home("measuring.pid")
        try:
            home().mkdir(parents=True, exist_ok=True)
            self._database = self._database or sqlite3.connect(home("measuring.lock"), timeout=0)
            self._database.execute("BEGIN EXCLUSIVE")
            holder.write_text(str(os.getpid()))
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                # A run that another one times as a program would wait for ever.
                with contextlib.suppress(OSError, ValueError, psutil.Error):
                    return int(holder.read_text()) in [p.pid for p in psutil.Process().parents()]
                return False
        return True  # also where the settings cannot be written, which must not stop a run

    def release(self) -> None:
        if self._database:
            self._database.close()
            self._database = None
