"""Which of the user's files an engine on a host needs, and their way there. Never timed."""

import base64
import glob
import os
import shlex
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Request
from benchdesk.engines.remote.link import Link
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import find_jars
from benchdesk.paths import remembered_sha256

_PIECE_BYTES = 4 << 20


class Files:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._placed: dict[tuple[Path, str], str] = {}

    def options(self, engine: Engine) -> dict[str, Any]:
        """Jars run anywhere, and are copied. Any other path is one on the host."""
        options = engine.options | {"folder": self._link.home}
        for name, field in engine.kind.fields.items():
            typed = field.read(engine.values)
            if field.type == "path" and typed:
                options[name] = self._there(typed)
            elif field.type == "paths":
                entries = zip(typed, options[name], strict=True)
                options[name] = [path for pair in entries for path in self._jars(*pair)]
        return options

    def _there(self, typed: str) -> str:
        if typed.startswith("package:"):
            return typed
        return str(PurePosixPath(self._link.home, typed.removeprefix("~/")))

    def _jars(self, typed: str, here: str) -> list[str]:
        if typed.startswith("package:") or not (Path(here).exists() or glob.glob(here)):  # noqa: PTH207
            return [self._there(typed)]
        return [self._named(Path(jar)) for jar in find_jars([here])]

    def request(self, request: Request) -> Request:
        if request.syntax and os.path.isfile(request.argument):  # noqa: PTH113 (never raises)
            return request._replace(argument=self._copied(Path(request.argument)))
        if request.task == "program":
            words = [self._word(word, request.folder) for word in shlex.split(request.argument)]
            return request._replace(argument=shlex.join(words))
        return request

    def _word(self, word: str, folder: str) -> str:
        """A file that is named from the benchmark's folder goes along with the command."""
        option, equals, value = word.partition("=")
        if word.startswith("-") and equals:
            return f"{option}={self._word(value, folder)}"
        file = Path(folder, word)
        if not (file.is_relative_to(folder) and os.path.isfile(file)):  # noqa: PTH113
            return word
        inside = file.relative_to(folder)
        if ".." in inside.parts:
            return self._named(file)
        placed = self._named(file, inside.as_posix())
        return placed if Path(word).is_absolute() else word

    def _named(self, file: Path, name: str = "") -> str:
        if (file, name) not in self._placed:
            copy = self._copied(file)
            where = name or f".copies/{PurePosixPath(copy).name[:16]}/{file.name}"
            request = {"file": copy, "name": where, "executable": os.access(file, os.X_OK)}
            self._placed[file, name] = self._link.call({"do": "place", **request})["file"]
        return self._placed[file, name]

    def _copied(self, file: Path) -> str:
        try:
            status = file.stat()
            digest = remembered_sha256(file, status.st_mtime_ns, status.st_size)
            key = {"digest": digest, "suffix": file.suffix}
            if found := self._link.call({"do": "find", **key})["file"]:
                return str(found)
            with file.open("rb") as stream:
                for start in range(0, status.st_size or 1, _PIECE_BYTES):
                    piece = base64.b64encode(zlib.compress(stream.read(_PIECE_BYTES), 1)).decode()
                    self._link.call({"do": "append", "piece": piece, "first": not start})
        except OSError as error:
            raise BenchdeskError(f"{file} cannot be read: {error.strerror}.") from error
        return str(self._link.call({"do": "keep", **key})["file"])
