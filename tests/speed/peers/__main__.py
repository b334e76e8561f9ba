"""Print the table. Name some rows to measure only those."""

import argparse
import os
import sys
import tempfile
import traceback
from pathlib import Path

from benchdesk.cli.tables import show_table
from benchdesk.process import machine
from tests.speed.peers import costs, memory, whole_runs
from tests.speed.peers.harnesses import Line, missing

ROWS = {
    "one-shot": costs.one_shot,
    "command": costs.whole_command,
    "sleep": costs.sleep,
    "warm": costs.warm_step,
    "peaks": memory.peaks,
    "null": memory.null_program,
    "hermit": whole_runs.hermit,
    "window": whole_runs.window,
    "help": costs.help_text,
}
VERDICTS = {True: "met", False: "MISSED", None: ""}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    chosen = parser.parse_args().rows or list(ROWS)
    if unknown := set(chosen) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}. Choose from {', '.join(ROWS)}")
    for advice in missing():
        print(advice, file=sys.stderr)
    facts = machine.describe()
    print(f"{facts['cores']} cores of {facts['processor']}, load {os.getloadavg()[0]:.1f}")
    lines = []
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile the source
    for name in chosen:
        print(f"Measuring {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["BENCHDESK_HOME"] = f"{scratch}/home"
            try:
                lines += ROWS[name](Path(scratch))
            except Exception:  # the other rows are still worth having
                traceback.print_exc()
                lines.append(Line(name, "could not be measured", met=False))
    show_table(
        ("What", "benchdesk", "Beside it", "Target", ""),
        [(*line[:-1], VERDICTS[line.met]) for line in lines],
    )


main()
