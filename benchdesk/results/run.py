"""A run, read from its file."""

import json
import sqlite3
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from benchdesk.answers.answer import Body
from benchdesk.answers.verdicts import Verdict
from benchdesk.results.judging import Key, verdicts
from benchdesk.results.records import ActionRecord, EngineRecord, Event, InputRecord, Measurement
from benchdesk.results.runfile import reading


@dataclass(frozen=True)
class Run:
    path: Path
    facts: dict[str, Any]
    engines: list[EngineRecord]
    actions: list[ActionRecord]
    measurements: list[Measurement]
    inputs: list[InputRecord]
    events: list[Event]

    @property
    def name(self) -> str:
        return str(self.facts["name"])

    def verdict(self, measurement: Measurement) -> Verdict:
        key = (measurement.action, measurement.engine, measurement.answer, measurement.doubted)
        return self._verdicts.get(key, Verdict.UNCHECKED)

    @cached_property
    def _verdicts(self) -> dict[Key, Verdict]:
        given = {
            (each.action, each.engine, each.answer, each.doubted): each.answer_count
            for each in self.measurements
            if each.answer
        }
        return verdicts(given, self.engines, self.actions, self.facts, self.answer)

    def answer(self, digest: str) -> Body | None:
        with reading(self.path) as database:
            row = database.execute("SELECT body FROM answers WHERE digest = ?", [digest]).fetchone()
            return json.loads(zlib.decompress(row[0])) if row else None

    def sent(self) -> dict[tuple[int, int], str]:
        """By engine and action, the commands that were translated for the engine."""
        with reading(self.path) as database:
            return {
                (engine, action): text
                for engine, action, text in database.execute("SELECT * FROM sent")
            }

    def logs(self, engine: int, action: int) -> list[str]:
        """What the engine printed during an action, for each repetition in which it did."""
        with reading(self.path) as database:
            rows = database.execute(
                "SELECT text FROM logs JOIN measurements ON measurements.rowid = measurement "
                "WHERE engine = ? AND action = ?",
                [engine, action],
            )
            return [text for (text,) in rows]


def open_run(path: Path, earlier: Run | None = None) -> Run:
    """Read a run. Given an `earlier` reading of it, read only what has been added since."""
    known = earlier.measurements if earlier else []
    with reading(path) as database:

        def table(name: str, record: Any, after: int = -1) -> list[Any]:
            columns = ", ".join(record._fields)
            query = f"SELECT {columns} FROM {name} WHERE rowid > ? ORDER BY rowid"
            return list(map(record._make, database.execute(query, [after])))

        return Run(
            path,
            _facts(database),
            table("engines", EngineRecord),
            earlier.actions if earlier else table("actions", ActionRecord),
            known + table("measurements", Measurement, len(known)),
            table("inputs", InputRecord),
            table("events", Event),
        )


def read_facts(path: Path) -> dict[str, Any]:
    with reading(path) as database:
        return _facts(database)


def _facts(database: sqlite3.Connection) -> dict[str, Any]:
    rows = database.execute("SELECT name, value FROM facts")
    facts = {name: json.loads(value) for name, value in rows}
    if facts["state"] == "running" and not _is_running(*facts["owner"]):
        facts["state"] = "interrupted"
    return facts


def _is_running(pid: int, created: float) -> bool:
    try:
        process = psutil.Process(pid)
        return abs(process.create_time() - created) < 2 and process.status() != "zombie"
    except psutil.Error:
        return False
