"""The host's copies of inputs, kept under their hashes."""

import base64
import contextlib
import os
import shutil
import time
import uuid
import zlib
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import sha256

KEEP_DAYS = 14


class Store:
    def __init__(self, root: Path) -> None:
        self._folder = root / "inputs"
        self._folder.mkdir(exist_ok=True)
        self._partial = self._folder / f"{uuid.uuid4().hex}.partial"
        self.work = root / "work" / uuid.uuid4().hex  # this session's own
        self.work.mkdir(parents=True)
        self._checked: set[str] = set()
        for file in [*self._folder.iterdir(), *self.work.parent.iterdir()]:
            with contextlib.suppress(OSError):
                if file.stat().st_mtime < time.time() - KEEP_DAYS * 86400:
                    shutil.rmtree(file) if file.is_dir() else file.unlink()

    def find(self, digest: str, suffix: str) -> Path | None:
        """A copy is checked once in a session: a damaged one would give wrong answers."""
        file = self._folder / f"{digest}{suffix}"
        if not file.is_file() or (file.name not in self._checked and sha256(file) != digest):
            return None
        self._checked.add(file.name)
        os.utime(file)
        return file

    def append(self, piece: str, first: bool) -> None:
        with self._partial.open("wb" if first else "ab") as stream:
            stream.write(zlib.decompress(base64.b64decode(piece)))

    def keep(self, digest: str, suffix: str) -> Path:
        with self._partial.open("ab") as stream:
            os.fsync(stream.fileno())  # or the disk would be written to while a step is timed
        if sha256(self._partial) != digest:
            raise BenchdeskError("A file changed while it was being copied.")
        self._checked.add(f"{digest}{suffix}")
        return self._partial.replace(self._folder / f"{digest}{suffix}")

    def place(self, file: Path, name: str, executable: bool) -> Path:
        """A copy under its own name, which a program is free to change."""
        target = self.work / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
        target.chmod(0o700 if executable else 0o600)
        return target

    def close(self) -> None:
        self._partial.unlink(missing_ok=True)
        shutil.rmtree(self.work, ignore_errors=True)
