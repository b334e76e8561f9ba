"""evOWLuator's results.csv, of either branch: a row for each ontology and iteration."""

import json
import re
from pathlib import Path

from benchdesk.answers.answer import digest
from benchdesk.answers.matches import PHASES
from benchdesk.engines.protocol import Status
from benchdesk.errors import BenchdeskError
from benchdesk.paths import read_text
from benchdesk.results.imported.building import Imported, Row, by_name, number
from benchdesk.results.judging import Known, fact_name

TASKS = {"classification": "classify", "consistency": "consistency", "matchmaking": "match"}
KEYS = ("ontology", "resource")
_FAILURES = {"timeout": Status.TIMEOUT, "error": Status.ERROR, "skip": Status.SKIPPED}
_FOLDER = re.compile(r"_(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d)")
_REFERENCE = digest("the reference answer")
_UNNAMED = "f{r.name}: match"  # master heads every column of matchmaking's correctness so
_PLAIN = {"parsing", "init", "reasoning", "memory", "output", "match"}  # any other is a probe's
_MAX_CONFIG_BYTES = 16 << 20
_CAUTION = "evOWLuator's times are those that each reasoner printed, and not measured from outside."


def read(source: Path, rows: list[Row], task: str) -> Imported:
    (place, header), folder = rows[0], source.absolute().parent.name
    keys = [name for key in (*KEYS, "request", "input") for name in header if name.lower() == key]
    task = "matchmaking" if keys[1:] else task or folder.partition("_")[0]
    if task not in TASKS:
        raise BenchdeskError(
            f"{source} does not say which task it holds. Keep it in evOWLuator's folder, or give "
            f"benchdesk import a --task: {' or '.join(TASKS)}."
        )
    written, header = header, _with_names(header, source)
    if len(set(filter(None, header))) < len(list(filter(None, header))):
        raise BenchdeskError(f"{place}: columns have the same name. Head each 'REASONER: field'.")
    fields: dict[str, dict[str, str]] = {}
    for name in (name for name in header if ":" in name):
        reasoner, _, field = name.rpartition(":")
        fields.setdefault(reasoner.strip(), {})[field.strip().lower()] = name
    if not any(own.keys() & {"reasoning", "output", "match", "energy"} for own in fields.values()):
        raise BenchdeskError(f"{place}: no column has a reasoner's times, energy or answers.")
    run = Imported(source, "evOWLuator", infers=True, mode="cold", caution=_CAUTION)
    run.facts["name"] = f"evOWLuator: {task}"
    if stamp := _FOLDER.search(folder):
        run.facts["started"] = "{}-{}-{}T{}:{}:{}".format(*stamp.groups())
    for row in rows[1:]:
        if row[1] == written:
            continue
        if len(row[1]) == len(keys) + 1 and row[1][-1].startswith("["):  # the reference failed
            row = (row[0], row[1][:-1] + ["skip"] * (len(header) - len(keys)))
        cells = by_name(header, row)
        names = tuple(cells[key] for key in keys)
        if not all(names):
            raise BenchdeskError(f"{row[0]} names no ontology.")
        for reasoner, own in fields.items():
            values = {field: cells[name] for field, name in own.items()}
            _add(run, row[0], reasoner, names, TASKS[task], values)
    return run


def _with_names(header: list[str], source: Path) -> list[str]:
    """The reasoners of unnamed columns are those in config.json, after the reference."""
    if not (count := header.count(_UNNAMED)):
        return header
    config = source.with_name("config.json")
    try:
        _, *names = (
            each["name"] for each in json.loads(read_text(config, _MAX_CONFIG_BYTES))["reasoners"]
        )
    except (BenchdeskError, ValueError, LookupError, TypeError, RecursionError):
        names = []
    if len(names) != count:
        raise BenchdeskError(
            f"{source} does not name its reasoners, and no config.json beside it names as many. "
            "Head each column 'REASONER: match'."
        )
    return [f"{names.pop(0)}: match" if name == _UNNAMED else name for name in header]


def _add(
    run: Imported,
    place: str,
    reasoner: str,
    names: tuple[str, ...],
    task: str,
    values: dict[str, str],
) -> None:
    engine = run.engine(reasoner, reasoner.casefold())
    load = run.action(names, "load", names[0]) if "parsing" in values else None
    work = run.action(names, task, *names[:2])
    if failure := next(
        (_FAILURES[v.lower()] for v in values.values() if v.lower() in _FAILURES), None
    ):
        if load is not None:  # nothing says how far it got
            run.add(engine, load, Status.SKIPPED, None)
        run.add(engine, work, failure, None)
        return

    def seconds(*fields: str) -> float | None:
        given = [number(values[f], place, f"{reasoner}: {f}") for f in fields if f in values]
        return sum(given) / 1000 if given else None

    if load is not None:
        run.add(engine, load, Status.OK, seconds("parsing"), reported_s=seconds("parsing"))
    peak = number(values["memory"], place, f"{reasoner}: memory") if "memory" in values else 0
    time, answer = seconds("init", "reasoning"), _answer(reasoner, values)
    run.add(
        engine, work, Status.OK, time, reported_s=time, peak_bytes=int(peak) or None, answer=answer
    )
    # Each probe has a scale of its own, and none is in joules.
    figures = {
        f"{re.sub('[^a-z0-9]+', '_', probe)}_score": number(value, place, f"{reasoner}: {probe}")
        for probe, value in values.items()
        if probe not in _PLAIN and value
    }
    if "init" in values:  # otherwise it is part of the reasoning
        figures |= {PHASES[2]: seconds("init") or 0, PHASES[3]: seconds("reasoning") or 0}
    if figures:
        run.figures[len(run.measurements) - 1] = figures
    if "match" in values:  # the reference has no column, but its answer is the expected one
        run.facts[fact_name("expected", work, True)] = Known("evOWLuator's reference", _REFERENCE)


def _answer(reasoner: str, values: dict[str, str]) -> str:
    if "match" in values:
        return {"ok": _REFERENCE, "incorrect": digest(reasoner)}.get(values["match"].lower(), "")
    output = values.get("output", "")
    words = {"consistent": "true", "not consistent": "false", "unknown": "", "": ""}
    return words.get(output.lower(), digest(output))
