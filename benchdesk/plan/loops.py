"""What a for-each walks, and the names that it offers to the steps inside it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from benchdesk.errors import nearest
from benchdesk.plan import datasets, files
from benchdesk.plan.datasets import Editions
from benchdesk.plan.model import Problem, Remedy, Step, StepPath, walk

Scope = dict[str, str]
VARIABLE = re.compile(r"\$(?:([A-Za-z]\w*)|\{([A-Za-z]\w*)\})", re.ASCII)


class _Member(str):
    """The path of a file. Named in any other way than through its data set, it has no editions."""

    editions: Editions = ()


def member(file: Path, editions: Editions) -> str:
    if not editions:
        return str(file)
    path = _Member(file)
    path.editions = editions
    return path


def loop_variables(step: Step) -> list[str]:
    """The names that a for-each offers to the steps inside it."""
    name = str(step.values.get("as") or "file")
    paired = ["query"] * bool(step.values.get("queries"))
    matching = any(each.kind == "match" for _, each in walk(step.steps))
    return [name, f"{name}_name", *paired, *["requests"] * matching]


def loop_rows(step: Step, folder: Path, scope: Mapping[str, str]) -> files.Pairing:
    """The files that a for-each walks, each with its query file if the loop has such."""
    return _paired(step, [file for file, _ in _loop_files(step, folder, scope)], folder, scope)


def _loop_files(step: Step, folder: Path, scope: Mapping[str, str]) -> list[tuple[Path, Editions]]:
    return datasets.find((fill(entry, scope) for entry in step.get("for-each")), folder)


def _paired(step: Step, data: list[Path], folder: Path, scope: Mapping[str, str]) -> files.Pairing:
    query_entries = [fill(entry, scope) for entry in step.get("queries")]
    if not query_entries:
        return files.Pairing([(file, None) for file in data], by_name=False)
    by = step.get("pair-by")
    # Whoever writes two lists out in full has paired them already.
    if by == "auto" and _are_lists(step):
        by = "order"
    return files.pair(data, files.find(query_entries, folder), by)


def _are_lists(loop: Step) -> bool:
    return is_list(loop.get("for-each")) and is_list(loop.get("queries"))


def is_list(entries: list[str]) -> bool:
    return len(entries) > 1 or entries[0].lower().endswith(files.LIST_SUFFIXES)


def fill(text: str, scope: Mapping[str, str], *, strict: bool = True) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if name in scope or not strict:
            return scope.get(name, match[0])
        meant = nearest(name, scope) or next(iter(scope), None)
        raise files.MissingFileError(
            f"No enclosing loop offers ${name}.",
            f"Did you mean ${meant}?" if meant else "Put the step in a for-each, or name a file.",
            (match[0], f"${meant}") if meant else None,
        )

    return VARIABLE.sub(value, text)


def rounds(
    step: Step, path: StepPath, folder: Path, scope: Scope
) -> tuple[list[Scope], list[Problem]]:
    """What a for-each offers to its steps in each round, and what is amiss with its files."""
    if scope.get("requests") == "" and _is_over_requests(step):
        return [], []
    found = _loop_files(step, folder, scope)
    pairing = _paired(step, [file for file, _ in found], folder, scope)
    rows = pairing.rows
    problems: list[Problem] = []
    if step.get("queries"):
        problems += _unmatched(step, path, pairing)
        rows = [row for row in rows if all(row)]
    name, editions = loop_variables(step)[0], {str(file): each for file, each in found if each}
    scopes = [
        {name: member(file, editions.get(str(file), ())), f"{name}_name": files.stem(file)}
        | ({"query": str(query)} if query else {})
        for file, query in rows
        if file
    ]
    if name == "requests" or _is_over_requests(step) or not _want_requests(step.steps):
        return scopes, problems
    for each in scopes:
        each["requests"] = str(datasets.requests_of(Path(each[name])) or "")
    if lacking := [Path(each[name]) for each in scopes if not each["requests"]]:
        problems.append(_without_requests(step, path, lacking, len(lacking) == len(scopes)))
    body = {each.kind for _, each in walk(step.steps, disabled=False)}
    only_matches = body <= {"reset", "load", "match", "for-each"}
    return [each for each in scopes if each["requests"] or not only_matches], problems


def _names_requests(step: Step) -> bool:
    return any("requests" in found for found in VARIABLE.findall(str(step.values.get(step.kind))))


def _is_over_requests(loop: Step) -> bool:
    return _names_requests(loop) and "requests" in loop_variables(loop)[1:]


def _want_requests(steps: Iterable[Step]) -> bool:
    """They are those of the nearest loop. Outside matchmaking, $requests is anyone's word."""
    return any(
        _is_over_requests(step)
        if step.kind == "for-each"
        else (step.kind == "match" and _names_requests(step)) or _want_requests(step.steps)
        for step in steps
        if not step.disabled
    )


def _without_requests(loop: Step, path: StepPath, lacking: list[Path], every: bool) -> Problem:
    names = ", ".join(file.name for file in lacking[:5]) + ", …" * bool(lacking[5:])
    place = lacking[0].parent.parent / "requests" / lacking[0].stem / "SYNTAX"
    fix = f"Put them into {place}" + (", or name a file." if every else ".")
    return Problem(loop.line, f"There are no requests for {names}.", fix, path, every)


def _unmatched(step: Step, path: StepPath, pairing: files.Pairing) -> Iterator[Problem]:
    alone = [file.name for row in pairing.rows if not all(row) for file in row if file]
    guessed = not pairing.by_name and step.get("pair-by") == "auto" and not _are_lists(step)
    if not alone:
        if guessed and pairing.rows[1:]:
            data, query = (file.name for file in pairing.rows[0] if file)
            message = f"The names do not match, so files are paired by order: {data} with {query}."
            remedy = Remedy(
                "That is right", replace(step, values={**step.values, "pair-by": "order"})
            )
            yield (Problem(step.line, message, "If so, write pair-by: order.", path, False, remedy))
        return
    message = f"No partner for {', '.join(alone[:5])}{', …' if alone[5:] else ''}."
    # Order cannot tell which file is the odd one out, so any pair might be wrong.
    harmless = pairing.by_name and any(all(row) for row in pairing.rows)
    fix = (
        "Add the missing files, or those are left out."
        if harmless
        else "Give both lists the same length, or give partners the same name or number."
    )
    yield (Problem(step.line, message, fix, path, error=not harmless))
