"""How a run's memory was measured, and how much of each figure is not the step's doing."""

import contextlib
import json
from collections.abc import Iterator, Sequence

import numpy as np

from benchdesk.plan.pinning import PIN
from benchdesk.results.columns import Array
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.units import format_bytes

PROGRAM_METHOD = (
    "A program's memory is the most that its processes held together: the kernel's peak of the "
    "largest, or their sum sampled every 10 ms."
)
FLOOR = "< marks one that stayed below what this method can tell."


def notes(study: Study) -> list[str]:
    """One note on the methods, and one on the footprints."""
    said = (" ".join(dict.fromkeys(part(study.columns))) for part in (_methods, _footprints))
    return [*filter(None, said), *pinning(study.columns)]


def described(columns: Sequence[Samples]) -> list[str]:
    """The same, as sentences of a paper."""
    sentences = dict.fromkeys((*_methods(columns), *_footprints(columns), *pinning(columns)))
    return [each for each in sentences if each != FLOOR]


def starts_anew(column: Samples) -> bool:
    """Whether each of its steps is a program. Konclude shows that by putting its loads off."""
    if column.engine.kind != "owllink":
        return column.engine.one_shot
    loads = [row for row, step in enumerate(column.rows.steps) if step.task == "load"]
    return bool((column.finished & ~column.timed)[loads].any())


def _is_program(column: Samples) -> Array:
    """Of each of its steps."""
    steps, always = column.rows.steps, starts_anew(column)
    return np.array([always or step.task == "program" for step in steps], bool)


def _methods(columns: Sequence[Samples]) -> Iterator[str]:
    for column in (each for each in columns if each.run.origin == "benchdesk"):
        program = _is_program(column)
        peak, floor = (
            ~np.isnan(sizes[: len(program)]) for sizes in (column.memory[0], column.memory_floor)
        )
        if (peak & ~program).any() and (method := column.machine.get("memory_method")):
            yield f"Memory is the {method}."
        if ((peak | floor) & program).any():
            yield PROGRAM_METHOD
        if (floor & ~peak).any():
            yield FLOOR


def _footprints(columns: Sequence[Samples]) -> Iterator[str]:
    parts = []
    for column in columns:
        sizes = column.run.facts.get("footprints", {}).get(column.engine.name, {})
        if not column.engine.one_shot and (idle := format_bytes(sizes.get("idle_bytes"))):
            worker = format_bytes(sizes.get("worker_bytes"))
            parts.append(
                f"{column.title} {idle}" + f" (benchdesk's worker: {worker})" * bool(worker)
            )
    if parts:
        yield f"Memory includes what an engine holds when started and idle: {'; '.join(parts)}."


def pinning(columns: Sequence[Samples]) -> Iterator[str]:
    pinned: dict[tuple[int, ...], list[str]] = {}
    for column in columns:
        if column.engine.name in column.run.facts.get("outside", ()):
            continue  # only its client was
        with contextlib.suppress(ValueError, TypeError):  # the run may come from anywhere
            if cores := PIN.read(json.loads(column.engine.options)):
                pinned.setdefault(tuple(cores), []).append(column.title)
    for numbers, titles in pinned.items():
        where = f"core{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"
        yield f"{' and '.join(titles)} {'were' if titles[1:] else 'was'} pinned to {where}."
