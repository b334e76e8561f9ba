"""`benchdesk [FILE]`: the window or, where there can be none, the next best thing."""

import sys
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import bundled
from benchdesk.process import libraries, system


def open_window(file: Path | None) -> int:
    if not system.has_display():
        if file:
            command = "run" if file.suffix != ".benrun" else "export"
            raise BenchdeskError(
                f"There is no display to open a window on. Try: benchdesk {command} {file}"
            )
        print("There is no display, so the example runs here in the terminal.", file=sys.stderr)
        from benchdesk.cli.run import run_job
        from benchdesk.run.job import open_job

        return run_job(open_job(bundled("benchmarks", "compare-engines.ben")), None)
    if missing := libraries.missing():
        raise BenchdeskError(libraries.advice(missing))
    from benchdesk.gui.app import start

    return start(file)
