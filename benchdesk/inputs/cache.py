"""Prepared inputs, made once and kept under the hash of what they were made from."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchdesk import __version__
from benchdesk.inputs.syntax import SYNTAXES
from benchdesk.paths import home, replacing
from benchdesk.process.room import require_room

KEEP_DAYS = 14


def remember(key: object, make: Callable[[Path], dict[str, Any]]) -> dict[str, Any]:
    """What `make` returns. If that names a `syntax`, `file` is what it wrote to its argument."""
    name = hashlib.sha256(json.dumps([__version__, key]).encode()).hexdigest()[:32]
    record = home("cache", f"{name}.json")
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(record.read_bytes())
        made = _located(record, kept["made"])
        # A power cut may leave the record whole and the file short, yet readable.
        if "file" not in made or Path(made["file"]).stat().st_size == kept["size"]:
            with contextlib.suppress(OSError):  # a read-only cache still serves
                os.utime(made.get("file", record))
                os.utime(record)
            return made
    with replacing(record) as scratch:
        try:
            made, size = make(scratch), None
        finally:
            require_room(record.parent)  # or a full disk would be taken for a bad input
        if file := _located(record, made).get("file"):
            size = scratch.stat().st_size
            scratch.replace(file)
        scratch.write_text(json.dumps({"made": made, "size": size}))
    return _located(record, made)


def _located(record: Path, made: dict[str, Any]) -> dict[str, Any]:
    if "syntax" not in made:
        return made
    return made | {"file": str(record.with_suffix(SYNTAXES[made["syntax"]].suffix))}


def prune() -> None:
    """Remove what no run has used for a while."""
    oldest = time.time() - KEEP_DAYS * 86400
    for file in home("cache").glob("*"):
        with contextlib.suppress(OSError):
            if file.stat().st_mtime < oldest:
                file.unlink()
