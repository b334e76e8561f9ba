"""Unroll a benchmark's loops into the actions that an engine goes through."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import read_text
from benchdesk.plan import datasets, files, sparql
from benchdesk.plan.actions import Action, Call, Sequence, into_sequences
from benchdesk.plan.fields import Field
from benchdesk.plan.kinds import EXPECT, KINDS
from benchdesk.plan.literals import is_literal
from benchdesk.plan.loops import (
    VARIABLE,
    Scope,
    fill,
    is_list,
    loop_rows,
    loop_variables,
    member,
    rounds,
)
from benchdesk.plan.model import Benchmark, Problem, Remedy, Step, StepPath

__all__ = ["VARIABLE", "Action", "Expansion", "Sequence", "expand", "loop_rows", "loop_variables"]

MAX_ACTIONS = 1_000_000
MAX_QUERY_BYTES = 64 << 20


@dataclass
class Expansion:
    sequences: list[Sequence] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def actions(self) -> list[Action]:
        return [action for sequence in self.sequences for action in sequence]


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
    return Expansion(into_sequences(benchmark, calls), list(unroller.problems))


class _Unroller:
    def __init__(self, folder: Path, faulty: frozenset[StepPath]) -> None:
        self.folder, self.faulty = folder, faulty
        self.problems: dict[Problem, None] = {}
        self._queries: dict[tuple[str, str], list[tuple[str, str]]] = {}
        self._walked: set[str] = set()
        self._rounds = 0

    def unroll(self, steps: Iterable[Step], above: StepPath, scope: Scope) -> list[Call]:
        calls: list[Call] = []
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

    def _calls(self, step: Step, path: StepPath, scope: Scope) -> Iterator[Call]:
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
            yield Call(path, step)
        else:
            label = fill(step.get("label"), scope, strict=False)
            for name, argument in self._arguments(step, scope):
                expect, editions = (
                    self._expect(step, name, scope),
                    getattr(argument, "editions", ()),
                )
                yield Call(path, step, label, name, str(argument), expect, editions)

    def _scopes(self, step: Step, path: StepPath, scope: Scope) -> list[Scope]:
        try:
            scopes, problems = rounds(step, path, self.folder, scope)
        except BenchdeskError:
            self._report_independent(step, path, scope)
            raise
        self.problems |= dict.fromkeys(problems)
        name = loop_variables(step)[0]
        self._walked.update(each[key] for each in scopes for key in (name, "query") if key in each)
        return scopes

    def _report_independent(self, loop: Step, path: StepPath, scope: Scope) -> None:
        """Look for the problems in a broken loop's body that do not follow from the loop's."""
        unknown = "\0"
        known = set(self.problems)
        self.unroll(loop.steps, path, scope | dict.fromkeys(loop_variables(loop), unknown))
        self.problems = {p: None for p in self.problems if p in known or unknown not in p.message}

    def _arguments(self, step: Step, scope: Scope) -> list[tuple[str, str]]:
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
            words = [fill(word, scope, strict=False) for word in value]
            return [(Path(words[0]).name, shlex.join(words))]
        value = fill(value, scope, strict=False).strip()
        return [(re.split("[#/]", value.strip("<>"))[-1] or value, value)]

    def _files(self, declared: Field, entry: str, scope: Scope) -> list[tuple[str, str]]:
        if is_literal(declared, entry):
            return [(entry.strip(), entry.strip())]
        filled, alone = fill(entry, scope), VARIABLE.fullmatch(entry)
        if filled in self._walked:
            value = scope[alone[1] or alone[2]] if alone else filled
            found = [(Path(filled), getattr(value, "editions", ()))]
        else:
            found = datasets.find([filled], self.folder) if filled or not alone else []
        named = declared.name != "load"
        return [(file.name * named, member(file, editions)) for file, editions in found]

    def _expect(self, step: Step, query: str, scope: Scope) -> str:
        entry = str(step.values.get("expect", ""))
        if not entry or is_literal(EXPECT, entry):
            return entry
        entry = fill(entry, scope | {"query_name": files.stem(Path(query))})
        found = self._find(entry, lists=False)
        if found[1:]:
            fix = "Name one, such as answers/${file_name}.owl or answers/${query_name}.srx."
            raise files.MissingFileError(f"{entry} holds several answers.", fix)
        return str(found[0])

    def _commands(self, declared: Field, entry: str, scope: Scope) -> list[tuple[str, str]]:
        if is_literal(declared, entry):
            return [("", entry.strip())]
        found = self._find(fill(entry, scope), lists=False)
        return [(file.name, read_text(file, MAX_QUERY_BYTES).strip()) for file in found]

    def _find(self, entry: str, *, lists: bool = True) -> list[Path]:
        if entry in self._walked:
            return [Path(entry)]
        return files.find([entry], self.folder, lists=lists)

    def _sparql(self, task: str, entry: str, scope: Scope) -> list[tuple[str, str]]:
        inline = sparql.is_text(entry)
        key = (task, entry if inline else fill(entry, scope))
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
        listing = len(found) == 1 and is_list([entry])
        if listing and "{" not in read_text(found[0], MAX_QUERY_BYTES):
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
