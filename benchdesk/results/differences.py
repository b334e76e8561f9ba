"""What sets runs apart besides their engines' speed."""

import json
from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any

from benchdesk.results.comparison import Comparison
from benchdesk.results.records import NAMING_FILES
from benchdesk.results.run import Run
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.results.wording import listed
from benchdesk.units import format_bytes

_NO_OPTIONS = ("description", "family")


def differences(comparison: Comparison) -> list[str]:
    study = comparison.study
    found = of_inputs(study)
    for other in study.runs[1:]:
        found += _named("The settings", _settings(study.run), _settings(other), both=True)
    for pair in comparison.pairs.values():
        ours, theirs = pair.ours, pair.theirs
        found += _named("The machines", _machine(ours), _machine(theirs), both=True)
        if ours.run is theirs.run:  # that its engines are set up differently is the point of it
            continue
        found += _named("The programs", _programs(ours), _programs(theirs), both=True)
        options = [json.loads(each.engine.options) for each in (ours, theirs)]
        if ours.engine.kind == theirs.engine.kind:
            found += _named(f"The options of {ours.title} and {theirs.title}", *options)
        steps = len(study.rows.steps)
        if lone := ((ours.actions < 0) != (theirs.actions < 0))[:steps].nonzero()[0].tolist():
            names = listed([study.rows.title(row) for row in lone])
            found.append(f"Only one of the runs has {names}.")
    return list(dict.fromkeys(found))


def of_inputs(study: Study) -> list[str]:
    changed = {name: None for run in study.runs[1:] for name in changed_inputs(study, run)}
    return [f"The inputs differ between the runs: {listed(list(changed))}."] if changed else []


def changed_inputs(study: Study, run: Run) -> list[str]:
    """The files and queries that have other contents in `run` than in the first run."""
    ours, theirs = _hashes(study.run), _hashes(run)
    changed = [name for name in ours if theirs.get(name, ours[name]) != ours[name]]
    rows = study.rows.of_action[study.runs.index(run)].tolist()
    for action, row in zip(run.actions, rows, strict=True):
        comparable = action.task not in NAMING_FILES and run.origin == study.run.origin
        if comparable and action.command.split() != study.rows.steps[row].command.split():
            changed.append(action.query or action.what)
    return changed


def _hashes(run: Run) -> dict[str, set[str]]:
    hashes: dict[str, set[str]] = {}
    for each in run.inputs:
        hashes.setdefault(PureWindowsPath(each.path).name, set()).add(each.sha256)  # either slash
    return hashes


def _programs(column: Samples) -> dict[str, str]:
    own = zip(column.of_action.tolist(), column.run.actions, strict=True)
    return {f"step {column.rows[row].step}": a.command for row, a in own if a.task == "program"}


def _machine(column: Samples) -> dict[str, Any]:
    machine: dict[str, Any] = {"host": "this one" * ("cores" in column.machine)} | column.machine
    memory = format_bytes(machine.pop("memory_bytes", None))
    return {name.replace("_", " "): value for name, value in machine.items()} | {"memory": memory}


def _settings(run: Run) -> dict[str, Any]:
    limits = sorted({action.timeout_s for action in run.actions if action.timeout_s})
    return {
        "measured by": run.origin,
        "mode": run.facts["mode"],
        "warm-ups": run.facts["warmup"],
        "memory limit": format_bytes(run.facts.get("memory_limit_bytes")),
        "time limit": ", ".join(f"{limit:g} s" for limit in limits),
    }


def _named(
    what: str, ours: Mapping[str, Any], theirs: Mapping[str, Any], *, both: bool = False
) -> Iterator[str]:
    """With `both`, what one side does not record is no difference."""

    def text(values: Mapping[str, Any], name: str) -> str:
        value = values.get(name)
        return " ".join(value) if isinstance(value, list) else "" if value is None else str(value)

    pairs = {name: (text(ours, name), text(theirs, name)) for name in {**ours, **theirs}}
    parts = [
        f"{name} {one or 'not set'} against {other or 'not set'}"
        for name, (one, other) in pairs.items()
        if one != other and name not in _NO_OPTIONS and (not both or (one and other))
    ]
    if parts:
        yield f"{what} differ: {'; '.join(parts)}."
