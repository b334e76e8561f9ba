"""An answer as a table or as a tree of classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtWidgets import QStackedWidget, QTreeView

from benchdesk.answers.answer import Body
from benchdesk.gui.table import ROOT, Index, Table, Text
from benchdesk.gui.widgets import label, named, tip
from benchdesk.inputs.preparer import local_name

_BATCH = 200
_OPENED_UP_TO = 1000  # classes; in a larger tree, opening the top level would take too long


def term_text(term: str) -> Text:
    if term.startswith("<") and term.endswith(">"):
        return Text(local_name(term[1:-1]) or term, tip=term[1:-1])
    if term.startswith('"'):
        text, _, suffix = term[1:].rpartition('"')
        return Text(f"{text} {suffix}" if suffix.startswith("@") else text, tip=term)
    return Text(term)


@dataclass(eq=False)
class _Node:
    names: Sequence[str]
    below: Sequence[int]
    parent: "_Node | None" = None
    row: int = 0
    children: list["_Node"] = field(default_factory=list)


class TaxonomyModel(QAbstractItemModel):
    """A class appears under each of its parents. Branches are made as they are opened."""

    def __init__(self, body: Body) -> None:
        super().__init__()
        self._groups: list[list[str]] = list(body["groups"])
        self._below: dict[int, list[int]] = {}
        for group, parents in enumerate(body["parents"]):
            for parent in parents or [-1]:
                self._below.setdefault(parent, []).append(group)
        if unsatisfiable := body["unsatisfiable"]:
            first = len(self._groups)
            self._groups += [["Unsatisfiable"], *([name] for name in unsatisfiable)]
            self._below.setdefault(-1, []).insert(0, first)
            self._below[first] = list(range(first + 1, len(self._groups)))
        self._root = _Node([], self._below.get(-1, []))
        self.fetchMore(ROOT)

    def _node(self, index: Index) -> _Node:
        return index.internalPointer() if index.isValid() else self._root

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        children = self._node(parent).children
        return self.createIndex(row, column, children[row]) if 0 <= row < len(children) else ROOT

    def parent(self, index: Index) -> QModelIndex:  # type: ignore[override]
        above = self._node(index).parent
        return self.createIndex(above.row, 0, above) if above and above is not self._root else ROOT

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._node(parent).children)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def hasChildren(self, parent: Index = ROOT) -> bool:
        return bool(self._node(parent).below)

    def canFetchMore(self, parent: Index) -> bool:
        node = self._node(parent)
        return len(node.children) < len(node.below)

    def fetchMore(self, parent: Index) -> None:
        node = self._node(parent)
        start = len(node.children)
        # A view asks again as its end comes into sight, but only for the top level.
        groups = node.below[start : start + _BATCH if node is self._root else None]
        if groups:
            self.beginInsertRows(parent, start, start + len(groups) - 1)
            node.children += [
                _Node(self._groups[group], self._below.get(group, ()), node, row)
                for row, group in enumerate(groups, start)
            ]
            self.endInsertRows()

    def data(self, index: Index, role: int = 0) -> Any:
        names = self._node(index).names
        if role == Qt.ItemDataRole.DisplayRole:
            return " ≡ ".join(map(local_name, names))
        return tip("\n".join(names)) if role == Qt.ItemDataRole.ToolTipRole else None


class AnswerView(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words = label(role="muted", wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table = Table("The answer")
        self.tree = named(
            QTreeView(headerHidden=True, uniformRowHeights=True), "The class hierarchy"
        )
        for page in (self.words, self.table, self.tree):
            self.addWidget(page)

    def display(self, body: Body | None, otherwise: str) -> None:
        self.words.setText(otherwise)
        if body and body["kind"] == "taxonomy":
            self._model = TaxonomyModel(body)
            self.tree.setModel(self._model)
            if len(body["groups"]) <= _OPENED_UP_TO:
                for row in range(self._model.rowCount()):
                    self.tree.expand(self._model.index(row, 0))
            self.setCurrentWidget(self.tree)
        elif body and body["kind"] == "table" and body["columns"]:
            self.table.fill(body["columns"], body["rows"], lambda row: list(map(term_text, row)))
            self.setCurrentWidget(self.table)
        elif body and "text" in body:
            self.table.fill(["Answer"], body["text"].splitlines(), lambda line: [line])
            self.setCurrentWidget(self.table)
        else:
            self.setCurrentWidget(self.words)
