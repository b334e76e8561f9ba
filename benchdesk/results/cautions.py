"""What makes times less trustworthy, and what to do about it."""

import math
from collections.abc import Iterator

import numpy as np

from benchdesk.engines.protocol import Status
from benchdesk.results import devices, intervals, stores
from benchdesk.results.comparison import Comparison
from benchdesk.results.run import Run
from benchdesk.results.samples import Samples
from benchdesk.results.scoreboard import is_competition
from benchdesk.results.study import Study
from benchdesk.results.wording import listed
from benchdesk.units import counted

_STILL_WARMING = math.log(1.1)
# A modified z-score (Iglewicz and Hoaglin), at twice their 3.5 because times have long tails.
_OUTLYING_SCORE = 7 / 0.6745
_OUTLYING_FACTOR = math.log(1.5)
_LEAST_FOR_OUTLIERS = 5
_BUSY_SHARE = 0.25  # of the machine's cores


def cautions(comparison: Comparison) -> list[str]:
    study, pairs = comparison.study, comparison.pairs.values()
    names = {
        run: f"the run [{study.marks[run]}]" if study.runs[1:] else "the run" for run in study.runs
    }
    found = list(dict.fromkeys(text for run in names for text in _of_run(run, names[run])))
    found += _of_empty_results(study)
    own = [column for column in study.columns if column.run.origin == "benchdesk"]
    if gains := [f"{c.title} by {gain:.0%}" for c in own if (gain := warming(c))]:
        found.append(
            f"The warm-up had not finished: times still fell within a launch ({listed(gains)}). "
            "Add warm-ups (the setting warmup)."
        )
    if counts := [f"{c.title}: {n:,}" for c in study.columns if (n := outliers(c))]:
        found.append(
            f"Some times are outliers, far above the others of their step ({listed(counts)}). "
            "They are kept. Look for other work on the machine, or for garbage collection."
        )
    if boasting := [column.title for column in own if column.overstates]:
        found.append(
            f"The times that {listed(boasting)} reported are longer than those that were measured "
            "around them, so they cannot be wall times."
        )
    if is_competition(study.run):  # it is ranked without intervals
        return found
    if any(pair.overall and pair.overall.low is None for pair in pairs):
        found.append(
            "Repetitions in one process are not independent. " * any(c.repetitions > 1 for c in own)
            + "One launch gives no interval. Use 5 repetitions or more, or set launches."
        )
    elif any(p.overall and (p.overall.high or 1) > 1.5 * (p.overall.low or 1) for p in pairs):
        found.append("To narrow the intervals, set repeat-until, such as repeat-until: 5%.")
    if any(pair.ours.run is not pair.theirs.run for pair in pairs):
        found.append(
            "Engines of different runs did not take turns, so the intervals leave out whatever "
            "changed on the machine between the runs."
        )
    return found


def _of_empty_results(study: Study) -> Iterator[str]:
    """Engines that found nothing in the same queries are named together."""
    engines: dict[tuple[str, ...], list[str]] = {}
    for column in study.columns:
        steps = (study.rows.steps[row] for row in np.flatnonzero(stores.empty(column)).tolist())
        if names := tuple(dict.fromkeys(step.query or f"step {step.step}" for step in steps)):
            engines.setdefault(names, []).append(column.title)
    for names, titles in engines.items():
        yield (
            f"{counted(len(names), 'query', 'queries')} gave an empty result on {listed(titles)} "
            f"({listed(list(names))}), and finding nothing is often quick. Unless that is meant, "
            "check the IRIs in the query, and whether it needs inference."
        )


def _of_run(run: Run, which: str) -> Iterator[str]:
    busy, cores = run.facts.get("other_load", 0), run.facts["machine"].get("cores") or 1
    if busy >= _BUSY_SHARE * cores:
        yield (
            f"The machine was busy: during {which}, other programs used {busy:.1f} of "
            f"{counted(cores, 'core')}. Close them, and run again."
        )
    if run.facts.get("until") == "budget":
        yield (
            f"The time budget ended {which} before the ratios were known within "
            f"{run.facts['repeat-until'] * 100:g}%. Raise time-budget."
        )
    if outside := run.facts.get("outside"):
        yield (
            f"benchdesk did not start {listed(outside)}, so every launch met the same server "
            "process. The intervals leave out how one start of it differs from the next."
        )
    yield from devices.statements(run.engines)
    if note := run.facts.get("caution"):
        yield note


def warming(column: Samples) -> float:
    """By what share the later half of a launch beats the earlier, if it clearly does."""
    times = np.log(column.times[: len(column.rows.steps)])
    sizes = np.diff(column.starts, append=times.shape[1])
    spans = zip(column.starts[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True)
    pairs = [(at + n, at + size - size // 2 + n) for at, size in spans for n in range(size // 2)]
    if not pairs:
        return 0
    early, late = np.transpose(pairs)
    falls = times[:, early] - times[:, late]
    falls = falls[~np.isnan(falls)]
    # A sign test, at two standard deviations.
    if len(falls) < 4 or (falls > 0).mean() < 0.5 + 1 / math.sqrt(len(falls)):
        return 0
    fall = float(np.median(falls))
    return 1 - math.exp(-fall) if fall > _STILL_WARMING else 0


def outliers(column: Samples) -> int:
    rows = np.flatnonzero(
        (column.timed & (column.count >= _LEAST_FOR_OUTLIERS))[: len(column.answer)]
    )
    above = np.log(column.times[rows] / column.median[rows, None])
    (usual,) = intervals.quantiles(abs(above), 0.5)
    return int((above > np.maximum(_OUTLYING_SCORE * usual, _OUTLYING_FACTOR)[:, None]).sum())


def messages(study: Study) -> list[str]:
    """Each message that bears on how to read the times, once; those of failures first."""
    changing: list[str] = []
    said: dict[tuple[bool, str], list[str]] = {}
    for column in study.columns:
        if varying := [study.rows.title(row) for row in np.flatnonzero(column.varies).tolist()]:
            changing.append(
                f"{column.title} changed its answer between repetitions: {listed(varying)}."
            )
        steps: dict[str, list[int]] = {}
        for row, texts in column.messages.items():
            # That of a timed load only counts axioms. A skip needs none if its cause is in sight.
            if study.rows.tasks[row] != "load" or not column.timed[row]:
                explained = column.failed[study.rows.totals[study.rows.sequence[row]]]
                for text, status in texts.items():
                    if not (explained and status == Status.SKIPPED):
                        steps.setdefault(text, []).append(row)
        for text, rows in steps.items():
            more = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
            key = (not column.unfinished[rows[0]], f"{study.rows.title(rows[0])}{more}: {text}")
            said.setdefault(key, []).append(column.title)
    ordered = sorted(said, key=lambda key: key[0])
    return [*changing, *(f"{listed(said[key])}, {key[1]}" for key in ordered)]
