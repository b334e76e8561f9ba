"""Time another program from the worker. The owner samples its memory and keeps its output."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from benchdesk.process import system
from benchdesk.process.clock import Timing
from benchdesk.process.serve import SCRATCH_VARIABLE, notify, scratch

MAX_OUTPUT_BYTES = 64 << 20  # of each stream
_FLOOR_MARGIN = 1 << 20  # the kernel counts resident pages in batches


class Finished(NamedTuple):
    code: int
    stdout: Path
    stderr: Path


def run(
    command: Sequence[str], folder: str, environment: Mapping[str, str], *, apart: bool = False
) -> Finished:
    """Run a program as the timed work of this step. Its streams share a file unless `apart`."""
    files = [scratch() / name for name in (("stdout", "stderr") if apart else ("stdout",))]
    variables = {name: value for name, value in environment.items() if name != SCRATCH_VARIABLE}
    worker = os.getpid()
    with ExitStack() as stack:
        for file in files:
            file.unlink(missing_ok=True)
        streams = [stack.enter_context(file.open("ab")) for file in files]
        system.forget_peak(worker)
        started = perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=variables, stdout=streams[0], stderr=streams[-1]
        )
        notify({"program": process.pid, "output": list(map(str, files))})
        cpu, peak = system.wait_for(process)
        wall = perf_counter() - started
    # Linux passes the starter's size on to the program, so a smaller peak is not known.
    floor = (system.peak_bytes(worker) or 0) + _FLOOR_MARGIN
    notify({"timing": Timing(wall, cpu, peak if peak and peak > floor else None)})
    return Finished(process.returncode, files[0], files[-1])
