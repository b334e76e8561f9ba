"""The engines that can be named, shared by every screen."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from benchdesk.errors import BenchdeskError
from benchdesk.plan.model import EngineRef

if TYPE_CHECKING:
    from benchdesk.engines.model import Engine


class EngineList(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, is_free: Callable[[], bool]) -> None:
        """`is_free` tells whether an engine may be used now, and tells the user if not."""
        super().__init__(parent)
        self.is_free = is_free
        self._known: dict[str, Engine] | None = None
        self.own: tuple[EngineRef, ...] = ()
        self.trouble = ""  # with the file that holds the user's own

    @property
    def known(self) -> dict[str, "Engine"]:
        if self._known is None:
            from benchdesk.engines import catalogue

            try:
                self._known, self.own, self.trouble = catalogue.known(), catalogue.own_refs(), ""
            except BenchdeskError as error:
                self._known, self.own, self.trouble = catalogue.presets(), (), str(error)
        return self._known

    @property
    def ready(self) -> dict[str, "Engine"]:
        """The presets that lack nothing, and the user's own, whose needs depend on their use."""
        known, own = self.known, {ref.name for ref in self.own}
        return {name: each for name, each in known.items() if name in own or not lack_of(each)}

    def reload(self) -> None:
        self._known = None
        self.changed.emit()

    def replace(self, old: str | None, new: Sequence[EngineRef]) -> None:
        """Put `new` in the place of the user's engine `old`, or at the end."""
        from benchdesk.engines import catalogue

        refs = list(catalogue.own_refs())  # as they are now: another window may have added one
        place = next((n for n, ref in enumerate(refs) if ref.name == old), len(refs))
        refs[place : place + 1] = new
        catalogue.save(refs)
        self.reload()


def lack_of(engine: "Engine") -> str:
    return " ".join(f"{message} {fix}" for message, fix in engine.kind.problems(engine))
