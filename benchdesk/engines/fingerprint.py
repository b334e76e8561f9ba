"""The files that an engine is made of, since a new build often keeps its version number."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import find_jars
from benchdesk.paths import sha256

FACT = "engine-files"


def of(engine: Engine) -> dict[str, str]:
    """By path, the hash of each jar, program and script that its settings name."""
    return hashes(_files(engine))


def hashes(paths: Iterable[str]) -> dict[str, str]:
    found = {}
    for path in paths:
        with contextlib.suppress(OSError):
            if os.path.isfile(path):  # noqa: PTH113 (never raises)
                found[path] = sha256(Path(path))
    return found


def program(word: str, folder: Path) -> str:
    """The file that a command's first word starts."""
    return shutil.which(str(folder / word)) or shutil.which(word) or ""


def _files(engine: Engine) -> Iterator[str]:
    for name, field in engine.kind.fields.items():
        if not (field.runs_code and (value := engine.get(name))):
            continue
        if field.type == "paths":
            with contextlib.suppress(BenchdeskError):
                yield from map(str, find_jars(value))
        elif engine.get("ssh"):  # all but jars are the host's
            continue
        elif field.type == "words":
            yield program(value[0], engine.folder)
            yield from (str(engine.folder / word) for word in value)
        elif isinstance(value, str):
            yield from (value if field.type == "path" else "", program(value, engine.folder))
