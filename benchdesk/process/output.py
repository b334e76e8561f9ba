"""The files into which a child and its programs print, as their owner reads them."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from benchdesk.process.program import MAX_OUTPUT_BYTES

MAX_LOG_BYTES = 16 << 10
_LOG_FILE_BYTES = 16 << 20


class Output:
    """Files, not pipes: nothing of ours wakes up when an engine prints while it is timed."""

    def __init__(self, folder: Path) -> None:
        self.log = (folder / "log").open("a+b", buffering=0)
        self._programs: list[Path] = []

    def add_program(self, files: Iterable[str]) -> None:
        self._programs = list(map(Path, files))

    def trim(self) -> None:
        """Keep a flood from filling the disk."""
        if os.fstat(self.log.fileno()).st_size > _LOG_FILE_BYTES:
            self.log.truncate(0)
        for file in self._programs:
            with contextlib.suppress(OSError):
                if file.stat().st_size > MAX_OUTPUT_BYTES + 1:
                    os.truncate(file, MAX_OUTPUT_BYTES + 1)  # the extra byte tells of the cut

    def take(self) -> str:
        """All that the last program printed, and the end of what the child has printed."""
        printed = "".join(map(_whole, self._programs))
        self._programs = []
        log = self._end_of_log()
        return f"{printed}\n[The engine's log]\n{log}" if printed and log else printed or log

    def _end_of_log(self) -> str:
        size = self.log.seek(0, os.SEEK_END)
        if not size:
            return ""
        self.log.seek(max(0, size - MAX_LOG_BYTES))
        text = self.log.read(MAX_LOG_BYTES).decode(errors="replace")
        self.log.truncate(0)
        self.log.seek(0)
        return text


def _whole(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            content = stream.read(min(file.stat().st_size, MAX_OUTPUT_BYTES))
            cut = f"\n[Cut at {MAX_OUTPUT_BYTES >> 20} MiB]\n" if stream.read(1) else ""
    except OSError:
        return ""
    return content.decode(errors="backslashreplace") + cut
