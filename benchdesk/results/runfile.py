"""The .benrun format: one SQLite file."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchdesk.answers.answer import Body
from benchdesk.errors import BenchdeskError
from benchdesk.results.vetting import check_schema

SUFFIX = ".benrun"
FORMAT = 2
APPLICATION_ID = 0x42454E52  # BENR
# What format 2 has beyond format 1.
_NEWER_TABLES = (
    "figures (measurement INTEGER, name, value, PRIMARY KEY (measurement, name)) WITHOUT ROWID",
    "places (sequence INTEGER PRIMARY KEY, machine)",
)
UPGRADE = "".join(f"CREATE TABLE IF NOT EXISTS {table};" for table in _NEWER_TABLES)
UPGRADE += f"PRAGMA user_version = {FORMAT};"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE engines (id INTEGER PRIMARY KEY, name, kind, family, infers, options, version);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, sequence, step, task, label, input, query, command, timeout_s,
    loaded_bytes);
CREATE TABLE measurements (
    engine, action, repetition, warmup, status, wall_s, cpu_s, peak_bytes, base_bytes, reported_s,
    answer, answer_count, doubted, message, launch, at_s);
-- A copy of the measurements up to each rowid, for speed. It is dropped if they are edited.
CREATE TABLE packs (last INTEGER PRIMARY KEY, numbers BLOB, outcomes TEXT);
CREATE TRIGGER changed AFTER UPDATE ON measurements BEGIN DELETE FROM packs; END;
CREATE TRIGGER removed AFTER DELETE ON measurements BEGIN DELETE FROM packs; END;
CREATE TABLE sent (engine, action, text, PRIMARY KEY (engine, action));
CREATE TABLE logs (measurement INTEGER PRIMARY KEY, text);
CREATE TABLE answers (digest TEXT PRIMARY KEY, body BLOB);
CREATE TABLE inputs (path TEXT PRIMARY KEY, sha256, size, syntax);
CREATE TABLE events (at_s, engine, what, seconds);
{UPGRADE}
"""


def packed(body: Body) -> bytes:
    """An answer's content, as the table `answers` holds it."""
    return zlib.compress(json.dumps(body, separators=(",", ":")).encode(), 1)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A run file as it is at one moment, even while it is being written."""
    if not path.is_file():
        raise BenchdeskError(f"There is no run {path}.")
    # A run that was watched as it ended is left in WAL mode, whose readers make files beside it.
    real = path.resolve() if path.is_symlink() else path.absolute()
    frozen = not os.access(real.parent, os.W_OK) and not Path(f"{real}-wal").exists()
    try:
        address = f"{real.as_uri()}?mode=ro&immutable={frozen:d}"
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN")
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise BenchdeskError(f"{path} is not a benchdesk run.")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) == 1:
                for table in _NEWER_TABLES:
                    database.execute(f"CREATE TEMP TABLE {table}")
            elif version != FORMAT:
                raise BenchdeskError(
                    f"{path} has format {version}, and this benchdesk reads format {FORMAT}. "
                    "Open it with a newer benchdesk."
                )
            check_schema(database, SCHEMA)
            yield database
    except (sqlite3.Error, ValueError, TypeError, LookupError, RecursionError) as error:
        raise BenchdeskError(f"{path} is damaged, or is not a benchdesk run: {error}.") from error
