"""An answer in a form that is the same whichever engine gave it."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

Body = dict[str, Any]
OPEN = "~"  # parts the value of an answer that is one of several right ones


@dataclass(frozen=True)
class Answer:
    value: str = ""  # true, false, inconsistent, a digest, or empty where there is no answer
    count: int | None = None
    body: Body | None = field(default=None, repr=False)  # what a digest stands for
    doubt: str = ""  # why the engine itself thinks that something may be missing
    note: str = ""
    reported_s: float | None = None  # how long the engine says that it took
    # Further figures of the step, each named with its unit, such as first_row_s.
    figures: dict[str, float] = field(default_factory=dict, compare=False)
    in_order: list[list[str]] | None = field(default=None, repr=False, compare=False)  # the rows


INCONSISTENT = Answer("inconsistent")


def yes_or_no(holds: bool) -> Answer:
    return Answer("true" if holds else "false")


def digest(content: object) -> str:
    text = json.dumps(content, separators=(",", ":"), sort_keys=True)
    # The letter keeps a spreadsheet from reading a digest such as 12e4… as a number.
    return "h" + hashlib.sha256(text.encode()).hexdigest()[:31]


def size(triples: int) -> Answer:
    """What a store holds after a load or an update."""
    body = {"kind": "size", "triples": triples}
    return Answer(digest(body), triples, body)
