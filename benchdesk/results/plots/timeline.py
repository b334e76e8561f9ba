"""Plots over time: within a run, and from run to run."""

import contextlib
from dataclasses import replace

import numpy as np

from benchdesk.errors import BenchdeskError
from benchdesk.results.columns import Array
from benchdesk.results.differences import changed_inputs
from benchdesk.results.history import past_runs
from benchdesk.results.plot import Axis, Kind, Look, Plot, Series
from benchdesk.results.plots import parts
from benchdesk.results.run import Run, open_run, read_facts
from benchdesk.results.study import Study
from benchdesk.results.summary import FAILURES

_MOST_RUNS = 20
_MOST_DATES = 6


def memory(study: Study) -> Plot:
    data = study.run.measurements.data
    axis = parts.linear_axis("Resident memory", [data["peak_bytes"]], parts.MEMORY)
    meanings: dict[Kind, str] = {"dots": "shape: peak of a step", "line": "line: held at its start"}
    held = np.where(np.isnan(data["peak_bytes"]), np.nan, data["base_bytes"])  # not a floor
    return _during(study, "Memory over time", axis, meanings, data["peak_bytes"], held)


def cpu(study: Study) -> Plot:
    data = study.run.measurements.data
    cores = data["cpu_s"] / np.where(data["wall_s"] > 0, data["wall_s"], np.nan)
    # CPU clocks are coarse, and can credit a very short step with more than the machine has.
    cores = np.minimum(cores, study.run.facts["machine"].get("cores") or np.inf)
    axis = parts.linear_axis("Cores in use", [cores], parts.PLAIN)
    return _during(
        study, "CPU over time", axis, {"dots": "shape: CPU time ÷ wall time of a step"}, cores
    )


def _during(
    study: Study, title: str, axis: Axis, meanings: dict[Kind, str], *values: Array
) -> Plot:
    """Dots for the first of `values`, and a line for the second."""
    measurements = study.run.measurements
    data, statuses = measurements.data, measurements.outcomes["status"]
    failed = np.array([status in FAILURES for status in statuses], bool)[data["outcome"]]
    axis, beyond = parts.with_failures(axis, bool(failed.any()))
    series: list[Series] = []
    for column, look in parts.looks(study).items():
        if column.run is study.run:
            own = np.flatnonzero(data["engine"] == column.engine.id)
            at, rows = data["at_s"][own], column.of_action[data["action"][own]]
            dots = Series(look, "dots", at, values[0][own], column, rows)
            lines = [Series(look, "line", at, each[own]) for each in values[1:]]
            series += [each.only(~np.isnan(each.y)) for each in (*lines, dots)]
            series.append(
                replace(dots, kind="failures", y=np.full(len(at), beyond)).only(failed[own])
            )
    clock = parts.linear_axis("Time since the run began", [data["at_s"]], parts.TIME)
    return Plot(title, clock, axis, parts.drawn(series), meanings)


def _related(study: Study) -> list[Run]:
    """Its runs, and the latest of the history that have the same name."""
    runs = {run.path.resolve(): run for run in study.runs}
    for path in past_runs():
        with contextlib.suppress(BenchdeskError):  # a damaged run is no part of the history
            wanted = len(runs) < _MOST_RUNS and path.resolve() not in runs
            if wanted and read_facts(path)["name"] == study.run.name:
                runs[path.resolve()] = open_run(path)
    return list(runs.values())


def _hardware(run: Run) -> list[object]:
    """What tells its machine, leaving out how things were measured there."""
    telling = ("system", "processor", "cores", "memory_bytes", "python")
    return [run.facts["machine"].get(name) for name in telling]


def history(study: Study, row: int) -> Plot:
    title, wide = study.rows.title(row), Study(_related(study), cross_check=False)
    column = next((c for c in study.columns if c.measured[row]), study.columns[0])
    step = row if row < len(study.rows.steps) else study.rows.members(row)[0]
    same = int(wide.rows.of_action[study.runs.index(column.run)][column.actions[step]])
    rows = np.array([same if step == row else wide.rows.totals[wide.rows.sequence[same]]])
    alike = [run for run in wide.runs if not changed_inputs(wide, run)]
    columns = [c for c in wide.columns if c.run in alike and c.measured[rows].any()]
    runs = sorted({c.run for c in columns}, key=lambda run: (run.facts["started"], run.path))
    names = list(dict.fromkeys(c.engine.name for c in [*study.columns, *columns]))
    axis, beyond = parts.time_axis(columns, rows)
    series: list[Series] = []
    for style, name in enumerate(names):
        look, shift = Look(name, style), 0.3 * ((style + 0.5) / len(names) - 0.5)
        own = {runs.index(c.run) + shift: c for c in columns if c.engine.name == name}
        good = sorted(x for x, c in own.items() if (c.solved & c.timed)[rows[0]])
        medians = np.array([own[x].median[rows[0]] for x in good])
        series.append(Series(look, "line", np.array(good), medians))
        for x, each in own.items():
            series += parts.samples(look, each, rows, np.array([x]), beyond)
    foreign = [_hardware(run) != _hardware(study.run) for run in runs]
    ticks = [(float(n), wide.marks[run] + "*" * foreign[n]) for n, run in enumerate(runs)]
    remarks = ["* on another machine"] * any(foreign)
    if left := len(wide.runs) - len(alike):
        remarks.append(f"{left} with other inputs left out")
    label = f"Run ({'; '.join(remarks)})" if remarks else "Run"
    dates = Axis(
        label, -0.5, max(len(runs), 1) - 0.5, ticks[:: len(runs) // _MOST_DATES + 1], "linear"
    )
    return Plot(f"History: {title}", dates, axis, parts.drawn(series), {"line": "line: medians"})
