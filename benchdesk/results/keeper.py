"""A process that makes a run one file again if its writer is killed.

SQLite keeps the newest measurements beside the file, where whoever moves the run would lose them.
"""

import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchdesk.process import launch, system


@contextmanager
def kept(path: Path) -> Iterator[None]:
    command = launch.command(__name__, f"{path.absolute().as_uri()}?mode=rw")
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, **system.detached()
    ) as keeper:
        try:
            yield
        finally:
            keeper.kill()


def main() -> None:
    sys.stdin.buffer.read()
    with closing(sqlite3.connect(sys.argv[1], uri=True, timeout=1)) as database:
        database.execute("PRAGMA wal_checkpoint(FULL)")
