"""From the text of a .ben file to a `Benchmark`.

Only what cannot be held in a `Benchmark` is a problem here. An unknown step or a wrong value is
kept for `checks` to report and for the editor to show.
"""

from collections.abc import Container
from pathlib import Path

from benchdesk.paths import read_text
from benchdesk.plan import nodes
from benchdesk.plan.fields import Value, canonical_name
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, EngineRef, Problem, Step
from benchdesk.plan.nodes import Node

FORMAT = 1
MAX_BYTES = 16 << 20
_COMMON = ("label", "timeout", "disabled", "expect", "steps")


def read(path: Path) -> tuple[Benchmark, list[Problem]]:
    return parse(read_text(path, MAX_BYTES), path)


def parse(text: str, path: Path | None = None) -> tuple[Benchmark, list[Problem]]:
    reader = Reader()
    try:
        root = nodes.parse(text)
        top = reader.top(root)
    except nodes.YamlError as error:
        return Benchmark(path=path, text=text), [Problem(error.line, error.message, error.fix)]
    del top["benchdesk"]
    engines = tuple(map(reader.engine, items(top.pop("engines", None))))
    steps = reader.steps(top.pop("steps", None))
    return Benchmark(reader.values(top), engines, steps, path, text, root), reader.problems


Entry = tuple[Node, Node]


def items(entry: Entry | None) -> list[Node]:
    """The items of a list, where a single item may stand for a list of one."""
    if entry is None or (entry[1].type == "text" and not entry[1].text):
        return []
    return entry[1].items if entry[1].type == "list" else [entry[1]]


class Reader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def top(self, node: Node | None) -> dict[str, Entry]:
        top = self.entries(node) if node and node.type == "map" else {}
        if "benchdesk" not in top:
            message = "This is not a benchmark." if node else "The file is empty."
            raise nodes.YamlError(1, message, f"A benchmark starts with 'benchdesk: {FORMAT}'.")
        version = top["benchdesk"][1]
        if version.text != str(FORMAT):
            raise nodes.YamlError(
                version.line,
                f"The file has format '{version.text}', and this benchdesk reads format {FORMAT}.",
                "Open it with a newer benchdesk.",
            )
        return top

    def entries(self, node: Node) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for key, value in node.pairs():
            name = canonical_name(key.text)
            if name in entries:
                self.problems.append(
                    Problem(
                        key.line,
                        f"'{key.text}' is given twice.",
                        "Remove one, or start a new step with '- '.",
                    )
                )
            entries.setdefault(name, (key, value))
        return entries

    def values(self, entries: dict[str, Entry], kept: Container[str] = ()) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for name, (key, node) in entries.items():
            if node.type == "map" or any(item.type != "text" for item in node.items):
                self.problems.append(
                    Problem(
                        key.line,
                        f"'{key.text}' takes text or a list of texts.",
                        "Check the indentation, and put text that holds { or ': ' in quotes.",
                    )
                )
            elif node.text or node.items or name in kept:
                values[name] = tuple(item.text for item in node.items) or node.text
        return values

    def engine(self, node: Node) -> EngineRef:
        if node.type != "map":
            return EngineRef(node.text, node=node)
        values = self.values(self.entries(node))
        name = values.pop("name", None) or values.get("preset") or values.get("kind") or ""
        return EngineRef(str(name), values, node)

    def steps(self, entry: Entry | None) -> tuple[Step, ...]:
        return tuple(map(self.step, items(entry)))

    def step(self, node: Node) -> Step:
        if node.type != "map":
            name = canonical_name(node.text)
            return Step(name if name in KINDS else node.text, node=node)
        entries = self.entries(node)
        named = [name for name in entries if name not in _COMMON]
        kind = next((name for name in named if name in KINDS), named[0] if named else "")
        if kind in KINDS and not KINDS[kind].argument and entries[kind][1].type == "map":
            entries |= self.entries(entries.pop(kind)[1])  # `classify: {label: first}`
        body = self.steps(entries.pop("steps", None))
        # An empty key is kept if it does not belong here: it may be a step that lacks its dash.
        strays = entries.keys() - {kind, *KINDS[kind].fields} if kind in KINDS else ()
        return Step(kind, self.values(entries, strays), body, node)
