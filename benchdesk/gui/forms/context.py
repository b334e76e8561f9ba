"""What an editor may know of the place of its value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from benchdesk.gui.background import Background
from benchdesk.inputs.preparer import Entity, Preparer

MAX_MATCHES = 100


class Names:
    """The entities of an ontology, ready to be searched by name or label."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._by_kind: dict[str, list[tuple[str, Entity]]] = {}
        self._uses: dict[tuple[str, str], int] = {}
        for entity in dict.fromkeys(entities):
            name = entity.name
            self._by_kind.setdefault(entity.kind, []).append(
                (f"\n{name}\n{entity.label}".casefold(), entity)
            )
            self._uses[entity.kind, name] = self._uses.get((entity.kind, name), 0) + 1

    def matching(self, text: str, kinds: Sequence[str]) -> list[Entity]:
        """Those that begin with `text` first, then those that hold it."""
        wanted = text.strip().casefold()
        pool = (each for kind in kinds for each in self._by_kind.get(kind, ()))
        holding = [each for each in pool if wanted in each[0]]
        found: dict[Entity, None] = {}
        for needle in (f"\n{wanted}\n", f"\n{wanted}", ""):
            for key, entity in holding:
                if len(found) == MAX_MATCHES:
                    break
                if needle in key:
                    found[entity] = None
        return list(found)

    def shortest(self, entity: Entity) -> str:
        """Its name if no other has it, else its IRI."""
        return entity.name if self._uses[entity.kind, entity.name] == 1 else entity.iri


class Vocabulary(QObject):
    """The names in whatever is loaded at some point, read when an editor first wants them."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names = Names([])
        self.note = ""
        self._files: tuple[str, ...] = ()
        self._read: tuple[str, ...] | None = None
        self._background = Background(self)
        self._preparer = Preparer(self._background.stop)

    def use(self, files: tuple[str, ...]) -> None:
        if files != self._files:
            self._files = files
            self.changed.emit()

    def want(self) -> None:
        if self._read == self._files:
            return
        files = self._read = self._files

        def read() -> Names:
            try:
                return Names(self._preparer.entities(files) if files else [])
            finally:
                self._preparer.close()

        self._background.start(
            read,
            lambda names: self._show(names, "" if files else "Load something to pick from it."),
            lambda message: self._show(Names([]), message),
        )
        self._show(Names([]), "Reading the names…")

    def _show(self, names: Names, note: str) -> None:
        self.names, self.note = names, note
        self.changed.emit()


@dataclass(frozen=True)
class Context:
    entry_for: Callable[[Path], str] = Path.as_posix
    variables: Sequence[str] = ()
    vocabulary: Vocabulary | None = None
