"""Relative paths, rewritten to lead from another folder to the same files."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from benchdesk.plan.expand import VARIABLE
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.files import locate
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.literals import is_literal
from benchdesk.plan.model import Step


def relative(path: Path, folder: Path) -> str:
    """Absolute if the two have no more than the root in common, so would not move together."""
    path = Path(os.path.normpath(path))
    if path.parts[:2] != folder.parts[:2]:
        return path.as_posix()
    return Path(os.path.relpath(path, folder)).as_posix()


@dataclass(frozen=True)
class Rebaser:
    old: Path
    new: Path
    absolute_too: bool = False

    def steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(
            replace(
                step,
                values=self.values(
                    step.values, KINDS[step.kind].fields if step.kind in KINDS else {}
                ),
                steps=self.steps(step.steps),
            )
            for step in steps
        )

    def values(self, values: Values, fields: Mapping[str, Field]) -> Values:
        result = dict(values)
        for name, field in fields.items():
            entries = values.get(name, ())
            if field.type == "words" and entries:
                with contextlib.suppress(ValueError):
                    entries = field.read(values)
            if isinstance(entries, str):
                result[name] = self._entry(entries, field)
            elif (moved := tuple(self._entry(entry, field) for entry in entries)) != entries:
                result[name] = moved
        return result

    def _entry(self, entry: str, field: Field) -> str:
        nearby = field.type == "words" and entry.startswith(("./", "../"))
        is_path = nearby or not is_literal(field, entry)
        fixed = VARIABLE.match(entry) or entry.startswith(("~", "package:"))
        if not is_path or fixed or (Path(entry).is_absolute() and not self.absolute_too):
            return entry
        text = relative(locate(entry, self.old), self.new) + "/" * entry.endswith("/")
        return f"./{text}" if field.type == "words" and not text.startswith(("../", "/")) else text
