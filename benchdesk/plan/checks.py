"""Everything that can be wrong with a benchmark, whatever its engines."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from benchdesk.errors import nearest
from benchdesk.plan.expand import Expansion, expand, loop_variables
from benchdesk.plan.fields import Field, Values, canonical_name
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, Problem, Remedy, Step, StepPath, walk
from benchdesk.plan.settings import SETTINGS

# In an address, or as a setting. A run keeps the benchmark's whole text, comments included.
PASSWORD = re.compile(
    r"://[^\s/@:]*:[^\s/]+@|://(?:(?!://)[^\s\"])*[?&](password|access[-_]token)=\w"
    r"|(?:^[\s-]*|[{,]\s*)[\"']?password[\"']?:\s",
    re.IGNORECASE,
)
PASSWORD_FIX = "Remove it. Give the engine a user, and keep the password in the keyring."


def check(benchmark: Benchmark, *, holding: bool = False) -> Expansion:
    """The benchmark's actions, as far as they can be worked out, with every problem found.

    With `holding`, the engines have data of their own, so a benchmark need not load any.
    """
    problems = [
        Problem(benchmark.line(name), message, fix, remedy=_setting_remedy(name))
        for name, message, fix in value_problems(benchmark.settings, SETTINGS, "steps", "engines")
    ]
    faulty = set()
    for path, step in walk(benchmark.steps, disabled=False):
        found = list(_step_problems(step, path))
        problems += found
        if any(problem.error for problem in found):
            faulty.add(path)
    kinds = (KINDS.get(step.kind) for _, step in walk(benchmark.steps, disabled=False))
    if not holding or any(kind and kind.changes_data for kind in kinds):
        problems += _order_problems(benchmark.steps)
    problems += [
        Problem(number, "This line holds a password.", PASSWORD_FIX)
        for number, line in enumerate(benchmark.text.split("\n"), 1)
        if PASSWORD.search(line)
    ]
    problems += _forgotten(benchmark.steps)
    expansion = expand(benchmark, frozenset(faulty))
    expansion.problems += problems
    if not expansion.sequences and not any(problem.error for problem in expansion.problems):
        line = benchmark.line("steps")
        expansion.problems.append(Problem(line, "There is nothing to time.", "Add a load step."))
    return expansion


def _setting_remedy(name: str) -> Remedy:
    meant = None if name in SETTINGS else nearest(name, SETTINGS)

    def cure(benchmark: Benchmark) -> Benchmark:
        pairs = (
            (meant if key == name else key, value) for key, value in benchmark.settings.items()
        )
        return replace(benchmark, settings={key: value for key, value in pairs if key})

    plain = "Use the default" if name in SETTINGS else f"Remove '{name}'"
    return Remedy(f"Change to {meant}" if meant else plain, whole=cure)


def value_problems(
    values: Values, fields: Mapping[str, Field], *also_known: str
) -> Iterator[tuple[str, str, str]]:
    """The name, the fault and the fix of each value that does not fit its declaration."""
    for name in values:
        if name not in fields:
            meant = nearest(name, [*fields, *also_known])
            fix = f"Did you mean '{meant}'?" if meant else f"There are: {', '.join(fields)}."
            yield name, f"There is no setting '{name}' here.", fix
    for field in fields.values():
        value = values.get(field.name)
        if field.required and not "".join(value or "").strip():
            yield field.name, f"{field.title} is not filled in.", field.help
        elif "\0" in "".join(value or ""):  # as "data\01.owl" does
            yield field.name, f"{field.title} holds \\0, which is no text.", "Write paths with /."
        elif value:
            try:
                field.read(values)
            except ValueError as error:
                yield field.name, f"'{value}' will not do for {field.name}.", str(error)


def _step_problems(step: Step, path: StepPath) -> Iterator[Problem]:
    if step.kind not in KINDS:
        yield _unknown_step(step, path)
        return
    kind = KINDS[step.kind]
    for name, message, fix in value_problems(step.values, kind.fields, "steps"):
        remedy = None
        if name == step.kind and not kind.argument:
            message, fix = f"{name} takes no value.", f"Write just '- {name}'."
        elif name in KINDS and name not in kind.fields:
            message, fix = f"{step.kind} and {name} are two steps.", "Start each with '- '."
        if name not in kind.fields:
            values = {key: value for key, value in step.values.items() if key != name}
            remedy = Remedy(f"Remove '{name}'", replace(step, values=values))
        yield Problem(step.line, message, fix, path, remedy=remedy)
    if step.steps and not kind.loop:
        yield Problem(step.line, f"{step.kind} is not a loop.", "Move its steps out of it.", path)
    if kind.loop and not step.steps:
        remedy = Remedy("Delete the loop", None)
        yield Problem(step.line, "This loop is empty.", "Add steps to it.", path, False, remedy)


def _unknown_step(step: Step, path: StepPath) -> Problem:
    message = f"There is no step '{step.kind}'."
    word, _, rest = step.kind.partition(" ")
    word = canonical_name(word.rstrip(":"))
    if word in KINDS and rest:
        remedy = Remedy(f"Change to {word}", replace(step, kind=word, values={word: rest}))
        return Problem(step.line, message, f"Write '{word}: {rest}'.", path, remedy=remedy)
    if meant := nearest(step.kind, KINDS):
        values = {meant if key == step.kind else key: value for key, value in step.values.items()}
        remedy = Remedy(f"Change to {meant}", replace(step, kind=meant, values=values))
        return Problem(step.line, message, f"Did you mean '{meant}'?", path, remedy=remedy)
    fix = f"The steps are: {', '.join(KINDS)}."
    return Problem(step.line, message, fix, path, remedy=Remedy("Delete the step", None))


def _order_problems(steps: tuple[Step, ...]) -> list[Problem]:
    problems: dict[Problem, None] = {}
    loaded = False

    def visit(body: tuple[Step, ...], above: StepPath, file: str) -> None:
        nonlocal loaded
        for index, step in enumerate(body):
            path = (*above, index)
            kind = KINDS.get(step.kind) or KINDS.get(nearest(step.kind, KINDS) or "")
            if step.disabled or kind is None:
                continue
            if kind.loop:
                inner = f"${loop_variables(step)[0]}" if step.kind == "for-each" else file
                before = loaded
                visit(step.steps, path, inner)
                if before and not loaded and step.values.get("repeat") != "1":
                    visit(step.steps, path, inner)  # the second round starts with nothing
                if step.kind == "for-each" and _piles_up(step, inner):
                    problems.setdefault(_piling(step, path))
            elif kind.needs_data and not loaded:
                remedy = Remedy("Add Load", Step("load", {"load": file} if file else {}), path)
                message, fix = "Nothing is loaded yet.", "Add a load step before this one."
                problems.setdefault(Problem(step.line, message, fix, path, remedy=remedy))
            else:
                loaded = step.kind != "reset" and (loaded or kind.changes_data)

    visit(steps, (), "")
    return list(problems)


def _forgotten(steps: tuple[Step, ...], above: StepPath = ()) -> Iterator[Problem]:
    """Loads, such as that of a schema, which the loop right after them resets unused."""
    unused: list[tuple[StepPath, Step]] = []
    for index, step in enumerate(steps):
        path = (*above, index)
        if step.disabled:
            continue
        first = next((n for n, each in enumerate(step.steps) if not each.disabled), None)
        if first is not None and step.steps[first].kind == "reset":
            remedy = Remedy("Move it into the loop", before=(*path, first + 1))
            message = "The loop below starts fresh, so this is forgotten before anything uses it."
            for place, load in unused:
                yield Problem(load.line, message, "Move it into the loop.", place, False, remedy)
        unused = [*unused, (path, step)] if step.kind == "load" else []
        yield from _forgotten(step.steps, path)


def _piles_up(loop: Step, variable: str) -> bool:
    body = [step for _, step in walk(loop.steps, disabled=False) if step.kind in KINDS]
    return (
        any(step.values.get("load") == variable for step in body)
        and any(KINDS[step.kind].needs_data for step in body)
        and not any(step.kind == "reset" for step in body)
    )


def _piling(loop: Step, path: StepPath) -> Problem:
    return Problem(
        loop.line,
        "Each file is loaded on top of those before it.",
        "To time each file alone, begin the loop with reset (Start fresh).",
        path,
        error=False,
        remedy=Remedy("Add Start fresh", Step("reset"), (*path, 0)),
    )
