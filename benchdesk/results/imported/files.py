"""Tell which harness a file is from, and keep it as a run."""

import json
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import read_text
from benchdesk.results.history import new_run_path
from benchdesk.results.imported import corese, evowluator
from benchdesk.results.imported.building import Imported, csv_rows

MAX_BYTES = 64 << 20


def import_results(source: Path, out: Path | None = None, task: str = "") -> Path:
    """Return the new run, which joins the history unless `out` is given."""
    source = source / "results.csv" if source.is_dir() else source
    run = _read(source, read_text(source, MAX_BYTES), task)
    if not run.measurements:
        raise BenchdeskError(f"{source} holds no results.")
    path = out or new_run_path(str(run.facts["name"]))
    run.write(path)
    return path


def _read(source: Path, text: str, task: str) -> Imported:
    if text.lstrip().startswith(("{", "[")):
        try:
            report = json.loads(text)
            json.dumps(report, ensure_ascii=False).encode()  # JSON can hold half a character
            return corese.from_json(source, report)
        except (ValueError, RecursionError) as error:
            raise BenchdeskError(f"{source} is not valid JSON: {error}.") from error
    rows = list(csv_rows(source, text))
    for first, (_, cells) in enumerate(rows):
        names = {cell.lower() for cell in cells}
        if names & set(corese.KEYS) and names & {"file", "queryid"}:
            return corese.from_csv(source, rows[first:])
        if names & set(evowluator.KEYS) and any(":" in name for name in names):
            return evowluator.read(source, rows[first:], task)
    raise BenchdeskError(
        f"{source} has the header neither of evOWLuator's results.csv nor of a report of "
        "corese-benchmark."
    )
