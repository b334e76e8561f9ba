"""A folder of ontologies: what each file is like, which are duplicates, and which are junk."""

import os
import re
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from benchdesk.errors import BenchdeskError, StorageError
from benchdesk.inputs import cache, syntax
from benchdesk.inputs.description import Description
from benchdesk.inputs.preparer import Preparer
from benchdesk.plan import files
from benchdesk.process.child import StoppedError

MAX_FILES = 100_000
_UNLISTABLE = re.compile(r'[\\\x00-\x1f\x85\u2028\u2029\ud800-\udfff]|[\s"]$')


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str  # its path within the folder
    description: Description | None = None
    fault: str = ""  # why it has no description
    twin: str = ""  # the first file with the same logical axioms


Report = Callable[[int, int, str], None]  # how many are done, of how many, and which is next


def scan(folder: Path, stop: threading.Event, report: Report = lambda *_: None) -> list[Entry]:
    """Every file in and below `folder`. What was read before a stop is not read again."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise BenchdeskError(f"There is no folder {folder}.")
    paths = _files(folder, stop)
    entries: list[Entry] = []
    firsts: dict[str, str] = {}
    with closing(Preparer(stop)) as preparer:
        for path in paths:
            if stop.is_set():
                raise StoppedError
            entry = Entry(path, path.relative_to(folder).as_posix())
            report(len(entries), len(paths), entry.name)
            try:
                found = _described(path, preparer)
            except StorageError:  # a full disk is not the file's fault
                raise
            except BenchdeskError as error:
                name = entry.name.encode(errors="replace").decode()
                entries.append(replace(entry, name=name, fault=str(error)))
                continue
            first = firsts.setdefault(found.fingerprint, entry.name)
            same = first != entry.name and found.logical > 0
            entries.append(replace(entry, description=found, twin=first * same))
    return entries


def _files(folder: Path, stop: threading.Event) -> list[Path]:
    """Folder by folder, so that a whole disk chosen by mistake is soon refused."""

    def refuse(error: OSError) -> None:
        raise syntax.unreadable(Path(error.filename), error) from error

    paths: list[Path] = []
    seen: set[str] = set()
    for place, below, _ in os.walk(folder, onerror=refuse, followlinks=True):
        if stop.is_set():
            raise StoppedError
        if (real := os.path.realpath(place)) in seen:  # a link leads back here
            below.clear()
            continue
        seen.add(real)
        below[:] = sorted((name for name in below if name[0] != "."), key=files.natural_key)
        with suppress(files.MissingFileError):
            paths += files.find(["."], Path(place))
        if len(paths) > MAX_FILES:
            raise BenchdeskError(f"{folder} holds over {MAX_FILES:,} files, which is the limit.")
    if not paths:
        raise BenchdeskError(f"There are no ontologies in {folder}.")
    return paths


def _described(path: Path, preparer: Preparer) -> Description:
    if _UNLISTABLE.search(path.as_posix()):
        raise BenchdeskError("A list file cannot hold its name. Rename it.")
    syntax.sniff(path)  # junk needs no helper
    try:
        status = path.stat()
    except OSError as error:
        raise syntax.unreadable(path, error) from error

    def make(_: Path) -> dict[str, Any]:
        return {"description": asdict(preparer.describe(str(path)))}

    key = ["corpus", str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    found = Description(**cache.remember(key, make)["description"])
    # Its own date says nothing of its imports.
    return preparer.describe(str(path)) if found.imports else found
