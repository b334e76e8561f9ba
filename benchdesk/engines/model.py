"""An engine, and the declaration of a kind of engine."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from benchdesk.engines.protocol import Request
from benchdesk.inputs.conjunctive import Entities
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.files import locate
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.pinning import PIN

_TELLING = ("family", "factory", "reasoner-dat", "package", "project", "command", "url", "host")
_COMMON = (
    Field("description", "text", "Description", "A note for yourself."),
    Field(
        "family",
        "text",
        "Family",
        "Engines that share their code, such as two versions, have one vote between them.",
    ),
    Field(
        "profile",
        "choice",
        "OWL 2 profile",
        "What a reasoner is built for. One for EL stays out of a competition's DL tracks.",
        "auto",
        ("auto", "dl", "el"),
    ),
    PIN,
    Field(
        "python",
        "path",
        "Python",
        "The interpreter of another environment, in which the engine is installed.",
        runs_code=True,
    ),
    Field(
        "ssh",
        "text",
        "SSH host",
        "Run the engine on this machine: a host, user@host, or a name in your SSH configuration.",
        runs_code=True,
    ),
    Field(
        "remote-python",
        "text",
        "Python on the SSH host",
        "The interpreter there that runs the engine.",
        runs_code=True,
    ),
)


@dataclass(frozen=True)
class Abilities:
    tasks: frozenset[str]
    syntaxes: tuple[str, ...] = ()  # those it reads, the best first
    infers: bool = False  # it reasons over OWL axioms, as opposed to storing triples
    adds: bool = True  # a second load adds to the first, so files need not be merged for it
    serves: bool = False  # starting it starts a server, which the user may start and stop by hand
    holds_data: bool = False  # it is a server with data of its own, which can be asked as it is
    cancels: bool = True  # its work ends with the worker, so a timeout leaves it idle


@dataclass(frozen=True)
class EngineKind:
    name: str
    title: str
    help: str
    adapter: str  # `module:Class`, imported in the worker only
    abilities: Callable[["Engine"], Abilities]
    own_fields: tuple[Field, ...] = ()
    # A request in the engine's own terms. Raises `UnsupportedError` if there are none for it.
    translate: Callable[["Engine", Request, Entities], Request] = field(
        default=lambda engine, request, entities: request
    )
    # What keeps an engine of this kind from running: each a message and its fix.
    problems: Callable[["Engine"], Iterable[tuple[str, str]]] = field(default=lambda engine: ())

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {each.name: each for each in (*self.own_fields, *_COMMON)}


@dataclass(frozen=True)
class Engine:
    name: str
    kind: EngineKind
    values: Values
    folder: Path  # what its paths are relative to
    mode: str = "warm"  # that of the benchmark in which it runs
    planned: frozenset[str] = frozenset(KINDS)  # the kinds of step in that benchmark
    energy: str = "off"  # as that benchmark has it

    def get(self, name: str) -> Any:
        declared = self.kind.fields[name]
        value = declared.read(self.values)
        if declared.type == "paths":
            return [self._located(entry) for entry in value]
        return self._located(value) if declared.type == "path" and value else value

    def _located(self, entry: str) -> str:
        return entry if entry.startswith("package:") else str(locate(entry, self.folder))

    @property
    def options(self) -> dict[str, Any]:
        """What its adapter is given."""
        declared = {name: self.get(name) for name in self.kind.fields}
        setting = {"mode": self.mode, "folder": str(self.folder), "planned": sorted(self.planned)}
        return setting | {"energy": self.energy} | declared

    @cached_property
    def abilities(self) -> Abilities:
        return self.kind.abilities(self)

    @property
    def family(self) -> str:
        """What the user says, or else what decides whose code it is."""
        return str(next(filter(None, map(self.values.get, _TELLING)), self.kind.name))

    def can(self, task: str) -> bool:
        return task == "program" or task in self.abilities.tasks
