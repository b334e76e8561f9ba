"""What the runner asks of a worker, and what comes of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from benchdesk.answers.answer import Answer
from benchdesk.process.clock import Timing


class Status(StrEnum):
    OK = "ok"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    ERROR = "error"
    CRASHED = "crashed"
    UNSUPPORTED = "unsupported"
    SKIPPED = "skipped"


class StepError(Exception):
    """A failure for which the adapter knows a better status than `error`."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Request(NamedTuple):
    task: str
    argument: str = ""  # a prepared file, SPARQL, a class's IRI or a command line
    syntax: str = ""  # of a file
    title: str = ""  # the user's name for a file
    folder: str = ""  # where a program starts
    detail: str = ""  # what the adapter needs beyond `argument`, which is shown to the user
    timeout: float = 0  # the limit in seconds at which the worker is ended; 0 for none


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""
    timing: Timing = field(default_factory=Timing)
    answer: Answer = field(default_factory=Answer)
    log: str = ""
