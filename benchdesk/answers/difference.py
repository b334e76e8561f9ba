"""What one answer says and another does not."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from benchdesk.answers.answer import Answer, Body
from benchdesk.answers.matches import is_own_form

_Kind = Literal[
    "subclass", "unsatisfiable", "type", "inconsistent", "entailed", "match", "row", "other"
]


class Statement(NamedTuple):
    kind: _Kind
    parts: tuple[str, ...] = ()  # IRIs; for a row its terms; for anything else, words

    @property
    def explainable(self) -> bool:
        return self.kind not in ("match", "row", "other")

    def text(self, name: Callable[[str], str]) -> str:
        if self.kind == "row":
            return " | ".join(name(p[1:-1]) if p.startswith("<") else p for p in self.parts)
        if self.kind == "match":
            request, resource, degree, *instead = self.parts
            article = "an" if degree == "exact" else "a"
            return f"{name(resource)} is {article} {degree} match for {name(request)}" + "".join(
                f", not {each}" for each in instead
            )
        words = {
            "subclass": "{} ⊑ {}",
            "unsatisfiable": "{} is unsatisfiable",
            "type": "{} is a {}",
            "inconsistent": "the ontology is inconsistent",
            "entailed": "the conclusion follows",
        }
        return (
            words[self.kind].format(*map(name, self.parts)) if self.explainable else self.parts[0]
        )


class Claims:
    """An answer as statements. `asked` is the IRI of the class that the step was about."""

    def __init__(self, task: str, answer: Answer, asked: str = "") -> None:
        self._task, self._answer, self._asked = task, answer, asked
        self._body: Body = answer.body or {"kind": ""}
        self.inconsistent = answer.value == "inconsistent" or (task, answer.value) == (
            "consistency",
            "false",
        )
        groups = self._body.get("groups", ())
        self._group_of = {name: number for number, group in enumerate(groups) for name in group}
        self._unsatisfiable = set(self._body.get("unsatisfiable", ()))
        self._listed = None if groups or self._unsatisfiable else Counter(self._statements())

    def _statements(self, other: "Claims | None" = None) -> Iterator[Statement]:
        """Enough to entail the rest. Of a hierarchy, the direct edges that `other` may lack."""
        body, value = self._body, self._answer.value
        if self.inconsistent:
            yield Statement("inconsistent")
        elif body["kind"] == "taxonomy":
            yield from (Statement("unsatisfiable", (name,)) for name in body["unsatisfiable"])
            groups = body["groups"]
            for group, parents in zip(groups, body["parents"], strict=True):
                direct = [groups[parent][0] for parent in parents]
                if other and other._place_of(group[0]) == (group, direct):
                    continue
                for above in (*group[1:], *direct):
                    yield Statement("subclass", (group[0], above))
                yield from (Statement("subclass", (name, group[0])) for name in group[1:])
        elif body["kind"] == "table" and self._task in ("realise", "instances"):
            for row in body["rows"]:
                yield Statement("type", (*(term[1:-1] for term in row), self._asked)[:2])
        elif body["kind"] == "table" and self._task == "match":
            for request, resource, degree in body["rows"]:
                yield Statement("match", (request[1:-1], resource[1:-1], degree))
        elif body["kind"] == "text" and self._task == "match":
            yield from (Statement("other", (line,)) for line in body["text"].split("\n"))
        elif body["kind"] == "table":
            yield from (Statement("row", tuple(row)) for row in body["rows"])
            if "misordered" in body:
                yield Statement("other", (body["misordered"],))
        elif (self._task, value) == ("satisfiable", "false"):
            yield Statement("unsatisfiable", (self._asked,))
        elif (self._task, value) == ("entails", "true"):
            yield Statement("entailed")
        elif self._task not in ("consistency", "satisfiable", "entails"):
            count = self._answer.count
            yield Statement("other", (value if count is None else f"{count:,} in all",))

    def _place_of(self, name: str) -> tuple[list[str], list[str]] | None:
        if (number := self._group_of.get(name)) is None:
            return None
        groups = self._body["groups"]
        return groups[number], [groups[parent][0] for parent in self._body["parents"][number]]

    def __contains__(self, statement: Statement) -> bool:
        if self.inconsistent:
            return statement.explainable
        if self._listed is not None:
            return statement in self._listed
        if statement.parts[:1] and statement.parts[0] in self._unsatisfiable:
            return True
        if statement.kind != "subclass" or not all(p in self._group_of for p in statement.parts):
            return False
        start, goal = (self._group_of[part] for part in statement.parts)
        seen, waiting = {start}, [start]
        for group in waiting:
            if goal in seen:
                break
            waiting += [parent for parent in self._body["parents"][group] if parent not in seen]
            seen.update(self._body["parents"][group])
        return goal in seen

    def against(self, other: "Claims") -> tuple[list[Statement], list[Statement]]:
        """What only this says, and what only `other` does. Two degrees of a pair count once."""
        if is_own_form(self._answer.value) != is_own_form(other._answer.value):
            return [], []
        ours, theirs = self.beyond(other), other.beyond(self)
        instead = {each.parts[:2]: each.parts[2:] for each in theirs if each.kind == "match"}
        if not instead:
            return ours, theirs
        paired = {each.parts[:2] for each in ours}
        return (
            [each._replace(parts=each.parts + instead.get(each.parts[:2], ())) for each in ours],
            [each for each in theirs if each.parts[:2] not in paired],
        )

    def beyond(self, other: "Claims") -> list[Statement]:
        """What this says and `other` does not. A row counts as often as it occurs."""
        if self._listed is not None and other._listed is not None and not other.inconsistent:
            if self._listed == other._listed and self._task == "match" and "text" in self._body:
                lines = zip(*(c._body["text"].split("\n") for c in (self, other)), strict=True)
                moved = (f"line {n} is: {a}" for n, (a, b) in enumerate(lines, 1) if a != b)
                return [Statement("other", (text,)) for text in moved]
            return list((self._listed - other._listed).elements())
        return [statement for statement in self._statements(other) if statement not in other]
