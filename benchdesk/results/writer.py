"""Write a run as it happens. Whatever has been added survives the death of this process."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchdesk.answers.answer import Body
from benchdesk.errors import BenchdeskError
from benchdesk.results.packs import PACK_SIZE, Outcome, pack
from benchdesk.results.records import ActionRecord, EngineRecord, Event, InputRecord, Measurement
from benchdesk.results.runfile import SCHEMA, packed


class RunWriter:
    def __init__(
        self,
        path: Path,
        facts: Mapping[str, object],
        engines: Iterable[EngineRecord],
        actions: Iterable[ActionRecord],
    ) -> None:
        self.path = path
        self._outcomes: dict[Outcome, int] = {}
        self._unpacked: list[Measurement] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            cause = "it exists, and a run is never overwritten" if path.exists() else error.strerror
            raise BenchdeskError(f"{path} cannot be written: {cause}.") from error
        self._database = sqlite3.connect(path)
        with self._transaction():
            self._database.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN; {SCHEMA}"
            )
            self._insert("engines", engines, len(EngineRecord._fields))
            self._insert("actions", actions, len(ActionRecord._fields))
            self._set(facts)

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._database:
                yield
        except sqlite3.Error as error:
            raise BenchdeskError(f"{self.path} cannot be written: {error}.") from error

    def _insert(self, table: str, rows: Iterable[tuple[object, ...]], width: int) -> None:
        marks = ",".join("?" * width)
        self._database.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def _set(self, facts: Mapping[str, object]) -> None:
        self._insert("facts", ((name, json.dumps(value)) for name, value in facts.items()), 2)

    def add(self, measurement: Measurement, body: Body | None = None, log: str = "") -> None:
        with self._transaction():
            self._insert("measurements", [measurement], len(measurement))
            if log:
                self._database.execute("INSERT INTO logs VALUES (last_insert_rowid(), ?)", [log])
            if body is not None:
                self._database.execute(
                    "INSERT OR IGNORE INTO answers VALUES (?, ?)",
                    [measurement.answer, packed(body)],
                )
            self._pack(measurement)

    def add_many(self, measurements: Iterable[Measurement]) -> None:
        with self._transaction():
            for each in measurements:
                self._insert("measurements", [each], len(each))
                self._pack(each)

    def _pack(self, added: Measurement) -> None:
        self._unpacked.append(added)
        if len(self._unpacked) == PACK_SIZE:
            numbers, outcomes = pack(self._unpacked, self._outcomes)
            self._database.execute(
                "INSERT INTO packs SELECT max(rowid), ?, ? FROM measurements",
                [numbers, json.dumps(outcomes)],
            )
            self._unpacked = []

    def add_facts(self, facts: Mapping[str, object]) -> None:
        with self._transaction():
            self._set(facts)

    def add_event(self, event: Event) -> None:
        with self._transaction():
            self._insert("events", [event], len(event))

    def add_inputs(self, inputs: Iterable[InputRecord]) -> None:
        with self._transaction():
            self._insert("inputs", inputs, len(InputRecord._fields))

    def add_sent(self, translations: Iterable[tuple[int, int, str]]) -> None:
        with self._transaction():
            self._insert("sent", translations, 3)

    def set_version(self, engine: int, version: str) -> None:
        with self._transaction():
            self._database.execute("UPDATE engines SET version = ? WHERE id = ?", [version, engine])

    def close(self, facts: Mapping[str, object]) -> None:
        try:
            self.add_facts(facts)
            # Leaves one file, which opens from a read-only folder. A reader may hold this up.
            self._database.execute("PRAGMA busy_timeout = 500")
            with contextlib.suppress(sqlite3.OperationalError):
                self._database.execute("PRAGMA journal_mode = DELETE")
        finally:
            self._database.close()
