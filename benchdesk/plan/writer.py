"""From an edited `Benchmark` back to text, changing only the places that were edited.

Each step remembers the node that it was read from. A step that is unchanged keeps its lines,
comments included, wherever it has moved; in a changed one only the changed values are replaced.
"""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from benchdesk.plan import reader
from benchdesk.plan.fields import Value, canonical_name
from benchdesk.plan.model import Benchmark, EngineRef, Step, walk
from benchdesk.plan.nodes import Node

Item = Step | EngineRef


class Items(NamedTuple):
    items: tuple[Item, ...]


Entries = dict[str, Value | Items]


def apply(edited: Benchmark) -> Benchmark:
    """`edited` with the text that says the same, and with its steps pointing into that text."""
    if edited.node is not None:
        result, problems = reader.parse(_Patcher(edited).text(), edited.path)
        if result == edited and not problems:
            return result
    # YAML that has no one place for a value, such as an alias, is written out plainly.
    return reader.parse(render(edited), edited.path)[0]


def render(benchmark: Benchmark) -> str:
    return "".join(_entry(*pair, 0) for pair in _top_entries(benchmark).items())


def _top_entries(benchmark: Benchmark) -> Entries:
    names = {
        key: benchmark.settings[key] for key in ("name", "description") if key in benchmark.settings
    }
    entries: Entries = {"benchdesk": str(reader.FORMAT), **names}
    entries |= {"engines": Items(benchmark.engines), **benchmark.settings}
    return entries | ({"steps": Items(benchmark.steps)} if benchmark.steps else {})


def _entries(item: Item) -> Entries:
    if isinstance(item, EngineRef):
        return {"name": item.name, **item.values}
    body = {"steps": Items(item.steps)} if item.steps else {}
    return {item.kind: "", **item.values, **body}


def _word(item: Item) -> str | None:
    """The one word that says it all, if there is one."""
    if isinstance(item, EngineRef):
        return None if item.values else item.name
    return None if item.values or item.steps else item.kind


def _scalar(text: str, *, in_brackets: bool = False) -> str:
    forbidden = r"[^\w$./*+=()~ '-]" if in_brackets else r": | #|:$|[^\w -~]"
    if re.match(r"[\w$./]", text) and not re.search(rf"{forbidden}| $|^null$", text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(
        "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):04x}", quoted
    )


def _flow(value: Value | Items) -> str:
    if isinstance(value, str):
        return _scalar(value, in_brackets=True) if value else ""
    if isinstance(value, Items):
        return f"[{', '.join(map(_flow_item, value.items))}]"
    return f"[{', '.join(_scalar(each, in_brackets=True) for each in value)}]"


def _flow_item(item: Item) -> str:
    if (word := _word(item)) is not None:
        return _scalar(word, in_brackets=True)
    return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in _entries(item).items()) + "}"


def _value(value: Value | Items, indent: int) -> str:
    """What follows a key's colon, without the last line's end."""
    if isinstance(value, Items):
        if all(isinstance(item, EngineRef) and not item.values for item in value.items):
            return f" {_flow(value)}"
        return "\n" + "".join(_item(item, indent + 2) for item in value.items)[:-1]
    if isinstance(value, tuple):
        return f" {_flow(value)}"
    printable = value.replace("\n", "").isprintable()
    if printable and "\n" in value and re.fullmatch(r"\S.*\S\n?", value, re.DOTALL):
        lines = textwrap.indent(value.removesuffix("\n"), " " * (indent + 2), "\n".__ne__)
        return (" |\n" if value.endswith("\n") else " |-\n") + lines
    return f" {_scalar(value)}" if value else ""


def _entry(key: str, value: Value | Items, indent: int) -> str:
    return f"{' ' * indent}{_scalar(key)}:{_value(value, indent)}\n"


def _item(item: Item, indent: int) -> str:
    if (word := _word(item)) is not None:
        return f"{' ' * indent}- {_scalar(word)}\n"
    text = "".join(_entry(*pair, indent + 2) for pair in _entries(item).items())
    return f"{' ' * indent}- {text[indent + 2 :]}"


class _Place(NamedTuple):
    """The lines of an item in a list: the comments above it, then the item from its dash."""

    lead: int
    start: int
    end: int
    indent: int


Splice = tuple[int, int, str]


class _Patcher:
    def __init__(self, edited: Benchmark) -> None:
        assert edited.node is not None
        self._edited, self._root = edited, edited.node
        self._crlf = "\r\n" in edited.text
        self._text = edited.text if edited.text.endswith("\n") else edited.text + self._new("\n")
        self._reader = reader.Reader()
        self._places: dict[int, _Place] = {}
        self._find_places(self._root)
        self._kept = {id(step.node) for _, step in walk(edited.steps)}

    def text(self) -> str:
        if self._root.flow:
            return render(self._edited)
        splices = self._map(self._root, _top_entries(self._edited))
        text = self._spliced(0, len(self._text), splices)
        cut = not self._edited.text.endswith("\n")
        return text.removesuffix(self._new("\n")) if cut else text

    def _new(self, text: str) -> str:
        return text.replace("\n", "\r\n") if self._crlf else text

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _end(self, node: Node) -> int:
        end = node.end
        while end > node.start and self._text[end - 1].isspace():
            end -= 1
        return end

    def _line_end(self, node: Node) -> int:
        return self._text.find("\n", self._end(node)) + 1

    def _find_places(self, mapping: Node) -> None:
        for key, value in mapping.pairs():
            if value.type == "list" and not value.flow and value.start > key.start:
                lead = self._line_end(key)
                for node in value.items:
                    start, end = self._line_start(node.start), self._line_end(node)
                    if start >= lead and (dash := self._text.find("-", start, node.start)) >= 0:
                        self._places[id(node)] = _Place(lead, start, end, dash - start)
                        if node.type == "map":
                            self._find_places(node)
                    lead = max(lead, end)

    def _spliced(self, start: int, end: int, splices: Iterator[Splice]) -> str:
        parts = []
        for first, last, text in sorted(splices, key=lambda splice: splice[:2]):
            parts += [self._text[start:first], text]
            start = last
        return "".join([*parts, self._text[start:end]])

    def _map(
        self, node: Node, entries: Entries, renamed: tuple[str, str] = ("", "")
    ) -> Iterator[Splice]:
        old = self._reader.entries(node)
        if renamed[0] != renamed[1] and renamed[0] in old:
            key = old[renamed[0]][0]
            old[renamed[1]] = old.pop(renamed[0])
            yield key.start, key.end, _scalar(renamed[1])
        for name, (key, value) in old.items():
            if name in entries:
                yield from self._changed(key, value, entries[name])
            elif name == "steps":
                yield from self._changed(key, value, Items(()))
            elif not (value.text or value.items) and (node is self._root or name == "label"):
                continue  # it was left empty, perhaps with a comment, and says nothing
            elif self._text[self._line_start(key.start) : key.start].strip():  # beside the dash
                yield key.start, next(k.start for k, _ in node.pairs() if k is not key), ""
            else:
                yield self._line_start(key.start), self._line_end(value), ""
        end = self._line_end(node)
        before = (
            self._line_end(node.items[node.items.index(old["steps"][0]) - 1])
            if "steps" in old
            else end
        )
        for name, added in entries.items():
            if name not in old and added != Items(()):
                place = end if name == "steps" else before
                yield place, place, self._new(self._added(name, added, node.column))

    def _added(self, name: str, value: Value | Items, indent: int) -> str:
        if name == "steps" and isinstance(value, Items):
            return f"{' ' * indent}steps:\n" + self._list(value, None, indent + 2).replace(
                "\r\n", "\n"
            )
        return _entry(name, value, indent)

    def _changed(self, key: Node, node: Node, value: Value | Items) -> Iterator[Splice]:
        colon = self._text.find(":", key.end) + 1
        if isinstance(value, Items):
            if node.items and id(node.items[0]) in self._places:
                first = self._places[id(node.items[0])]
                yield first.lead, self._line_end(node), self._list(value, node, first.indent)
                return
            is_steps = canonical_name(key.text) == "steps"
            read = self._reader.step if is_steps else self._reader.engine
            if tuple(map(read, reader.items((key, node)))) == value.items:
                return
            if is_steps:
                end = self._line_end(node)
                yield colon, max(colon, self._end(node)), ""
                yield end, end, self._list(value, None, key.column + 2)
                return
        elif (node.text or tuple(item.text for item in node.items) or "") == value:
            return
        end, text = max(colon, self._end(node)), _value(value, key.column)
        line_end = self._line_end(node)
        first_line, _, rest = text.partition("\n")
        yield colon, end, first_line  # a comment after it stays on this line
        if rest:
            yield line_end, line_end, self._new(f"{rest}\n")

    def _list(self, value: Items, node: Node | None, indent: int) -> str:
        # The comments above a deleted item stay, before the next item that is still there.
        orphans: dict[int, str] = {}
        waiting = ""
        here = {id(item.node) for item in value.items}
        for old in node.items if node else ():
            if id(old) in here:
                orphans[id(old)], waiting = waiting, ""
            elif id(old) not in self._kept and (place := self._places.get(id(old))):
                lead = self._text[place.lead : place.start]
                waiting += lead if "#" in lead else ""
        texts = (orphans.pop(id(item.node), "") + self._item(item, indent) for item in value.items)
        return "".join(texts) + waiting

    def _item(self, item: Item, indent: int) -> str:
        node, place = item.node, self._places.get(id(item.node))
        if node is None or place is None:
            if isinstance(item, Step) and item.steps:
                head = _item(replace(item, steps=()), indent)
                head = head if item.values else f"{head[:-1]}:\n"
                return self._new(head + self._added("steps", Items(item.steps), indent + 2))
            return self._new(_item(item, indent))
        text = self._spliced(place.lead, place.end, self._patch(item, node, place))
        shift = indent - place.indent
        if shift > 0:
            return re.sub(r"(?m)^(?=[^\r\n])", " " * shift, text)
        return re.sub(rf"(?m)^ {{1,{-shift}}}", "", text) if shift else text

    def _patch(self, item: Item, node: Node, place: _Place) -> Iterator[Splice]:
        old = self._reader.step(node) if isinstance(item, Step) else self._reader.engine(node)
        block = node.type == "map" and not node.flow
        if old == item and not (block and isinstance(item, Step) and item.steps):
            return
        nested = any(each.type == "map" for each in node.items)
        if block and not nested and _word(item) is None:
            kinds = (
                (old.kind, item.kind)
                if isinstance(old, Step) and isinstance(item, Step)
                else ("", "")
            )
            yield from self._map(node, _entries(item), kinds)
        elif node.flow and not (isinstance(item, Step) and item.steps):
            yield node.start, node.end, _flow_item(item)
        else:
            text = self._item(replace(item, node=None), node.column - 2)
            first_line, _, rest = text[node.column :].partition("\n")
            yield node.start, self._end(node), first_line.rstrip("\r")
            yield place.end, place.end, rest
