"""Time another program from the worker. The owner samples its memory and keeps its output."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from benchdesk.process import energy, memory, orphans
from benchdesk.process.clock import Timing
from benchdesk.process.serve import SCRATCH_VARIABLE, Message, enclose, notify, scratch
from benchdesk.process.spawn import Spawn

MAX_OUTPUT_BYTES = 64 << 20  # of each stream
_FLOOR_MARGIN = 1 << 20  # the kernel counts resident pages in batches
_BRIEF_MILLISECONDS = 2  # for so long the owner is left asleep
_BURYING_MILLISECONDS = 250


class Finished(NamedTuple):
    code: int
    stdout: Path
    stderr: Path


class _Stream:
    """A file that programs print into. Making one costs a tenth of a whole null program."""

    def __init__(self, name: str) -> None:
        self.path = scratch() / name
        self._file = self.path.open("ab", buffering=0)

    def used(self) -> bool:
        return self._file.seek(0, os.SEEK_END) > 0

    def emptied(self) -> int:
        if self.used():
            self._file.close()
            self.path.unlink(missing_ok=True)  # ext4 would write a truncated file out to disk
            self._file = self.path.open("ab", buffering=0)
        return self._file.fileno()


_stream = cache(_Stream)


def _announcement(pid: int, streams: list[_Stream]) -> Message:
    return {"program": [pid, os.getpid()], "output": [str(stream.path) for stream in streams]}


class Program:
    def __init__(
        self, command: Sequence[str], folder: str, environment: Mapping[str, str], *, apart: bool
    ) -> None:
        """Its streams share a file unless `apart`."""
        variables = {name: value for name, value in environment.items() if name != SCRATCH_VARIABLE}
        self._spawn = Spawn(command, variables)
        here = Path(folder) == Path.cwd()
        self._in_folder = contextlib.nullcontext() if here else contextlib.chdir(folder)
        self._streams = [_stream(name) for name in ("stdout", "stderr")[: 1 + apart]]

    def run(self, *, read_out: bool) -> Finished:
        """Run it as the timed work of this step. With `read_out`, the reply may take long yet."""
        spawn, streams = self._spawn, self._streams
        orphans.bury()
        descriptors = [stream.emptied() for stream in streams]
        if energy.probe:
            energy.probe.begin()
        with self._in_folder:
            held = memory.forget_peak(memory.OWN)
            started = perf_counter()
            pid = spawn.start(descriptors[0], descriptors[-1])
            if not (brief := spawn.ends_within(_BRIEF_MILLISECONDS)):
                notify(_announcement(pid, streams))
                while not spawn.wait(_BURYING_MILLISECONDS):
                    orphans.bury()
            wall = perf_counter() - started
        code, cpu, peak = spawn.reap()
        # Linux passes the starter's size on to the program, so a smaller peak is not known.
        floor = (held or 0) + _FLOOR_MARGIN
        below = peak is not None and peak <= floor
        ending: Message = {
            "timing": Timing(wall, cpu, None, floor) if below else Timing(wall, cpu, peak)
        }
        if brief:
            ending |= _announcement(pid, [stream for stream in streams if stream.used()])
        (notify if read_out or not brief or energy.probe else enclose)(ending)
        if energy.probe:
            energy.probe.end(wall)
        return Finished(code, streams[0].path, streams[-1].path)
