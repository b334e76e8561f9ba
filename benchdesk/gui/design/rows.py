"""The lines of the step list, and the sentence that each step reads as."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PySide6.QtCore import QAbstractListModel, Qt

from benchdesk.gui.table import ROOT, Index
from benchdesk.gui.widgets import tip
from benchdesk.plan.editing import Steps, is_loop
from benchdesk.plan.expand import VARIABLE
from benchdesk.plan.fields import Field
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.literals import STATEMENT
from benchdesk.plan.model import Problem, Step, StepPath
from benchdesk.plan.sparql import is_text
from benchdesk.units import counted

if TYPE_CHECKING:
    from benchdesk.run.outline import Outline

_MAX_PROBLEM_ROWS = 3


class Row(NamedTuple):
    """A step, one of its problems, or the line that closes a loop and offers to add to it."""

    type: Literal["step", "problem", "end"]
    path: StepPath  # of an end: where a step would be added
    tints: tuple[int, ...]  # of the loops around it
    step: Step | None = None
    number: int = 0  # of a loop: its tint
    off: bool = False
    problem: Problem | None = None


class Words(NamedTuple):
    text: str
    field: str = ""  # a slot shows this field
    empty: bool = False


def lay_out(steps: Steps, outline: "Outline | None") -> list[Row]:
    rows: list[Row] = []
    problems = outline.problems if outline else {}
    number = loops = 0

    def visit(body: Steps, above: StepPath, tints: tuple[int, ...], off: bool) -> None:
        nonlocal number, loops
        for index, step in enumerate(body):
            path, loop, dim = (*above, index), is_loop(step), off or step.disabled
            number, loops = number + (not loop), loops + loop
            rows.append(Row("step", path, tints, step, loops - 1 if loop else number, dim))
            inner = (*tints, loops - 1) if loop else tints
            for problem in problems.get(path, [])[:_MAX_PROBLEM_ROWS]:
                rows.append(Row("problem", path, inner, problem=problem))
            if loop:
                visit(step.steps, path, inner, dim)
        rows.append(Row("end", (*above, len(body)), tints))

    # That a new benchmark has nothing to time is no news.
    general = problems.get(None, []) if steps or (outline and not outline.job.engines) else []
    rows += [Row("problem", (), (), problem=problem) for problem in general]
    visit(steps, (), (), False)
    return rows


def sentence(step: Step, path: StepPath = (), outline: "Outline | None" = None) -> Iterator[Words]:
    if step.kind not in KINDS:
        yield Words(step.kind or "Unknown step")
        return
    kind = KINDS[step.kind]
    extras = {
        "queries": " with {queries}",
        "label": " as {label}",
        "expect": " expecting {expect}",
        "timeout": " within {timeout}",
    }
    template = kind.sentence + "".join(
        text for name, text in extras.items() if name in step.values and name in kind.fields
    )
    for place, part in enumerate(re.split(r"\s*\{(.*?)\}\s*", template)):
        if place % 2:
            yield _slot(step, kind.fields[part], _count(step, part, path, outline))
        elif part:
            yield Words(part)


def plain_sentence(step: Step) -> str:
    return " ".join(words.text for words in sentence(step))


def _count(step: Step, name: str, path: StepPath, outline: "Outline | None") -> str:
    if outline and path in outline.loops and name in ("for-each", "queries"):
        side = int(name == "queries")
        return counted(sum(pair[side] is not None for pair in outline.loops[path].rows), "file")
    if outline and name == step.kind and len(actions := outline.actions(path)) > 1:
        nouns = ("query", "queries") if name == "query" else ("file", "files")
        return counted(len(actions), *nouns)
    return ""


def _slot(step: Step, field: Field, count: str) -> Words:
    value = step.values.get(field.name) or field.default
    if not value:
        return Words(f"choose {field.title.lower()}", field.name, empty=True)
    if field.type not in ("files", "sparql", "path") or STATEMENT.fullmatch(str(value)):
        text = value if isinstance(value, str) else " ".join(value)
        if field.type == "class":
            text = re.split("[#/]", text.strip("<>"))[-1]
    elif isinstance(value, tuple):
        text, count = ", ".join(map(_short, value[:2])) + ", …" * bool(value[2:]), count
    elif variable := VARIABLE.fullmatch(value):
        name = variable[1] or variable[2]
        text, count = "its requests" if name == "requests" else f"this {name}", ""
    else:
        text = _short(value)
    return Words(" · ".join(filter(None, (" ".join(text[:300].split()), count))), field.name)


def _short(entry: str) -> str:
    if is_text(entry):
        bare = re.sub(r"(?im)^\s*#.*|\b(prefix\s*\S*|base)\s*<.*?>", "", entry[:5000])
        return re.sub(r"<[^<>\s]*[#/]([^<>\s]+)>", r"\1", bare)
    path = PurePosixPath(entry.replace("\\", "/"))
    if "*" in path.name:
        return "/".join(path.parts[-2:])
    return path.name + "/" * entry.endswith("/") or entry


class RowModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []

    def fill(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = 0) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(describe(row)) if row.problem else None
        wanted = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return describe(row) if role in wanted else None


def describe(row: Row) -> str:
    if row.problem:
        return f"{row.problem.message} {row.problem.fix}"
    if row.step:
        return plain_sentence(row.step) + " (disabled)" * row.off
    return "Add a step to this loop" if row.tints else "Add a step"
