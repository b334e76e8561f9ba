"""A benchmark as the user wrote it, mistakes included, and the problems found in one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchdesk.plan.fields import Values, canonical_name
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.nodes import Node
from benchdesk.plan.settings import SETTINGS

StepPath = tuple[int, ...]  # the indexes that lead from the top of a benchmark to a step


@dataclass(frozen=True)
class Step:
    kind: str
    values: Values = field(default_factory=dict)
    steps: tuple["Step", ...] = ()
    node: Node | None = field(default=None, compare=False, repr=False)  # where it was read from

    @property
    def line(self) -> int:
        return self.node.line if self.node else 0

    def get(self, name: str) -> Any:
        return KINDS[self.kind].fields[name].read(self.values)

    @property
    def disabled(self) -> bool:
        return str(self.values.get("disabled", "")).lower() in ("true", "yes", "on")


@dataclass(frozen=True)
class EngineRef:
    """The name of a known engine or, with `values`, an engine defined on the spot."""

    name: str
    values: Values = field(default_factory=dict)
    node: Node | None = field(default=None, compare=False, repr=False)

    @property
    def line(self) -> int:
        return self.node.line if self.node else 0


@dataclass(frozen=True)
class Benchmark:
    settings: Values = field(default_factory=dict)
    engines: tuple[EngineRef, ...] = ()
    steps: tuple[Step, ...] = ()
    path: Path | None = field(default=None, compare=False)
    text: str = field(default="", compare=False, repr=False)
    node: Node | None = field(default=None, compare=False, repr=False)  # None if unreadable

    def line(self, key: str) -> int:
        """Where a top-level key stands, or would."""
        keys = self.node.items[::2] if self.node else []
        return next((each.line for each in keys if canonical_name(each.text) == key), len(keys[:1]))

    def get(self, name: str) -> Any:
        return SETTINGS[name].read(self.settings)

    @property
    def name(self) -> str:
        return str(self.settings.get("name") or (self.path.stem if self.path else "Untitled"))

    @property
    def folder(self) -> Path:
        """What the benchmark's paths are relative to."""
        return self.path.absolute().parent if self.path else Path.cwd()


def walk(
    steps: tuple[Step, ...], above: StepPath = (), *, disabled: bool = True
) -> Iterator[tuple[StepPath, Step]]:
    """Every step from top to bottom, loops before their bodies."""
    for index, step in enumerate(steps):
        if disabled or not step.disabled:
            yield (*above, index), step
            yield from walk(step.steps, (*above, index), disabled=disabled)


def numbers(steps: tuple[Step, ...]) -> dict[StepPath, int]:
    """The number by which the window, the messages and the CSV know each step. Loops have none."""
    paths = [
        path for path, step in walk(steps) if step.kind not in KINDS or not KINDS[step.kind].loop
    ]
    return {path: number for number, path in enumerate(paths, 1)}


@dataclass(frozen=True)
class Remedy:
    """An edit that cures a problem: a step put in place of the faulty one, or somewhere else."""

    title: str
    step: Step | None = None  # None deletes the faulty step or, with `before`, moves it there
    before: StepPath | None = None
    whole: Callable[[Benchmark], Benchmark] | None = None  # for what is not in a step


@dataclass(frozen=True)
class Problem:
    line: int
    message: str
    fix: str
    path: StepPath | None = None
    error: bool = True  # only errors block a run
    remedy: Remedy | None = field(default=None, compare=False)

    def describe(self, file: object) -> str:
        place = f"{file}:{self.line}" if self.line else str(file)
        return f"{place}: {'error' if self.error else 'warning'}: {self.message} {self.fix}"
