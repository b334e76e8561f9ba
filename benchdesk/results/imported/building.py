"""A run in the making, and what the readers of foreign files share."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from benchdesk import __version__
from benchdesk.errors import BenchdeskError
from benchdesk.results.records import ActionRecord, EngineRecord, Measurement
from benchdesk.results.vetting import LEAST_SECONDS
from benchdesk.results.writer import RunWriter

Row = tuple[str, list[str]]  # its place, for messages, and its cells


class Imported:
    def __init__(self, source: Path, origin: str, *, infers: bool, **facts: object) -> None:
        self._origin, self._infers = origin, infers
        changed = datetime.fromtimestamp(source.stat().st_mtime).astimezone()
        self.facts: dict[str, object] = {
            "name": f"{origin}: {source.stem}",
            "benchdesk": __version__,
            "imported": origin,
            "started": changed.isoformat(timespec="seconds"),
            "state": "finished",
            "machine": {},
            "warmup": 0,
            **facts,
        }
        self._engines: dict[str, EngineRecord] = {}
        self._actions: dict[tuple[object, ...], ActionRecord] = {}
        self._sequences: dict[object, int] = {}
        self._steps: dict[str, int] = {}
        self._counts: Counter[tuple[int, int]] = Counter()
        self.measurements: list[Measurement] = []
        self.figures: dict[int, dict[str, float]] = {}  # by the place of their measurement

    def engine(self, name: str, family: str) -> int:
        made = EngineRecord(len(self._engines), name, self._origin, family, self._infers, "{}")
        return self._engines.setdefault(name, made).id

    def action(
        self, sequence: object, task: str, source: str, query: str = "", text: str = ""
    ) -> int:
        number = self._sequences.setdefault(sequence, len(self._sequences))
        step = str(self._steps.setdefault(task, len(self._steps) + 1))
        command = f"{task} {source if task == 'load' else text or query}".strip()
        made = ActionRecord(
            len(self._actions), number, step, task, "", source, query, command, None, 0
        )
        return self._actions.setdefault((number, task, source, query), made).id

    def add(
        self, engine: int, action: int, status: str, seconds: float | None, **more: Any
    ) -> None:
        """The next repetition. A time of 0 is one that the harness's clock could not tell."""
        self._counts[engine, action] += 1
        repetition = self._counts[engine, action]
        if seconds is not None and seconds < LEAST_SECONDS:
            seconds, more["message"] = None, "Faster than the harness could measure."
        launch = repetition if self.facts["mode"] == "cold" else 1
        self.measurements.append(
            Measurement(engine, action, repetition, False, status, seconds, launch=launch, **more)
        )

    def write(self, path: Path) -> None:
        counts = {"planned": len(self.measurements), "repetitions": max(self._counts.values())}
        writer = RunWriter(
            path, self.facts | counts, self._engines.values(), self._actions.values()
        )
        try:
            for place, each in enumerate(self.measurements if self.figures else ()):
                writer.add(each, figures=self.figures.get(place))
            writer.add_many(() if self.figures else self.measurements)
        finally:
            writer.close({})


def csv_rows(source: Path, text: str) -> Iterator[Row]:
    """Those that are not empty, with their cells trimmed."""
    # A spreadsheet in much of Europe saves with semicolons.
    delimiter = max(",;\t", key=max(text.splitlines()[:20] or [""], key=len).count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield f"{source}, line {reader.line_num}", cells
    except csv.Error as error:
        raise BenchdeskError(f"{source}, line {reader.line_num}: {error}.") from error


def by_name(header: list[str], row: Row) -> dict[str, str]:
    place, cells = row
    if len(cells) < len(_trimmed(header)) or len(_trimmed(cells)) > len(_trimmed(header)):
        raise BenchdeskError(f"{place} has {len(cells)} cells, and its header has {len(header)}.")
    return {name: cell for name, cell in zip(header, cells, strict=False) if name}


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((n for n, cell in enumerate(cells, 1) if cell), default=0)]


def number(value: object, place: str, name: str, least: float = 0) -> float:
    try:
        found = math.nan if isinstance(value, bool) else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        found = math.nan
    if not least <= found < 1e18:
        raise BenchdeskError(
            f"{place}: {name} is '{str(value)[:40]}', where a number such as 1234.5 belongs."
        )
    return found
