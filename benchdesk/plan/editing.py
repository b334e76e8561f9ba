"""The edits that can be made to a list of steps. Each returns a new list and what to select."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchdesk.plan import reader, writer
from benchdesk.plan.expand import loop_variables
from benchdesk.plan.fields import Value, Values
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, Problem, Step, StepPath

Steps = tuple[Step, ...]
QUERY_SUFFIXES = (".rq", ".sparql")


class Edit(NamedTuple):
    steps: Steps
    selection: list[StepPath]


def is_loop(step: Step) -> bool:
    return bool(step.steps) or (step.kind in KINDS and KINDS[step.kind].loop)


def at(steps: Steps, path: StepPath) -> Step:
    step = steps[path[0]]
    return at(step.steps, path[1:]) if path[1:] else step


def body(steps: Steps, loop: StepPath) -> Steps:
    return at(steps, loop).steps if loop else steps


def outermost(paths: Iterable[StepPath]) -> list[StepPath]:
    """In order, without those that lie inside another."""
    chosen = set(paths)
    return sorted(p for p in chosen if not any(p[:n] in chosen for n in range(1, len(p))))


def _rebuilt(
    steps: Steps, change: Callable[[StepPath, Step], Steps], touched: Iterable[StepPath]
) -> Steps:
    """With each of the `touched` steps replaced by what `change` makes of it."""
    paths = set(touched)
    loops = {path[:n] for path in paths for n in range(1, len(path))}

    def visit(inner: Steps, above: StepPath) -> Steps:
        result: list[Step] = []
        for index, step in enumerate(inner):
            path = (*above, index)
            kept = replace(step, steps=visit(step.steps, path)) if path in loops else step
            result += change(path, kept) if path in paths else (kept,)
        return tuple(result)

    return visit(steps, ())


def insert(steps: Steps, place: StepPath, new: Sequence[Step]) -> Edit:
    loop, row = place[:-1], place[-1]

    def grown(inner: Steps) -> Steps:
        return (*inner[:row], *new, *inner[row:])

    if loop:
        steps = _rebuilt(steps, lambda _, step: (replace(step, steps=grown(step.steps)),), [loop])
    return Edit(steps if loop else grown(steps), [(*loop, row + n) for n in range(len(new))])


def put(steps: Steps, path: StepPath, step: Step) -> Edit:
    return Edit(_rebuilt(steps, lambda _, old: (replace(step, node=old.node),), [path]), [path])


def delete(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    chosen = outermost(paths)
    left = _rebuilt(steps, lambda path, step: (), chosen)
    loop, row = chosen[0][:-1], chosen[0][-1]
    count = len(body(left, loop))
    return Edit(left, [(*loop, min(row, count - 1))] if count else [loop] if loop else [])


def move(steps: Steps, paths: Iterable[StepPath], place: StepPath) -> Edit:
    """`place` is where the steps would be inserted if they were not also removed."""
    chosen = outermost(paths)
    if any(place[: len(path)] == path and len(place) > len(path) for path in chosen):
        return Edit(steps, chosen)
    shifted = tuple(
        row - sum(path[:-1] == place[:depth] and path[-1] < row for path in chosen)
        for depth, row in enumerate(place)
    )
    return insert(delete(steps, chosen).steps, shifted, [at(steps, path) for path in chosen])


def move_up(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    """Past the step above or, from the top of a loop, out of it."""
    chosen = outermost(paths)
    loop, row = chosen[0][:-1], chosen[0][-1]
    return move(steps, chosen, (*loop, row - 1) if row else loop or (0,))


def move_down(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    chosen = outermost(paths)
    loop, row = chosen[-1][:-1], chosen[-1][-1]
    if row + 1 < len(body(steps, loop)):
        return move(steps, chosen, (*loop, row + 2))
    return outdent(steps, chosen)


def indent(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    """Into the loop just above, or else into the one just below."""
    chosen = outermost(paths)
    above, below = (*chosen[0][:-1], chosen[0][-1] - 1), after(chosen[-1])
    if above[-1] >= 0 and is_loop(at(steps, above)):
        return move(steps, chosen, (*above, len(body(steps, above))))
    if below[-1] < len(body(steps, below[:-1])) and is_loop(at(steps, below)):
        return move(steps, chosen, (*below, 0))
    return Edit(steps, chosen)


def outdent(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    chosen = outermost(paths)
    loop = chosen[-1][:-1]
    return move(steps, chosen, after(loop)) if loop else Edit(steps, chosen)


def after(path: StepPath) -> StepPath:
    return (*path[:-1], path[-1] + 1)


def duplicate(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    chosen = outermost(paths)
    return insert(steps, after(chosen[-1]), from_text(to_text([at(steps, p) for p in chosen])))


def wrap(steps: Steps, paths: Iterable[StepPath], loop: Step) -> Edit:
    chosen = outermost(paths)
    wrapped = replace(loop, steps=tuple(at(steps, path) for path in chosen))
    return insert(delete(steps, chosen).steps, chosen[0], [wrapped])


def unwrap(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    loops = [path for path in outermost(paths) if at(steps, path).steps]
    return Edit(_rebuilt(steps, lambda _, step: step.steps, loops), loops[:1])


def toggle(steps: Steps, paths: Iterable[StepPath]) -> Edit:
    chosen = outermost(paths)
    value = "" if all(at(steps, path).disabled for path in chosen) else "true"
    return Edit(
        _rebuilt(steps, lambda _, step: (with_value(step, "disabled", value),), chosen), chosen
    )


def changed(values: Values, name: str, value: Value) -> Values:
    return {key: each for key, each in {**values, name: value}.items() if each}


def with_value(step: Step, name: str, value: Value) -> Step:
    return replace(step, values=changed(step.values, name, value))


def with_kind(step: Step, kind: str) -> Step:
    """Another kind of step, with the values that both kinds have."""
    old, new = KINDS[step.kind].argument if step.kind in KINDS else None, KINDS[kind]
    values = {key: value for key, value in step.values.items() if key in new.fields}
    if old and new.argument and old.type == new.argument.type and step.kind in step.values:
        values = {kind: step.values[step.kind], **values}
    return replace(step, kind=kind, values=values)


def cure(steps: Steps, problem: Problem) -> Edit:
    remedy, path = problem.remedy, problem.path
    assert remedy is not None and path is not None
    if remedy.step is None:
        return move(steps, [path], remedy.before) if remedy.before else delete(steps, [path])
    if remedy.before:
        return insert(steps, remedy.before, [remedy.step])
    return put(steps, path, remedy.step)


def variables(steps: Steps, path: StepPath) -> list[str]:
    """What the loops around a place offer, the innermost first."""
    loops = (at(steps, path[:depth]) for depth in range(len(path) - 1, 0, -1))
    names = (name for loop in loops if loop.kind == "for-each" for name in loop_variables(loop))
    return list(dict.fromkeys(names))


def new_step(kind: str, offered: Sequence[str]) -> Step:
    """A step filled in as far as its place suggests."""
    defaults = {"repeat": "3", "set-timeout": "30 s"}
    if offered:
        defaults |= {"load": f"${offered[0]}"} | ({"query": "$query"} if "query" in offered else {})
    if kind == "for-each" and "file" in offered:
        return Step(kind, {"as": f"file{len(offered)}"})
    return Step(kind, {kind: defaults[kind]} if kind in defaults else {})


def step_for(path: Path, entry: str) -> Step:
    """What a dropped file or folder most likely means. `entry` is how to name it."""
    suffixes = [each.suffix.lower() for each in (path.iterdir() if path.is_dir() else [path])]
    if 2 * sum(suffix in QUERY_SUFFIXES for suffix in suffixes) > len(suffixes):
        return Step("query", {"query": entry})
    if set(suffixes) == {".ru"}:
        return Step("update", {"update": entry})
    if path.is_dir():
        return Step("for-each", {"for-each": entry}, (Step("reset"), new_step("load", ["file"])))
    return Step("load", {"load": entry})


def append_with_needs(steps: Steps, needs: Sequence[Step], step: Step) -> Edit:
    """Add `step` at the end, after whatever of `needs` the last steps have not done already."""
    start = max((n + 1 for n, each in enumerate(steps) if each.kind == "reset"), default=0)
    done = steps[start:]
    new = needs[len(done) :] if tuple(needs[: len(done)]) == done else [Step("reset"), *needs]
    return insert(steps, (len(steps),), [*new, step])


def to_text(steps: Sequence[Step]) -> str:
    return writer.render(Benchmark(steps=tuple(steps)))


def from_text(text: str) -> Steps:
    """The steps in a copied benchmark, or in a bare list of steps."""
    whole = f"benchdesk: {reader.FORMAT}\nsteps:\n{text}" if text.lstrip()[:2] == "- " else text
    return reader.parse(whole)[0].steps
