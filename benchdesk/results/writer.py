"""Write a run as it happens. Whatever has been added survives the death of this process."""

import contextlib
import json
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchdesk.answers.answer import Body
from benchdesk.errors import BenchdeskError
from benchdesk.results.packs import PACK_SIZE, Outcome, pack
from benchdesk.results.records import ActionRecord, EngineRecord, Event, InputRecord, Measurement
from benchdesk.results.runfile import SCHEMA, UPGRADE, packed

_BEGIN = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE;"
_LONG_LOG, _LOG_END = 1 << 20, 16 << 10  # or a flood would be stored in every repetition
_ADD = f"INSERT INTO measurements VALUES ({','.join('?' * len(Measurement._fields))})"
# A measurement is known by its rowid, and those have no gaps.
_RENUMBER = (
    "CREATE TEMP TABLE moved (new INTEGER PRIMARY KEY, old UNIQUE)",
    "INSERT INTO moved (old) SELECT rowid FROM measurements ORDER BY rowid",
    *(
        statement
        for table, key in (
            ("measurements", "rowid"),
            ("logs", "measurement"),
            ("figures", "measurement"),
        )
        for statement in (
            f"DELETE FROM {table} WHERE {key} NOT IN (SELECT old FROM moved)",
            f"UPDATE {table} SET {key} = -new FROM moved WHERE old = {table}.{key} AND old != new",
            f"UPDATE {table} SET {key} = -{key} WHERE {key} < 0",
        )
    ),
    "DROP TABLE moved",
)


class Appender:
    """Adds to a run file that exists. Several threads may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._outcomes: dict[Outcome, int] = {}
        self._unpacked: list[Measurement] = []
        self._flooding: set[tuple[int, int]] = set()
        self._lock = threading.Lock()
        try:
            address = f"{path.absolute().as_uri()}?mode=rw"
            self._database = sqlite3.connect(
                address, uri=True, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise BenchdeskError(f"{path} cannot be written: {error}.") from error

    @contextlib.contextmanager
    def _transaction(self, *, begin: bool = True) -> Iterator[None]:
        """A script begins its own, and a single statement is quicker without."""
        try:
            with self._lock, self._database:
                if begin:
                    self._database.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            raise BenchdeskError(f"{self.path} cannot be written: {error}.") from error

    def take_over(self, owner: object, facts: Mapping[str, object]) -> None:
        """Go on with the run that `owner` left, unless another process has been quicker."""
        with self._transaction(begin=False):
            self._database.executescript(f"PRAGMA trusted_schema = OFF; {_BEGIN} {UPGRADE}")
            (now,) = self._database.execute("SELECT value FROM facts WHERE name = 'owner'")
            if json.loads(now[0]) != owner:
                raise BenchdeskError(f"{self.path} has been resumed by another benchdesk.")
            self._set(facts)
            self._repack()

    def _insert(self, table: str, rows: Iterable[tuple[object, ...]], width: int) -> None:
        marks = ",".join("?" * width)
        self._database.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def _set(self, facts: Mapping[str, object]) -> None:
        self._insert("facts", ((name, json.dumps(value)) for name, value in facts.items()), 2)

    def add(
        self,
        measurement: Measurement,
        body: Body | None = None,
        log: str = "",
        figures: Mapping[str, float] | None = None,
    ) -> None:
        packs = len(self._unpacked) + 1 == PACK_SIZE
        with self._transaction(begin=bool(log or figures or packs) or body is not None):
            number = self._database.execute(_ADD, measurement).lastrowid
            if len(log) > _LONG_LOG:
                if (measurement.engine, measurement.action) in self._flooding:
                    log = f"[Only the end is kept of further repetitions]\n{log[-_LOG_END:]}"
                self._flooding.add((measurement.engine, measurement.action))
            if log:
                self._insert("logs", [(number, log)], 2)
            if figures:
                self._insert("figures", ((number, *each) for each in figures.items()), 3)
            if body is not None:
                self._database.execute(
                    "INSERT OR IGNORE INTO answers VALUES (?, ?)",
                    [measurement.answer, packed(body)],
                )
            self._pack(measurement, number)

    def add_many(self, measurements: Iterable[Measurement]) -> None:
        with self._transaction():
            for each in measurements:
                self._pack(each, self._database.execute(_ADD, each).lastrowid)

    def _pack(self, added: Measurement, number: int | None) -> None:
        self._unpacked.append(added)
        if len(self._unpacked) == PACK_SIZE:
            numbers, outcomes = pack(self._unpacked, self._outcomes)
            self._insert("packs", [(number, numbers, json.dumps(outcomes))], 3)
            self._unpacked = []

    def _repack(self) -> None:
        self._outcomes, self._unpacked = {}, []
        self._database.execute("DELETE FROM packs")
        rows = self._database.execute("SELECT rowid, * FROM measurements ORDER BY rowid")
        for number, *fields in rows:
            self._pack(Measurement._make(fields), number)

    def take_back(self, sequences: Iterable[int]) -> int:
        """Remove all measurements of some sequences, and return how many there were."""
        numbers = [json.dumps(list(sequences))]
        among = "sequence IN (SELECT value FROM json_each(?))"
        with self._transaction():
            self._database.execute(f"DELETE FROM places WHERE {among}", numbers)
            count = self._database.execute(
                f"DELETE FROM measurements WHERE action IN (SELECT id FROM actions WHERE {among})",
                numbers,
            ).rowcount
            if count:
                for statement in _RENUMBER:
                    self._database.execute(statement)
                self._repack()
                self._set({"revision": uuid.uuid4().hex})
        return count

    def place(self, sequences: Iterable[int], machine: str) -> None:
        with self._transaction():
            self._insert("places", ((sequence, machine) for sequence in sequences), 2)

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


class RunWriter(Appender):
    """Begins a new run file."""

    def __init__(
        self,
        path: Path,
        facts: Mapping[str, object],
        engines: Iterable[EngineRecord],
        actions: Iterable[ActionRecord],
    ) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            cause = "it exists, and a run is never overwritten" if path.exists() else error.strerror
            raise BenchdeskError(f"{path} cannot be written: {cause}.") from error
        super().__init__(path)
        try:
            with self._transaction(begin=False):
                self._database.executescript(f"{_BEGIN} {SCHEMA}")
                self._insert("engines", engines, len(EngineRecord._fields))
                self._insert("actions", actions, len(ActionRecord._fields))
                self._set(facts)
        except BaseException:  # as on a full disk: what is no run must not block the next attempt
            self._database.close()
            for ending in ("", "-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)
            raise
