"""YAML text as a tree that remembers where everything stands.

Every scalar stays text, so that `no` is not false and `1.10` is not 1.1. The tree is built from
parser events because the library's own composer has no limit on nesting or on aliases.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import yaml

from benchdesk.errors import BenchdeskError

MAX_DEPTH = 64
MAX_NODES = 1_000_000  # with every alias counted at its full size
MAX_CHARACTERS = 64 << 20  # likewise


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


class _Extent(NamedTuple):
    """Of a node, with its aliases expanded."""

    values: int
    characters: int
    height: int


def parse(text: str) -> Node | None:
    """The tree of the one document in `text`, or None if there is none."""
    try:
        return _compose(text)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        if error.context_mark and "flow" in (error.context or ""):
            mark = error.context_mark  # an unclosed bracket is noticed far below its line
        line = mark.line if mark else 0
        if "nesting depth" in (error.problem or ""):  # the parser reads ahead of our own count
            raise _too_deep(line + 1) from error
        content = (text.splitlines()[line : line + 1] or [""])[0]
        message = f"This is not valid YAML: {error.problem}."
        if odd := re.search(r"(?m)^(?:[ -]*[\w-]+:|[ -]*)\xa0", text):  # as from a web page
            line, content = text.count("\n", 0, odd.start()), "\xa0"
        raise YamlError(line + 1, message, _advice(content)) from error
    except (yaml.YAMLError, UnicodeEncodeError) as error:
        odd = yaml.reader.Reader.NON_PRINTABLE.search(text)
        if odd is None or "\0" in text:
            raise YamlError(1, "This is not a text file.", "Open a .ben file.") from error
        message = f"This line has the character U+{ord(odd[0]):04X}, which is not text."
        raise YamlError(text.count("\n", 0, odd.start()) + 1, message, "Remove it.") from error


def _too_deep(line: int) -> YamlError:
    return YamlError(line, f"Nested over {MAX_DEPTH} deep.", "Use fewer loops.")


def _advice(line: str) -> str:
    if line == "\xa0":
        return "Type an ordinary space in place of the no-break space."
    if line.startswith("```"):
        return "Remove the lines of ```."
    if "\t" in line:
        return "Indent with spaces, not tabs."
    if "\\" in line:
        return "Write paths with /, not \\."
    if "*" in line:
        return 'Put a pattern that starts with * in quotes: "*.owl".'
    return "Check the indentation and brackets, and put text that holds ': ' in quotes."


def _compose(text: str) -> Node | None:
    top = Node("list", 1, 0, 0, 0)
    # Each open node, with its anchor and the totals before it.
    stack: list[tuple[Node, str | None, int, int]] = [(top, None, 0, 0)]
    heights = [0]  # of the tallest item in each
    anchors: dict[str | None, tuple[Node, _Extent]] = {}
    values = characters = 0
    event: Any
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        mark = event.start_mark
        place = (mark.line + 1, mark.column, mark.index, event.end_mark.index)
        if isinstance(event, yaml.ScalarEvent):
            empty = not event.style and event.value in ("~", "null")
            node = Node("text", *place, text="" if empty else event.value)
            stack[-1][0].items.append(node)
            if event.anchor:
                anchors[event.anchor] = (node, _Extent(1, len(node.text), 0))
            values, characters = values + 1, characters + len(node.text)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node("list" if is_list else "map", *place, flow=bool(event.flow_style))
            stack[-1][0].items.append(node)
            stack.append((node, event.anchor, values, characters))
            heights.append(0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor, earlier_values, earlier_characters = stack.pop()
            node.end = place[3] if node.flow else node.items[-1].end
            extent = _Extent(
                values - earlier_values, characters - earlier_characters, heights.pop() + 1
            )
            anchors[anchor], heights[-1] = (node, extent), max(heights[-1], extent.height)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise YamlError(place[0], f"*{event.anchor} is not defined.", _advice("*"))
            node, extent = anchors[event.anchor]
            stack[-1][0].items.append(node)
            values, characters = values + extent.values, characters + extent.characters
            heights[-1] = max(heights[-1], extent.height)
        if len(stack) + heights[-1] > MAX_DEPTH:
            raise _too_deep(place[0])
        if values > MAX_NODES:
            raise YamlError(place[0], f"Over {MAX_NODES:,} values.", "Use loops, not copies.")
        if characters > MAX_CHARACTERS:
            message = f"Over {MAX_CHARACTERS >> 20} MiB of text, with its aliases written out."
            raise YamlError(place[0], message, "Use loops, not copies.")
    documents = [node for node in top.items if node.type != "text" or node.text]
    if len(documents) > 1:
        raise YamlError(documents[1].line, "A second document starts here.", "Remove the ---.")
    return documents[0] if documents else None
