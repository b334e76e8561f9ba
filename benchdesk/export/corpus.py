"""The corpus table: one row for each file."""

from collections.abc import Iterable
from pathlib import Path

from benchdesk.export.csv import table
from benchdesk.export.formats import check_target
from benchdesk.inputs.tracks import HEADERS
from benchdesk.paths import write_text


def write_corpus(rows: Iterable[Iterable[object]], target: Path) -> None:
    check_target(target)
    write_text(target, table([[name.lower().replace(" ", "_") for name in HEADERS], *rows]))
