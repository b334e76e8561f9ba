"""The runs that are kept for the user."""

import time
from itertools import count
from pathlib import Path

from benchdesk.paths import file_stem, home
from benchdesk.results.runfile import SUFFIX


def new_run_path(name: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{file_stem(name)}"
    paths = (home("runs", f"{stem}{f'-{n}' if n > 1 else ''}{SUFFIX}") for n in count(1))
    return next(path for path in paths if not path.exists())


def past_runs() -> list[Path]:
    """The newest first."""
    return sorted(home("runs").glob(f"*{SUFFIX}"), key=lambda path: path.stem, reverse=True)
