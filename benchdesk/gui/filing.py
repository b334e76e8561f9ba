"""New, open and save, asking before anything could be lost."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.errors import BenchdeskError
from benchdesk.gui import dialogs, home
from benchdesk.gui.document import Document
from benchdesk.gui.widgets import Banner
from benchdesk.paths import file_stem


class Filing:
    def __init__(self, window: QWidget, document: Document, banner: Banner) -> None:
        self._window, self._document, self._banner = window, document, banner
        document.changed_on_disk.connect(self._tell_of_disk)
        document.filed.connect(self._filed)

    def _filed(self) -> None:
        self._banner.hide()
        if self._document.path:
            home.remember(self._document.path)

    def _attempt(self, what: Callable[[], None]) -> bool:
        try:
            what()
        except BenchdeskError as error:
            dialogs.complain(self._window, str(error))
            return False
        return True

    def may_discard(self) -> bool:
        self._document.flush.emit()
        if not self._document.modified:
            return True
        question = f"Save the changes to “{self._document.benchmark.name}”?"
        choice = dialogs.ask(self._window, question, "", "Save", "Don’t save")
        return self.save() if choice == "Save" else bool(choice)

    def new(self, pattern: Path | None = None) -> bool:
        return self.may_discard() and self._attempt(lambda: self._document.new(pattern))

    def open(self, path: Path) -> bool:
        if not self.may_discard():
            return False
        return self.recover(path) or self._attempt(lambda: self._document.open(path))

    def recover(self, of: Path | None = None) -> bool:
        """Bring back work that was not saved when benchdesk was killed."""
        if not self._document.recover(of):
            return False
        choices: dict[str, Callable[[], object]] = {"Keep it": lambda: None}
        if self._document.path:
            choices["Go back to the saved file"] = lambda: self._attempt(self._document.reload)
        self._banner.announce(
            "This work was not saved when benchdesk last ended, and is back.", choices
        )
        return True

    def save(self) -> bool:
        self._document.flush.emit()
        path = self._document.path
        if path is None:
            return self.save_as()
        if self._document.differs_on_disk:
            question = f"Another program has changed {path.name}."
            choice = dialogs.ask(
                self._window, question, "Saving would replace that.", "Save as…", "Replace"
            )
            if choice != "Replace":
                return bool(choice) and self.save_as()
        return self._attempt(lambda: self._document.save(path))

    def save_as(self) -> bool:
        self._document.flush.emit()
        name = f"{file_stem(self._document.benchmark.name)}.ben"
        path = dialogs.choose_target(self._window, "Save the benchmark", name)
        return path is not None and self._attempt(lambda: self._save_elsewhere(path))

    def _save_elsewhere(self, path: Path) -> None:
        from benchdesk.run.expected import carry_over

        if self._document.path:  # or its next run would fall back on a vote without a word
            carry_over(self._document.path.parent, path.parent)
        self._document.save(path)

    def _tell_of_disk(self, reloaded: bool) -> None:
        path = self._document.path
        assert path is not None
        if reloaded:
            self._banner.announce(
                f"{path.name} changed on disk and was reloaded. Undo takes that back."
            )
        elif not path.exists():
            self._banner.announce(
                f"{path.name} is no longer on disk.", {"Save it again": self.save}
            )
        else:
            self._banner.announce(
                f"{path.name} changed on disk while you were editing it.",
                {
                    "Load it": lambda: self._attempt(self._document.reload),
                    "Keep mine": lambda: None,
                },
            )
