"""Ask for inputs in the form that an engine needs. None of this is ever timed."""

import re
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import psutil

from benchdesk.errors import BenchdeskError, StorageError, nearest
from benchdesk.inputs.description import Description
from benchdesk.inputs.fetching import MissingImportError, fetch
from benchdesk.process import launch
from benchdesk.process.child import Child, ChildLostError, MemoryLimitError
from benchdesk.process.serve import Message
from benchdesk.units import format_bytes

STEADY = "--steady"


class Source(NamedTuple):
    path: str
    sha256: str
    size: int
    syntax: str


@dataclass(frozen=True)
class Prepared:
    file: str
    syntax: str
    sources: tuple[Source, ...]  # the user's files that went into it, imports included


class Entity(NamedTuple):
    iri: str
    kind: str  # class, individual, object property, data property, annotation property, datatype
    label: str

    @property
    def name(self) -> str:
        return local_name(self.iri)


def local_name(iri: str) -> str:
    return re.split("[#/:]", iri.rstrip("#/"))[-1]


@cache
def _most_memory() -> int:
    """XML is read whole, and a very large file must not take the machine down."""
    return psutil.virtual_memory().total * 4 // 5


class Preparer:
    def __init__(self, stop: threading.Event, *, steady: bool = False) -> None:
        """If `steady`, a file stays as it was first read, whatever becomes of it."""
        self._stop = stop
        self._command = launch.command("benchdesk.inputs.helper", *[STEADY] * steady)
        self._child: Child | None = None
        self._company: Sequence[str] | None = None

    def prepare(
        self, paths: Sequence[str], company: Sequence[str], syntaxes: Sequence[str], axioms: bool
    ) -> Prepared:
        """`paths` as one file in one of `syntaxes`.

        With `axioms` the engine reads OWL: imports are merged in, and so are the declarations
        that the files need from their `company`, the files that are loaded with them.
        """
        if company is not self._company or not (self._child and self._child.alive):
            self._call({"do": "company", "paths": company})
            self._company = company
        reply = self._call(
            {"do": "prepare", "paths": paths, "syntaxes": syntaxes, "axioms": axioms}
        )
        sources = tuple(Source(*source) for source in reply["sources"])
        return Prepared(reply["file"], reply["syntax"], sources)

    def entities(self, paths: Sequence[str]) -> list[Entity]:
        reply = self._call({"do": "entities", "paths": paths})
        return [Entity(*entity) for entity in reply["entities"]]

    def signature(self, path: str) -> list[Entity]:
        """Unlike `entities`, also the names that RDF uses without declaring them."""
        return [Entity(*each) for each in self._call({"do": "signature", "path": path})["entities"]]

    def describe(self, path: str, fetching: Callable[[str], None] | None = None) -> Description:
        """With `fetching`, which hears of each, imports that are not on disk are downloaded."""
        while True:
            try:
                return Description(**self._call({"do": "describe", "path": path}))
            except MissingImportError as error:
                if fetching is None:
                    raise
                fetching(f"Downloading {error.iri}")
                fetch(error.iri, self._stop)

    def _call(self, request: Message) -> Message:
        memory = _most_memory()
        try:
            if self._child is None or not self._child.alive:
                self._child = Child(self._command, self._stop, memory=memory)
                self._company = None
            reply = self._child.call(request)
        except MemoryLimitError as error:
            raise BenchdeskError(f"Preparing it takes over {format_bytes(memory)}.") from error
        except ChildLostError as error:
            log = self._child.take_log().strip().rpartition("\n")[2] if self._child else ""
            raise BenchdeskError(f"The process that prepares inputs {error}. {log}") from error
        if "storage" in reply:
            raise StorageError(reply["storage"])
        if reply.get("import"):
            raise MissingImportError(reply["error"], reply["import"])
        if "error" in reply:
            raise BenchdeskError(reply["error"])
        return reply

    def close(self) -> None:
        if self._child:
            self._child.close()


def find_entity(text: str, entities: Iterable[Entity], kind: str = "class") -> str:
    """The IRI of what the user means. Engines call any misspelling satisfiable."""
    wanted = text.strip().removeprefix("<").removesuffix(">").strip("'")
    owl = "http://www.w3.org/2002/07/owl#"
    classes = [entity for entity in entities if entity.kind == kind]
    classes += [
        Entity(owl + name, "class", f"owl:{name}")
        for name in ("Thing", "Nothing")
        if kind == "class"
    ]
    name = re.sub(r"^[\w-]*:(?!/)", "", wanted)
    for matches in (
        {each.iri for each in classes if each.iri == wanted},
        {each.iri for each in classes if wanted in (each.name, each.label)},
        {each.iri for each in classes if each.name in (name, wanted.replace(":", "_"))},
        {e.iri for e in classes if name.casefold() in (e.name.casefold(), e.label.casefold())},
    ):
        if len(matches) == 1:
            return matches.pop()
        if matches:
            choices = " or ".join(sorted(matches)[:4])
            raise BenchdeskError(f"More than one {kind} is called {wanted}. Write {choices}.")
    meant = nearest(local_name(wanted), (each.name for each in classes))
    advice = f" Did you mean {meant}?" if meant else ""
    raise BenchdeskError(f"There is no {kind} {wanted} in what is loaded.{advice}")
