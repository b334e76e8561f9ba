"""A run, read from its file."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from benchdesk.answers.answer import Body
from benchdesk.answers.verdicts import Verdict
from benchdesk.results import vetting
from benchdesk.results.judging import Key, verdicts
from benchdesk.results.packs import PACK_SIZE, Pack
from benchdesk.results.records import (
    CUT_SHORT,
    ActionRecord,
    EngineRecord,
    Event,
    InputRecord,
    Measurement,
)
from benchdesk.results.runfile import reading
from benchdesk.results.summary import VERDICTS

if TYPE_CHECKING:  # listing runs needs no NumPy
    from benchdesk.results.columns import Array, Measurements


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    facts: dict[str, Any]
    engines: list[EngineRecord]
    actions: list[ActionRecord]
    measurements: "Measurements"
    inputs: list[InputRecord]
    events: list[Event]
    places: dict[int, str]  # on a cluster, the machine of each sequence

    @property
    def name(self) -> str:
        return str(self.facts["name"])

    @property
    def when(self) -> str:
        return when(self.facts)

    @property
    def origin(self) -> str:
        """The harness that measured it."""
        return str(self.facts.get("imported", "benchdesk"))

    @property
    def resumable(self) -> bool:
        return self.facts["state"] in CUT_SHORT and self.origin == "benchdesk"

    def verdict(self, measurement: Measurement) -> Verdict:
        key = (measurement.action, measurement.engine, measurement.answer, measurement.doubted)
        return self._judged[0].get(key, Verdict.UNCHECKED)

    @cached_property
    def _judged(self) -> tuple[dict[Key, Verdict], "Array"]:
        import numpy as np

        data, outcomes = self.measurements.data, self.measurements.outcomes
        answers, doubts, counts = (outcomes[n] for n in ("answer", "doubted", "answer_count"))
        sizes = (len(self.actions), len(self.engines), max(len(answers), 1))
        places = np.ravel_multi_index((data["action"], data["engine"], data["outcome"]), sizes)
        distinct, which = np.unique(places, return_inverse=True)
        triples = list(zip(*(a.tolist() for a in np.unravel_index(distinct, sizes)), strict=True))
        keys = [(action, engine, answers[n], doubts[n]) for action, engine, n in triples]
        given = {key: counts[each[2]] for key, each in zip(keys, triples, strict=True) if key[2]}
        found = verdicts(given, self.engines, self.actions, self.facts, self.answer)
        number = {verdict: place for place, verdict in enumerate(VERDICTS)}
        numbers = [number[found.get(key, Verdict.UNCHECKED)] for key in keys]
        return found, np.array(numbers, int)[which]

    @property
    def verdict_numbers(self) -> "Array":
        """For each measurement, the place of its verdict in `VERDICTS`."""
        return self._judged[1]

    @cached_property
    def _figures(self) -> dict[str, "Array"]:
        import numpy as np

        size = len(self.measurements)
        found: dict[str, Array] = defaultdict(lambda: np.full(size, np.nan))
        with reading(self.path) as database:
            if _facts(database).get("revision") == self.facts.get("revision"):
                query = "SELECT * FROM figures WHERE measurement BETWEEN 1 AND ?"
                for measurement, name, value in database.execute(query, [size]):
                    found[str(name)][measurement - 1] = value
        return dict(found)

    @property
    def figure_names(self) -> list[str]:
        return list(self._figures)

    def figure(self, name: str) -> "Array":
        """A further figure, such as first_row_s, of each measurement. NaN where there is none."""
        import numpy as np

        return self._figures.get(name, np.full(len(self.measurements), np.nan))

    def answer(self, digest: str) -> Body | None:
        with reading(self.path) as database:
            row = database.execute("SELECT body FROM answers WHERE digest = ?", [digest]).fetchone()
            return vetting.unpacked(row[0]) if row else None

    def sent(self) -> dict[tuple[int, int], str]:
        """By engine and action, the commands that were translated for the engine."""
        with reading(self.path) as database:
            return {
                (engine, action): str(text)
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
            return [str(text) for (text,) in rows]


def open_run(path: Path, earlier: Run | None = None) -> Run:
    """Read a run. Given an `earlier` reading of it, read only what has been added since."""
    from benchdesk.results.columns import Measurements

    with reading(path) as database:

        def table(name: str, record: Any, after: int = -1) -> list[Any]:
            columns = ", ".join(record._fields)
            query = f"SELECT {columns} FROM {name} WHERE rowid > ? ORDER BY rowid"
            return list(map(record._make, database.execute(query, [after])))

        facts = _facts(database)
        if earlier and earlier.facts.get("revision") != facts.get("revision"):
            earlier = None  # measurements have been taken back
        packs, done = [], len(earlier.measurements) if earlier else 0
        for last, numbers, outcomes in database.execute("SELECT * FROM packs WHERE ?", [not done]):
            if last != done + PACK_SIZE:  # the measurements were edited as the run went on
                break
            packs.append(Pack(numbers, json.loads(outcomes)))
            done = last
        run = Run(
            path,
            facts,
            table("engines", EngineRecord),
            earlier.actions if earlier else table("actions", ActionRecord),
            Measurements(
                packs,
                table("measurements", Measurement, done),
                earlier.measurements if earlier else None,
            ),
            table("inputs", InputRecord),
            table("events", Event),
            dict(database.execute("SELECT * FROM places")),
        )
        vetting.check_run(run)
        return run


def read_facts(path: Path) -> dict[str, Any]:
    with reading(path) as database:
        return _facts(database)


def when(facts: dict[str, Any]) -> str:
    return str(facts["started"])[:16].replace("T", " ")


def _facts(database: sqlite3.Connection) -> dict[str, Any]:
    rows = database.execute("SELECT name, value FROM facts")
    facts = vetting.Facts((name, json.loads(value)) for name, value in rows)
    vetting.check_facts(facts)
    if facts["state"] == "running" and not _is_running(*facts["owner"]):
        facts["state"] = "interrupted"
    return facts


def _is_running(pid: int, created: float, since_boot: float = -1) -> bool:
    """When the clock is set, a process's time of creation moves with that of the boot."""
    try:
        process = psutil.Process(pid)
        began = process.create_time()
        same = abs(began - created) < 2 or abs(began - psutil.boot_time() - since_boot) < 0.02
        return same and process.status() != "zombie"
    except psutil.Error:
        return False
