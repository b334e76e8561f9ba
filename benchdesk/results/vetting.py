"""What a run file must be like before anything in it is used. It may come from anywhere.

Each check raises a `ValueError`, which `runfile.reading` turns into a message.
"""

import json
import math
import sqlite3
import zlib
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NoReturn, get_args

from benchdesk.answers.answer import Body
from benchdesk.engines.protocol import Status
from benchdesk.errors import BenchdeskError
from benchdesk.shapes import Shape, by_name, fits, number, optional

if TYPE_CHECKING:
    from benchdesk.results.run import Run

MAX_ANSWER_BYTES = 4 << 30
MAX_EXPANSION = 500  # our own packing manages 230 on nothing but zeros
MAX_CELLS = 10_000_000  # steps × engines × repetitions, measured or not
LEAST_SECONDS = 1e-12
_BLOCK = 16 << 20
_MACHINE = {"host": str | None, "cores": int | None, "memory_bytes": optional(number)}
_KNOWN = optional((str, str, int | None, bool))
_REQUIRED: dict[str, Shape] = {
    **dict.fromkeys(("name", "benchdesk", "started", "state", "mode"), str),
    "planned": number,
    "warmup": number,
    "machine": _MACHINE,
}


def _is_owner(value: Any) -> bool:
    known = fits(value, (int, number)) or fits(value, (int, number, number))
    return known and 0 <= value[0] < 1 << 31


# By a fact's name, up to the first slash.
_SHAPES: dict[str, Shape] = {
    **_REQUIRED,
    **dict.fromkeys(("benchmark", "folder", "baseline", "reference", "imported", "caution"), str),
    **dict.fromkeys(("seconds", "other_load", "repetitions", "memory_limit_bytes"), number),
    "repeat-until": optional(number),
    "owner": _is_owner,
    "outside": [str],
    "hosts": by_name(_MACHINE),
    "footprints": by_name(by_name(number)),
    "machines": by_name(_MACHINE),
    **dict.fromkeys(("imports", "hashed", "cluster", "revision"), str),
    "total-timeout": lambda value: value == math.inf or fits(value, optional(number)),
    "resumed": [str],
    "programs": by_name(str),
    "engine-files": by_name(by_name(str)),
    "ruling": _KNOWN,
    "expected": _KNOWN,
}
_DESCRIBED = {"system": str, "processor": str, "python": str, "cores": int, "memory_bytes": number}


def check_schema(database: sqlite3.Connection, schema: str) -> None:
    """Our tables must be plain ones, so that using them runs no SQL from the file.

    Whatever else a user has added, such as a view of their own, is never touched.
    """
    query = "SELECT type, lower(tbl_name), rootpage, sql FROM sqlite_master"
    for kind, table, stored, text in database.execute(query).fetchall():
        if f" {table} (" not in schema or text is None or f"{text};" in schema:
            continue
        if kind == "index" and not _is_computed(database, table):
            continue
        columns = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden OR dflt_value NOT NULL"
        plain = kind == "table" and stored and "check" not in text.lower()
        if not plain or database.execute(columns, [table]).fetchone():
            raise ValueError(f"its {table} come with SQL of their own, which is never run")


def _is_computed(database: sqlite3.Connection, table: str) -> bool:
    query = (
        "SELECT 1 FROM pragma_index_list(?) AS each, pragma_index_xinfo(each.name) "
        "WHERE each.partial OR cid = -2"
    )
    return database.execute(query, [table]).fetchone() is not None


class Facts(dict[str, Any]):
    """Some are needed only to run it again or to resume it, and are missed only then."""

    def __missing__(self, name: str) -> NoReturn:
        raise BenchdeskError(f"The run is damaged: it has no {name}.")


def check_facts(facts: Mapping[str, Any]) -> None:
    needed = [*_REQUIRED, *(() if "imported" in facts else ["memory_limit_bytes"])]
    if missing := [name for name in needed if name not in facts]:
        raise ValueError(f"it has no {', '.join(missing)}")
    for name, value in facts.items():
        if not fits(value, _SHAPES.get(str.partition(name, "/")[0], object)):
            raise ValueError(f"its fact '{name[:40]}' is not what it should be")
    machines = [facts["machine"], *facts.get("hosts", {}).values()]
    machines += facts.get("machines", {}).values()
    if "imported" not in facts and not fits(machines, [_DESCRIBED]):
        raise ValueError("it does not describe its machine")
    if facts.get("until") == "budget" and not facts.get("repeat-until"):
        raise ValueError("it has no repeat-until")


def check_run(run: "Run") -> None:
    if not (run.engines and run.actions):
        raise ValueError("it has no engine or no step")
    for table in (run.engines, run.actions, run.inputs, run.events):
        for place, column in enumerate(type(table[0]).__annotations__.items() if table else ()):
            _check_column(*column, list(map(itemgetter(place), table)))
    for listed in (run.engines, run.actions):
        if [each.id for each in listed] != list(range(len(listed))):
            raise ValueError("an engine or a step is missing")
    for engine in run.engines:
        if not isinstance(json.loads(engine.options), dict):
            raise ValueError(f"the settings of {engine.name} are not what they should be")
    if not fits(list(run.places.values()), [str]):
        raise ValueError("some machine is not what it should be")
    _check_measurements(run)


def _check_column(name: str, declared: Any, values: Sequence[object]) -> None:
    allowed = set(get_args(declared) or [declared])
    allowed |= {int} if allowed & {bool, float} else set()
    if not set(map(type, values)) <= allowed or (
        float in allowed and not all(number(each or 0) for each in set(values))
    ):
        raise ValueError(f"some {name} is not what it should be")


def _check_measurements(run: "Run") -> None:
    import numpy as np

    from benchdesk.results.records import Measurement

    data, outcomes = run.measurements.data, run.measurements.outcomes
    for name, column in outcomes.items():
        _check_column(name, Measurement.__annotations__[name], column)
    for status in set(outcomes["status"]):
        Status(status)
    if not len(data):
        return
    sizes = len(run.engines), len(run.actions), len(outcomes["status"])
    for name, size in zip(("engine", "action", "outcome"), sizes, strict=True):
        if not 0 <= data[name].min() <= data[name].max() < size:
            raise ValueError(f"an {name} is missing")
    for name in ("wall_s", "cpu_s", "peak_bytes", "base_bytes", "at_s"):
        if (np.abs(data[name]) > 1e18).any():
            raise ValueError(f"some {name} is endless")
    if data["wall_s"][data["wall_s"] < LEAST_SECONDS].any():
        raise ValueError("some wall_s is less than any clock can tell")
    if len(run.engines) * len(run.actions) * max(int(np.ptp(data["repetition"])), 1) > MAX_CELLS:
        raise ValueError(f"it has room for over {MAX_CELLS:,} measurements")


def unpacked(blob: bytes) -> Body:
    """The reverse of `runfile.packed`."""
    unpacker, size = zlib.decompressobj(), 0
    parts: list[bytes] = []
    try:
        while part := unpacker.decompress(unpacker.unconsumed_tail if parts else blob, _BLOCK):
            parts.append(part)
            size, read = size + len(part), len(blob) - len(unpacker.unconsumed_tail)
            if size > min(MAX_ANSWER_BYTES, max(read * MAX_EXPANSION, _BLOCK)):
                raise ValueError(
                    f"an answer unpacks to over {MAX_EXPANSION} times its size, or to over "
                    f"{MAX_ANSWER_BYTES >> 30} GiB"
                )
    except zlib.error as error:
        raise ValueError(f"an answer cannot be unpacked: {error}") from error
    return check_body(json.loads(b"".join(parts)))


def check_body(body: Any) -> Body:
    if not fits(body, {"kind": str}) or not _is_whole(body):
        raise ValueError("an answer is not what it should be")
    return dict(body)


def _is_whole(body: Body) -> bool:
    if body["kind"] == "table":
        return fits(body, {"columns": [str], "rows": [[str]], "misordered": str | None})
    if body["kind"] == "text":
        return fits(body, {"text": str})
    if body["kind"] != "taxonomy":
        return True
    return (
        fits(body, {"groups": [[str]], "parents": [[int]], "unsatisfiable": [str]})
        and all(body["groups"])
        and len(body["parents"]) == len(body["groups"])
        and set().union(*body["parents"]) <= set(range(len(body["groups"])))
    )
