"""What an editor shows beside each step: its problems, its actions and its files."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchdesk.errors import BenchdeskError
from benchdesk.plan import expand
from benchdesk.plan.files import Pairing
from benchdesk.plan.model import Benchmark, Problem, StepPath, walk
from benchdesk.run.job import Job, make_job


@dataclass
class Outline:
    job: Job
    problems: dict[StepPath | None, list[Problem]] = field(default_factory=dict)
    loops: dict[StepPath, Pairing] = field(default_factory=dict)
    # Where each step first runs: its sequence, and the range of its actions there.
    firsts: dict[StepPath, tuple[expand.Sequence, int, int]] = field(default_factory=dict)

    def actions(self, path: StepPath) -> expand.Sequence:
        sequence, start, end = self.firsts.get(path, ((), 0, 0))
        return sequence[start:end]

    def loaded_before(self, path: StepPath) -> tuple[str, ...]:
        """The files that are loaded when a step first runs, even one that cannot run yet."""
        loads = (
            p for p, (sequence, start, _) in self.firsts.items() if sequence[start].task == "load"
        )
        last = max((each for each in loads if each < path), default=None)
        sequence, _, end = self.firsts[last] if last else ((), 0, 0)
        return tuple(action.argument for action in sequence[:end] if action.task == "load")


def outline(benchmark: Benchmark, unread: Sequence[Problem] = ()) -> Outline:
    try:
        made = Outline(make_job(benchmark, unread))
    except BenchdeskError as error:  # the user's engine settings are damaged
        made = Outline(Job(benchmark, [], [], [Problem(0, str(error), "")]))
    for problem in made.job.problems:
        made.problems.setdefault(problem.path, []).append(problem)
    for sequence in made.job.sequences:
        for place, action in enumerate(sequence):
            first, start, end = made.firsts.setdefault(action.path, (sequence, place, place))
            if first is sequence and end == place and "#" not in action.step:
                made.firsts[action.path] = (sequence, start, place + 1)
    for path, step in walk(benchmark.steps):
        if step.kind == "for-each" and step.values.get("for-each"):
            with contextlib.suppress(BenchdeskError, ValueError):
                made.loops[path] = expand.loop_rows(step, benchmark.folder, {})
    return made
