"""Unroll a benchmark's loops into the actions that an engine goes through."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from benchdesk.errors import BenchdeskError, nearest
from benchdesk.paths import read_text
from benchdesk.plan import datasets, files, sparql
from benchdesk.plan.datasets import Editions
from benchdesk.plan.fields import Field
from benchdesk.plan.kinds import EXPECT, KINDS
from benchdesk.plan.literals import is_literal
from benchdesk.plan.model import Benchmark, Problem, Remedy, Step, StepPath, numbers, walk

MAX_ACTIONS = 1_000_000
MAX_QUERY_BYTES = 64 << 20
VARIABLE = re.compile(r"\$(?:([A-Za-z]\w*)|\{([A-Za-z]\w*)\})", re.ASCII)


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


@dataclass
class Expansion:
    sequences: list[Sequence] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def actions(self) -> list[Action]:
        return [action for sequence in self.sequences for action in sequence]


class _Call(NamedTuple):
    path: StepPath
    step: Step
    label: str = ""
    name: str = ""
    argument: str = ""
    expect: str = ""
    editions: Editions = ()


class _Member(str):
    """The path of a file. Named in any other way than through its data set, it has no editions."""

    editions: Editions = ()


def _member(file: Path, editions: Editions) -> str:
    if not editions:
        return str(file)
    path = _Member(file)
    path.editions = editions
    return path


class _TooLongError(Exception):
    pass


def expand(benchmark: Benchmark, faulty: frozenset[StepPath] = frozenset()) -> Expansion:
    """The benchmark's actions, less those of the `faulty` steps, whose values cannot be read."""
    unroller = _Unroller(benchmark.folder, faulty)
    try:
        calls = unroller.unroll(benchmark.steps, (), {})
    except _TooLongError:
        message = f"The loops make over {MAX_ACTIONS:,} steps."
        line = benchmark.line("steps")
        return Expansion([], [Problem(line, message, "Use fewer files or repeats.")])
    return Expansion(_sequences(benchmark, calls), list(unroller.problems))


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
    return datasets.find((_fill(entry, scope) for entry in step.get("for-each")), folder)


def _paired(step: Step, data: list[Path], folder: Path, scope: Mapping[str, str]) -> files.Pairing:
    query_entries = [_fill(entry, scope) for entry in step.get("queries")]
    if not query_entries:
        return files.Pairing([(file, None) for file in data], by_name=False)
    by = step.get("pair-by")
    # Whoever writes two lists out in full has paired them already.
    if by == "auto" and _are_lists(step):
        by = "order"
    return files.pair(data, files.find(query_entries, folder), by)


def _are_lists(loop: Step) -> bool:
    return _is_list(loop.get("for-each")) and _is_list(loop.get("queries"))


def _is_list(entries: list[str]) -> bool:
    return len(entries) > 1 or entries[0].lower().endswith(files.LIST_SUFFIXES)


def _fill(text: str, scope: Mapping[str, str], *, strict: bool = True) -> str:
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


class _Unroller:
    def __init__(self, folder: Path, faulty: frozenset[StepPath]) -> None:
        self.folder, self.faulty = folder, faulty
        self.problems: dict[Problem, None] = {}
        self._queries: dict[tuple[str, str], list[tuple[str, str]]] = {}
        self._walked: dict[str, Path] = {}
        self._rounds = 0

    def unroll(self, steps: Iterable[Step], above: StepPath, scope: dict[str, str]) -> list[_Call]:
        calls: list[_Call] = []
        for index, step in enumerate(steps):
            path = (*above, index)
            if step.disabled or path in self.faulty:
                continue
            try:
                for call in self._calls(step, path, scope):
                    calls.append(call)
                    if len(calls) > MAX_ACTIONS:
                        raise _TooLongError
            except files.MissingFileError as error:
                remedy = _correction(step, *error.instead) if error.instead else None
                self._report(Problem(step.line, error.message, error.fix, path, remedy=remedy))
            except BenchdeskError as error:
                self._report(Problem(step.line, str(error), "", path))
        return calls

    def _report(self, problem: Problem) -> None:
        self.problems.setdefault(problem)

    def _calls(self, step: Step, path: StepPath, scope: dict[str, str]) -> Iterator[_Call]:
        kind = KINDS[step.kind]
        if step.kind == "repeat":
            body = self.unroll(step.steps, path, scope)
            if len(body) * step.get("repeat") > MAX_ACTIONS:
                raise _TooLongError
            yield from body * step.get("repeat")
        elif step.kind == "for-each":
            for inner in self._scopes(step, path, scope):
                self._rounds += 1  # even those with nothing in them take time
                if self._rounds > MAX_ACTIONS:
                    raise _TooLongError
                yield from self.unroll(step.steps, path, scope | inner)
        elif not kind.timed:
            yield _Call(path, step)
        else:
            label = _fill(step.get("label"), scope, strict=False)
            for name, argument in self._arguments(step, scope):
                expect, editions = (
                    self._expect(step, name, scope),
                    getattr(argument, "editions", ()),
                )
                yield _Call(path, step, label, name, str(argument), expect, editions)

    def _scopes(self, step: Step, path: StepPath, scope: dict[str, str]) -> list[dict[str, str]]:
        if scope.get("requests") == "" and step.get("for-each") == ("$requests",):
            return []
        try:
            found = _loop_files(step, self.folder, scope)
            pairing = _paired(step, [file for file, _ in found], self.folder, scope)
        except BenchdeskError:
            self._report_independent(step, path, scope)
            raise
        rows = pairing.rows
        if step.get("queries"):
            self._report_unmatched(step, path, pairing)
            rows = [row for row in rows if all(row)]
        self._walked |= {str(file): file for row in rows for file in row if file}
        name, editions = loop_variables(step)[0], {str(file): e for file, e in found if e}
        scopes = [
            {name: _member(file, editions.get(str(file), ())), f"{name}_name": files.stem(file)}
            | ({"query": str(query)} if query else {})
            for file, query in rows
            if file
        ]
        return scopes if "requests" in scope else self._with_requests(step, path, scopes)

    def _with_requests(
        self, loop: Step, path: StepPath, scopes: list[dict[str, str]]
    ) -> list[dict[str, str]]:
        """With the folder of each file's requests, if the body asks for it. It may be empty."""
        body = [step for _, step in walk(loop.steps, disabled=False)]
        said = (str(value) for step in body for value in step.values.values())
        if not any("requests" in names for text in said for names in VARIABLE.findall(text)):
            return scopes
        name, lacking = loop_variables(loop)[0], []
        for scope in scopes:
            if "requests" not in scope:
                scope["requests"] = str(datasets.requests_of(Path(scope[name])) or "")
                lacking += [Path(scope[name])] * (not scope["requests"])
        if lacking:
            names = ", ".join(file.name for file in lacking[:5]) + ", …" * bool(lacking[5:])
            place = lacking[0].parent.parent / "requests" / lacking[0].stem / "SYNTAX"
            none = len(lacking) == len(scopes)
            fix = f"Put them into {place}" + (", or name a file." if none else ".")
            self._report(Problem(loop.line, f"There are no requests for {names}.", fix, path, none))
        only_matches = {step.kind for step in body} <= {"reset", "load", "match", "for-each"}
        return [scope for scope in scopes if scope["requests"] or not only_matches]

    def _report_independent(self, loop: Step, path: StepPath, scope: dict[str, str]) -> None:
        """Look for the problems in a broken loop's body that do not follow from the loop's."""
        unknown = "\0"
        known = set(self.problems)
        self.unroll(loop.steps, path, scope | dict.fromkeys(loop_variables(loop), unknown))
        self.problems = {p: None for p in self.problems if p in known or unknown not in p.message}

    def _report_unmatched(self, step: Step, path: StepPath, pairing: files.Pairing) -> None:
        alone = [file.name for row in pairing.rows if not all(row) for file in row if file]
        guessed = not pairing.by_name and step.get("pair-by") == "auto" and not _are_lists(step)
        if not alone:
            if guessed and pairing.rows[1:]:
                data, query = (file.name for file in pairing.rows[0] if file)
                message = (
                    f"The names do not match, so files are paired by order: {data} with {query}."
                )
                remedy = Remedy(
                    "That is right", replace(step, values={**step.values, "pair-by": "order"})
                )
                self._report(
                    Problem(step.line, message, "If so, write pair-by: order.", path, False, remedy)
                )
            return
        message = f"No partner for {', '.join(alone[:5])}{', …' if alone[5:] else ''}."
        # Order cannot tell which file is the odd one out, so any pair might be wrong.
        harmless = pairing.by_name and any(all(row) for row in pairing.rows)
        fix = (
            "Add the missing files, or those are left out."
            if harmless
            else "Give both lists the same length, or give partners the same name or number."
        )
        self._report(Problem(step.line, message, fix, path, error=not harmless))

    def _arguments(self, step: Step, scope: dict[str, str]) -> list[tuple[str, str]]:
        declared = KINDS[step.kind].argument
        if declared is None:
            return [("", "")]
        value = step.get(step.kind)
        if declared.type == "files":
            return [found for entry in value for found in self._files(declared, entry, scope)]
        if declared.type == "sparql":
            return [found for entry in value for found in self._sparql(step.kind, entry, scope)]
        if declared.type == "script":
            return self._commands(declared, value, scope)
        if declared.type == "words":
            words = [_fill(word, scope, strict=False) for word in value]
            return [(Path(words[0]).name, shlex.join(words))]
        value = _fill(value, scope, strict=False).strip()
        return [(re.split("[#/]", value.strip("<>"))[-1] or value, value)]

    def _files(self, declared: Field, entry: str, scope: dict[str, str]) -> list[tuple[str, str]]:
        if is_literal(declared, entry):
            return [(entry.strip(), entry.strip())]
        filled, alone = _fill(entry, scope), VARIABLE.fullmatch(entry)
        if filled in self._walked:
            value = scope[alone[1] or alone[2]] if alone else filled
            found = [(self._walked[filled], getattr(value, "editions", ()))]
        else:
            found = datasets.find([filled], self.folder) if filled or not alone else []
        named = declared.name != "load"
        return [(file.name * named, _member(file, editions)) for file, editions in found]

    def _expect(self, step: Step, query: str, scope: dict[str, str]) -> str:
        entry = str(step.values.get("expect", ""))
        if not entry or is_literal(EXPECT, entry):
            return entry
        entry = _fill(entry, scope | {"query_name": files.stem(Path(query))})
        found = self._find(entry, lists=False)
        if found[1:]:
            fix = "Name one, such as answers/${file_name}.owl or answers/${query_name}.srx."
            raise files.MissingFileError(f"{entry} holds several answers.", fix)
        return str(found[0])

    def _commands(
        self, declared: Field, entry: str, scope: dict[str, str]
    ) -> list[tuple[str, str]]:
        if is_literal(declared, entry):
            return [("", entry.strip())]
        found = self._find(_fill(entry, scope), lists=False)
        return [(file.name, read_text(file, MAX_QUERY_BYTES).strip()) for file in found]

    def _find(self, entry: str, *, lists: bool = True) -> list[Path]:
        if entry in self._walked:
            return [self._walked[entry]]
        return files.find([entry], self.folder, lists=lists)

    def _sparql(self, task: str, entry: str, scope: dict[str, str]) -> list[tuple[str, str]]:
        inline = sparql.is_text(entry)
        key = (task, entry if inline else _fill(entry, scope))
        if key not in self._queries:
            if inline:
                self._queries[key] = _named(task, "", entry)
            else:
                self._queries[key] = [
                    query
                    for file in self._query_files(key[1])
                    for query in _named(task, file.name, read_text(file, MAX_QUERY_BYTES))
                ]
        return self._queries[key]

    def _query_files(self, entry: str) -> list[Path]:
        """A .txt file holds either queries or the names of query files."""
        found = self._find(entry, lists=False)
        is_list = len(found) == 1 and _is_list([entry])
        if is_list and "{" not in read_text(found[0], MAX_QUERY_BYTES):
            return files.find([entry], self.folder)
        return found


def _named(task: str, name: str, text: str) -> list[tuple[str, str]]:
    texts = sparql.split(text)
    if not texts:
        raise files.MissingFileError(f"{name or 'This'} holds no SPARQL.", "Write it or remove it.")
    if task == "update" or len(texts) == 1:
        return [(name, text.strip())]
    return [(f"{name}#{number}", query) for number, query in enumerate(texts, 1)]


def _correction(step: Step, written: str, meant: str) -> Remedy | None:
    for name, value in step.values.items():
        if isinstance(value, str) and written in value:
            values = {**step.values, name: value.replace(written, meant)}
            return Remedy(f"Use {meant}", replace(step, values=values))
    return None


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


def _sequences(benchmark: Benchmark, calls: list[_Call]) -> list[Sequence]:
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
