"""The actions that an engine goes through, numbered, and grouped into sequences."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchdesk.plan.datasets import Editions
from benchdesk.plan.model import Benchmark, Step, StepPath, numbers


@dataclass(frozen=True, slots=True)
class Action:
    """One timed thing that an engine does: a step, with one file or query filled in."""

    index: int
    path: StepPath
    step: str  # the step's number; `3#2` is the second time that step 3 meets the same input
    task: str
    label: str
    input: str
    query: str  # the name of the query or class
    argument: str  # the file's path, the SPARQL text, the class or the command line
    timeout: float
    expect: str = ""  # a word, a count, or the path of a file
    editions: Editions = ()  # if the file is of a data set

    @property
    def command(self) -> str:
        return f"{self.task} {self.argument}".strip()


Sequence = tuple[Action, ...]  # the actions from one fresh start to the next


class Call(NamedTuple):
    """A step as the unrolling meets it, timed or not."""

    path: StepPath
    step: Step
    label: str = ""
    name: str = ""
    argument: str = ""
    expect: str = ""
    editions: Editions = ()


def _input_names(paths: set[str]) -> dict[str, str]:
    """File names, with as much of the folder as it takes to tell namesakes apart."""
    namesakes: dict[str, list[str]] = {}
    for path in paths:
        namesakes.setdefault(os.path.basename(path), []).append(path)  # noqa: PTH119 (speed)
    names: dict[str, str] = {}
    for name, group in namesakes.items():
        full = {path: os.path.normpath(path) for path in group}
        if len(set(full.values())) == 1:
            names |= dict.fromkeys(group, name)
            continue
        parts = {path: Path(full[path]).parts for path in group}
        shared = len(os.path.commonprefix(list(parts.values())))  # noqa: RUF071 (of tuples)
        names |= {path: "/".join(parts[path][shared:]) for path in group}
    return names


def into_sequences(benchmark: Benchmark, calls: list[Call]) -> list[Sequence]:
    number = numbers(benchmark.steps)
    names = _input_names({call.argument for call in calls if call.step.kind == "load"})
    try:
        timeout = benchmark.get("timeout")
    except ValueError:  # reported by the checks
        timeout = float("inf")
    sequences: list[list[Action]] = [[]]
    met: Counter[tuple[StepPath, str, str, str]] = Counter()
    loaded, index = "", 0
    for path, step, label, name, argument, expect, editions in calls:
        if step.kind == "reset":
            sequences.append([])
            loaded = ""
        elif step.kind == "set-timeout":
            timeout = step.get("set-timeout")
        else:
            loaded = names[argument] if step.kind == "load" else loaded
            key = (path, label, loaded, name)
            met[key] += 1
            title = f"{number[path]}#{met[key]}" if met[key] > 1 else str(number[path])
            limit = step.get("timeout") or timeout
            what = (step.kind, label, loaded, name, argument)
            sequences[-1].append(Action(index, path, title, *what, limit, expect, editions))
            index += 1
    return [tuple(sequence) for sequence in sequences if sequence]
