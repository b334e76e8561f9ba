"""What the patterns that ask questions and write a benchmark have in common."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.paths import write_text
from benchdesk.plan.fields import Field, Values


def read_answers(fields: Iterable[Field], values: Values) -> dict[str, Any]:
    given = {}
    for field in fields:
        try:
            given[field.name] = field.read(values)
        except ValueError as error:
            raise BenchdeskError(f"{field.title}: {error}") from error
    return given


def can_do_any(engine: Engine, *tasks: str) -> bool:
    try:
        return any(map(engine.can, tasks))
    except BenchdeskError:  # its settings are at fault, which the list of engines shows
        return False


def able(engines: Mapping[str, Engine], *tasks: str) -> tuple[str, ...]:
    return tuple(name for name, engine in engines.items() if can_do_any(engine, *tasks))


def save_apart(text: str, folder: Path, name: str) -> Path:
    """Under a new name if the usual one holds another benchmark, which the user may have edited."""
    target, number = folder / f"{name}.ben", 1
    while target.exists() and not (target.is_file() and target.read_bytes() == text.encode()):
        number += 1
        target = folder / f"{name}-{number}.ben"
    write_text(target, text)
    return target
