"""A copy of unsaved work, for when the window does not get to ask."""

import contextlib
import json
import uuid
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile

from benchdesk.errors import BenchdeskError
from benchdesk.paths import home, write_text
from benchdesk.shapes import fits


class Draft(NamedTuple):
    text: str
    path: str  # what its paths are relative to
    on_disk: str | None  # the file's text when editing began, or None if it has no file yet


class Recovery:
    def __init__(self) -> None:
        self._file = home("recovery", f"{uuid.uuid4().hex}.json")
        self._lock = _lock(self._file)

    def keep(self, draft: Draft | None) -> None:
        if draft is None:
            self._file.unlink(missing_ok=True)
            return
        with contextlib.suppress(OSError, BenchdeskError):  # editing goes on without it
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_text(self._file, json.dumps(draft._asdict()))

    def adopt(self, of: Path | None = None) -> Draft | None:
        """Take over the newest draft, or the newest `of` a file, of a window that is gone."""
        files = sorted(home("recovery").glob("[!.]*.json"), key=lambda file: -file.stat().st_mtime)
        for file in files:
            lock = _lock(file)
            with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
                draft = Draft(**json.loads(file.read_bytes()))
                if not fits(list(draft), (str, str, str | None)):
                    continue
                if (of is None or Path(draft.path).resolve() == of.resolve()) and lock.tryLock(0):
                    self.close()
                    self._file, self._lock = file, lock
                    return draft
        return None

    def close(self) -> None:
        self.keep(None)
        self._lock.unlock()


def _lock(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its owner frees it
    return lock
