"""corese-benchmark's reports: the JSON, the two tables of the CSV, and the CSV of 2025."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchdesk.answers.answer import digest, size
from benchdesk.engines.protocol import Status
from benchdesk.errors import BenchdeskError
from benchdesk.plan.files import natural_key
from benchdesk.results.imported.building import Imported, Row, by_name, number

Record = tuple[str, Mapping[str, Any]]  # its place, and its fields by their names in lower case
KEYS = ("engine", "triplestorename")
_STATUSES = {"": Status.OK, "success": Status.OK, "pass": Status.OK, "timeout": Status.TIMEOUT}
_STATUSES |= {"oom": Status.OUT_OF_MEMORY}
_CAUTION = (
    "corese-benchmark repeats in one process, so its results have no intervals. Its memory "
    "figures are of the Java heap, and are left out."
)


def from_json(source: Path, report: Any) -> Imported:
    if not isinstance(report, dict) or not report.keys() & {"runs", "loadingRuns", "queryRuns"}:
        raise BenchdeskError(
            f"{source} has no list 'runs', so it is no report of corese-benchmark."
        )
    records: list[Record] = []
    for table in ("loadingRuns" if report.get("loadingRuns") else "runs", "queryRuns"):
        entries = report.get(table) or []
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise BenchdeskError(f"{source}: '{table}' is not a list of objects.")
        records += [
            (f"{source}, entry {n} of {table}", {key.lower(): value for key, value in each.items()})
            for n, each in enumerate(entries, 1)
        ]
    run = _read(source, records)
    if isinstance(about := report.get("metadata"), dict):
        if stamp := re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", str(about.get("generatedAt"))):
            run.facts["started"] = f"{stamp[0]}+00:00"
        run.facts["machine"] = {"system": str(about.get("os", ""))}
    return run


def from_csv(source: Path, rows: list[Row]) -> Imported:
    records: list[Record] = []
    for row in rows:
        if {cell.lower() for cell in row[1]} & set(KEYS):
            header = [cell.lower() for cell in row[1]]
        elif not row[1][0].startswith("#"):
            fields: dict[str, Any] = by_name(header, row)
            numbered = sorted((k for k in fields if re.fullmatch(r"rep\d+ms", k)), key=natural_key)
            repeated = [fields[key] for key in numbered if fields[key]]
            records.append((row[0], fields | {"repetitionsms": repeated}))
    return _read(source, list(_per_file(records)) if "triplestorename" in header else records)


def _per_file(records: list[Record]) -> Iterator[Record]:
    """The harness of 2025 loaded each file on top of the others, and never reset its clock."""
    elapsed: dict[str, float] = {}
    for place, fields in records:
        engine = _text(place, fields, "triplestorename")
        now = number(fields.get("loading_time_seconds"), place, "loading_time_seconds")
        if now < elapsed.get(engine, 0):
            raise BenchdeskError(
                f"{place}: the time is less than that above, of which it is a sum."
            )
        time, elapsed[engine] = (now - elapsed.get(engine, 0)) * 1000, now
        own = {"engine": engine, "loadingtimems": time, "triples": fields.get("graph_size")}
        yield place, {**fields, **own, "dataset": "all files", "piled": True}


def _text(place: str, fields: Mapping[str, Any], name: str) -> str:
    if not (text := str(fields.get(name) or "").strip()):
        raise BenchdeskError(f"{place} has no {name}.")
    return text


def _read(source: Path, records: list[Record]) -> Imported:
    run = Imported(
        source, "corese-benchmark", infers=False, mode="warm", warmup=1, caution=_CAUTION
    )
    files: dict[str, set[str]] = {}
    for place, fields in records:
        if "queryid" not in fields:
            files.setdefault(str(fields.get("dataset")), set()).add(_text(place, fields, "file"))
    seen: set[tuple[int, int]] = set()
    for place, fields in sorted(records, key=lambda record: "queryid" in record[1]):
        name, dataset = _text(place, fields, "engine"), _text(place, fields, "dataset")
        engine = run.engine(name, name.partition(".")[0])
        if "queryid" in fields:
            # A query is on the whole data set, which is known by its file if it has just one.
            data = min(files[dataset]) if len(files.get(dataset, ())) == 1 else dataset
            action = run.action((dataset, data), "query", data, _text(place, fields, "queryid"))
        else:
            file = _text(place, fields, "file")
            action = run.action(dataset if fields.get("piled") else (dataset, file), "load", file)
        if (engine, action) in seen:
            raise BenchdeskError(f"{place} repeats an earlier result of {name}.")
        seen.add((engine, action))
        _add(run, engine, action, place, fields)
    return run


def _add(run: Imported, engine: int, action: int, place: str, fields: Mapping[str, Any]) -> None:
    asked = "queryid" in fields
    median, counted = ("medianms", "rowcount") if asked else ("loadingtimems", "triples")
    status = _STATUSES.get(str(fields.get("status") or "").lower(), Status.ERROR)
    answer: dict[str, Any] = {}
    if (
        fields.get(counted) not in (None, "")
        and (count := number(fields[counted], place, counted, -1)) >= 0
    ):
        content = (
            digest([count, fields.get("resulthash") or ""]) if asked else size(int(count)).value
        )
        answer = {"answer": content, "answer_count": int(count)}
    times = fields.get("repetitionsms") or [fields.get(median, -1 if status != Status.OK else None)]
    for value in times if isinstance(times, list) else [times]:
        time = number(value, place, "a time", -1)
        if time < 0 or status != Status.OK:
            message = str(fields.get("errormessage") or "The harness recorded a failure.")
            run.add(
                engine,
                action,
                Status.ERROR if status == Status.OK else status,
                None,
                message=message,
            )
        else:
            run.add(engine, action, Status.OK, time / 1000, **answer)
