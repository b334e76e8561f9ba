"""A program that meets a full disk may cut its files short without a word."""

import shutil
from pathlib import Path

from benchdesk.errors import StorageError

_LEAST_BYTES = 64 << 10


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < _LEAST_BYTES:
        raise StorageError(f"{folder} cannot be written: No space left on device.")
