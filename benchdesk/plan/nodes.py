"""YAML text as a tree that remembers where everything stands.

Every scalar stays text, so that `no` is not false and `1.10` is not 1.1. The tree is built from
parser events because the library's own composer has no limit on nesting or on aliases.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from benchdesk.errors import BenchdeskError

MAX_DEPTH = 64
MAX_NODES = 1_000_000  # with every alias counted at its full size


class YamlError(BenchdeskError):
    def __init__(self, line: int, message: str, fix: str) -> None:
        super().__init__(f"line {line}: {message} {fix}")
        self.line, self.message, self.fix = line, message, fix


@dataclass(slots=True)
class Node:
    type: Literal["text", "list", "map"]
    line: int
    column: int
    start: int
    end: int
    text: str = ""
    flow: bool = False
    items: list["Node"] = field(default_factory=list)  # in a map, keys and values alternate

    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True))


def parse(text: str) -> Node | None:
    """The tree of the one document in `text`, or None if there is none."""
    try:
        return _compose(text)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        if error.context_mark and "flow" in (error.context or ""):
            mark = error.context_mark  # an unclosed bracket is noticed far below its line
        line = mark.line if mark else 0
        content = (text.splitlines()[line : line + 1] or [""])[0]
        message = f"This is not valid YAML: {error.problem}."
        raise YamlError(line + 1, message, _advice(content)) from error
    except yaml.YAMLError as error:
        raise YamlError(1, "This is not a text file.", "Open a .ben file.") from error


def _advice(line: str) -> str:
    if "\t" in line:
        return "Indent with spaces, not tabs."
    if "\\" in line:
        return "Write paths with /, not \\."
    if "*" in line:
        return 'Put a pattern that starts with * in quotes: "*.owl".'
    return "Check the indentation and brackets, and put text that holds ': ' in quotes."


def _compose(text: str) -> Node | None:
    top = Node("list", 1, 0, 0, 0)
    stack: list[tuple[Node, str | None, int]] = [(top, None, 0)]
    anchors: dict[str | None, tuple[Node, int]] = {}
    count = 0
    event: Any
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        mark = event.start_mark
        place = (mark.line + 1, mark.column, mark.index, event.end_mark.index)
        if isinstance(event, yaml.ScalarEvent):
            empty = not event.style and event.value in ("~", "null")
            node = Node("text", *place, text="" if empty else event.value)
            stack[-1][0].items.append(node)
            anchors[event.anchor] = (node, 1)
            count += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node("list" if is_list else "map", *place, flow=bool(event.flow_style))
            stack[-1][0].items.append(node)
            stack.append((node, event.anchor, count))
            count += 1
            if len(stack) > MAX_DEPTH:
                raise YamlError(place[0], f"Nested over {MAX_DEPTH} deep.", "Use fewer loops.")
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor, before = stack.pop()
            node.end = place[3] if node.flow else node.items[-1].end
            anchors[anchor] = (node, count - before)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise YamlError(place[0], f"*{event.anchor} is not defined.", _advice("*"))
            node, size = anchors[event.anchor]
            stack[-1][0].items.append(node)
            count += size
        if count > MAX_NODES:
            raise YamlError(place[0], f"Over {MAX_NODES:,} values.", "Use loops, not copies.")
    documents = [node for node in top.items if node.type != "text" or node.text]
    if len(documents) > 1:
        raise YamlError(documents[1].line, "A second document starts here.", "Remove the ---.")
    return documents[0] if documents else None
