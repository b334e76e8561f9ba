"""The folders of installed engines. Each appears, and goes, by one rename."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import home

PREFIX = "installed:"  # among an engine's jars, `installed:elk` is the folder of that name
_UNFINISHED = ".unfinished-"


def folder_of(name: str) -> Path:
    return home("engines", name)


def name_at(path: str) -> str:
    """The installation that a path leads into, if any."""
    root, place = home("engines"), Path(os.path.normpath(path))
    return place.relative_to(root).parts[0] if root in place.parents else ""


@contextmanager
def workshop() -> Iterator[Path]:
    """A folder on the installations' disk that is gone afterwards, with whatever is left in it."""
    import psutil

    root = home("engines")
    try:
        root.mkdir(parents=True, exist_ok=True)
        for left in root.glob(f"{_UNFINISHED}*"):  # by a benchdesk that was killed
            if not psutil.pid_exists(int(left.name.split("-")[1])):
                _delete(left)
        folder = Path(tempfile.mkdtemp(prefix=f"{_UNFINISHED}{os.getpid()}-", dir=root))
        try:
            yield folder
        finally:
            _delete(folder)
    except OSError as error:
        place = error.filename or root
        raise BenchdeskError(f"{place} cannot be used: {error.strerror or error}.") from error


def discard(name: str) -> None:
    if folder_of(name).exists():
        with workshop() as folder:
            folder_of(name).rename(folder / name)


def _delete(folder: Path) -> None:
    for file in folder.glob("*/.git/objects/*/*"):  # read-only, which stops Windows deleting them
        file.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
