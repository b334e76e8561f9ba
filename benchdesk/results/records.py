"""What a run holds. Each class here is a table of the run file, column for column."""

from typing import NamedTuple

TOTAL = "total"  # the task of the row that sums a sequence
# The tasks whose command changes when a folder moves.
NAMING_FILES = ("load", "entails", "match", "program")
CUT_SHORT = ("stopped", "interrupted", "failed")  # states of a run
ONE_SHOT = ("none", "program")  # kinds of engine whose every step is a process of its own


class EngineRecord(NamedTuple):
    id: int
    name: str
    kind: str
    family: str
    infers: bool
    options: str  # JSON
    version: str = ""

    @property
    def one_shot(self) -> bool:
        return self.kind in ONE_SHOT


class ActionRecord(NamedTuple):
    id: int
    sequence: int
    step: str
    task: str
    label: str
    input: str
    query: str
    command: str
    timeout_s: float | None
    loaded_bytes: int  # the size of all the files loaded so far

    @property
    def what(self) -> str:
        """The step in a few words, without its input."""
        return " ".join(filter(None, (self.task, self.query, self.label and f"({self.label})")))


class Measurement(NamedTuple):
    engine: int
    action: int
    repetition: int  # from 1, warm-ups and measured repetitions each counted apart
    warmup: bool
    status: str
    wall_s: float | None = None
    cpu_s: float | None = None
    peak_bytes: int | None = None
    base_bytes: int | None = None
    reported_s: float | None = None
    answer: str = ""
    answer_count: int | None = None
    doubted: bool = False
    message: str = ""
    launch: int = 0  # which of the engine's processes did it
    at_s: float = 0.0  # since the run began


class InputRecord(NamedTuple):
    path: str
    sha256: str
    size: int
    syntax: str


class Event(NamedTuple):
    """Work that is not the engine's to answer for: starting, converting, replaying."""

    at_s: float
    engine: str
    what: str
    seconds: float
