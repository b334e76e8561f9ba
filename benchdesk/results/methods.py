"""The methods paragraph of a paper: machine, versions and protocol."""

import math
from collections.abc import Iterator
from typing import Any

from benchdesk.results import devices, footprint, intervals, phases
from benchdesk.results.comparison import Comparison
from benchdesk.results.run import Run
from benchdesk.results.samples import Samples
from benchdesk.results.scoreboard import is_competition
from benchdesk.results.scoreboard_text import RULE
from benchdesk.results.summary import engine_title
from benchdesk.units import counted, format_bytes


def methods(comparison: Comparison) -> str:
    study = comparison.study
    parts = []
    for run in study.runs:
        own = [column for column in study.columns if column.run is run]
        parts += [_setting(run, own), *_protocol(run, own), *devices.statements(run.engines)]
    parts += phases.Table(study).of_energy()
    if is_competition(study.run):
        return " ".join([*parts, RULE])
    parts.append("We report medians of wall-clock time.")
    return " ".join([*parts, *_statistics(comparison)])


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _setting(run: Run, own: list[Samples]) -> str:
    if run.origin != "benchdesk":
        engines = _joined([engine_title(column.engine) for column in own])
        return f"The results of {engines} were measured by {run.origin} and imported."
    places: dict[str, list[str]] = {}
    for column in own:
        place = devices.device_of(column.engine) or _machines(column.machines)
        places.setdefault(place, []).append(engine_title(column.engine))
    measured = "; and ".join(f"{_joined(names)} on {place}" for place, names in places.items())
    return f"On {run.when[:10]}, with benchdesk {run.facts['benchdesk']}, we measured {measured}."


def _machines(machines: list[dict[str, Any]]) -> str:
    if not machines[1:]:
        return f"a machine with {_equipment(machines[0])}"
    alike: dict[str, list[str]] = {}
    for machine in machines:
        alike.setdefault(_equipment(machine), []).append(machine["host"])
    each = (
        f"{_joined(hosts)}, {'each ' * bool(hosts[1:])}with {it}" for it, hosts in alike.items()
    )
    return f"{len(machines):,} machines: {'; '.join(each)}"


def _equipment(machine: dict[str, Any]) -> str:
    return (
        f"{counted(machine['cores'], 'logical core')} ({machine['processor']}) and "
        f"{format_bytes(machine['memory_bytes'])} of memory, running {machine['system']} and "
        f"Python {machine['python']}"
    )


def _protocol(run: Run, own: list[Samples]) -> Iterator[str]:
    if run.origin != "benchdesk":
        return
    facts = run.facts
    repetitions = max(column.repetitions for column in own)
    launches = min(len(column.starts) for column in own)
    warmups = counted(facts["warmup"], "unmeasured warm-up round")
    how = f"Each step was measured {'once' if repetitions == 1 else f'{repetitions:,} times'}"
    if facts["mode"] == "cold" or all(column.engine.one_shot for column in own):
        yield f"{how}, in a new process for every repetition, after {warmups}."
    else:
        where = f"{launches:,} launches of each engine, each" if launches > 1 else "one process,"
        yield f"{how} in {where} after {warmups}; the engine was reset before every repetition."
    if outside := facts.get("outside"):
        yield f"The server of {_joined(outside)} was started beforehand and never restarted."
    if facts["state"] != "finished":
        yield "The run was not completed, so some steps have fewer measurements."
    if resumed := facts.get("resumed"):
        times = "once" if len(resumed) == 1 else f"{len(resumed):,} times"
        yield f"The run was cut short and resumed {times}, with the engines started anew."
    if facts.get("cluster"):
        yield "It ran on a cluster, with all measurements of one input on the same machine."
    if own[1:]:
        yield "The engines took turns, in rotating order."
    if precision := facts.get("repeat-until"):
        ending = "" if facts.get("until") == "precision" else ", which was not reached"
        yield f"Launches were added with the aim of a precision of {precision * 100:g}%{ending}."
    memory = format_bytes(facts["memory_limit_bytes"])
    yield f"Each engine was limited to {memory}{_time_limits(run)}."
    if total := facts.get("total-timeout"):
        yield f"Each input had {total:g} s in all, which was the only limit on loading it."
    yield from _untimed(run, own)
    yield from footprint.described(own)
    if busy := round(facts.get("other_load", 0), 1):
        cores = counted(facts["machine"].get("cores") or 1, "core")
        yield f"Other programs used {busy:.1f} of the machine's {cores} meanwhile."


def _time_limits(run: Run) -> str:
    limits: dict[str, set[float]] = {}
    for action in run.actions:
        limits.setdefault(action.task, set()).add(action.timeout_s or math.inf)
    tasks: dict[str, list[str]] = {}
    for task, seconds in limits.items():
        if said := " or ".join(f"{limit:g} s" for limit in sorted(seconds - {math.inf})):
            tasks.setdefault(said + " or not at all" * (math.inf in seconds), []).append(task)
    if list(tasks.values()) == [list(limits)]:
        return f" and each step to {next(iter(tasks))}"
    parts = [f"each {' or '.join(names)} step to {said}" for said, names in tasks.items()]
    return f", {_joined(parts)}" if parts[1:] else "".join(f" and {part}" for part in parts)


def _untimed(run: Run, own: list[Samples]) -> Iterator[str]:
    fresh = [column for column in own if footprint.starts_anew(column)]
    starting = "Starting the other engines, converting" if fresh else "Starting engines, converting"
    # What an app's time includes is said with its device.
    reasoners = [c.engine for c in fresh if c.engine.kind != "none"]
    if names := [engine_title(each) for each in reasoners if not devices.device_of(each)]:
        yield f"Each time of {_joined(names)} includes starting a process and reading the input."
    if any(action.task == "program" for action in run.actions):
        yield "A program was timed from its start to its end."
    untimed = starting if len(fresh) < len(own) else "Converting"
    yield f"{untimed} inputs and checking answers were not timed."


def _statistics(comparison: Comparison) -> Iterator[str]:
    pairs = [pair for pair in comparison.pairs.values() if pair.overall]
    if not pairs:
        return
    study = comparison.study
    total = len(study.rows.totals)
    used = " or ".join(f"{n:,}" for n in sorted({len(pair.counted) for pair in pairs}))
    yield (
        f"Overall ratios are geometric means of the total time per {study.unit}, over the "
        f"{used} of {counted(total, study.unit)} that the compared engines solved."
        if total > 1
        else "Overall ratios are those of the total time of all steps."
    )
    yield "A step that failed, or whose answers differed, has no ratio."
    tests = {
        "paired t" if p.together and len(p.ours.starts) >= intervals.LEAST_PAIRS else "Welch's t"
        for p in pairs
        if p.overall and p.overall.low is not None
    }
    if tests:
        yield (
            f"Intervals are {' or '.join(sorted(tests))} intervals on the median log time of each "
            "launch, Bonferroni-corrected to hold jointly with at least 95% confidence."
        )
