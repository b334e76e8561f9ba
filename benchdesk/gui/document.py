"""The benchmark being edited: its history, its file, and what the checks say of it."""

import codecs
import contextlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from benchdesk.errors import BenchdeskError
from benchdesk.gui.background import Background
from benchdesk.gui.recovery import Draft, Recovery
from benchdesk.paths import bundled, home, read_text, write_text
from benchdesk.plan import reader, writer
from benchdesk.plan.editing import Edit
from benchdesk.plan.model import Benchmark, EngineRef, Problem, StepPath

if TYPE_CHECKING:
    from benchdesk.run.outline import Outline


class State(NamedTuple):
    """Steps point into the text that was last read. The text of an edit is made when needed."""

    benchmark: Benchmark
    unread: tuple[Problem, ...] = ()  # while there are any, only the text can be edited
    selection: tuple[StepPath, ...] = ()

    def written(self) -> Benchmark:
        return self.benchmark if self.unread else writer.apply(self.benchmark)


def read_state(text: str, path: Path | None) -> State:
    benchmark, unread = reader.parse(text, path)
    return State(benchmark, tuple(unread))


@dataclass
class _File:
    path: Path
    text: str  # as last read or written
    stamp: object = None
    bom: bool = False


def _stamp(path: Path) -> object:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


class _Change(QUndoCommand):
    def __init__(self, document: "Document", title: str, after: State, merge: object) -> None:
        super().__init__(title)
        self.document, self.before, self.after, self.merge = document, document.state, after, merge

    def id(self) -> int:
        return -1 if self.merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other.merge != self.merge:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.document.show(self.after)

    def undo(self) -> None:
        self.document.show(self.before)


class Document(QObject):
    changed = Signal()  # at once
    checked = Signal()  # a moment later, with `outline`
    selected = Signal()
    flush = Signal()  # asks editors to hand over what is still being typed
    filed = Signal()  # another file, or the same one saved
    changed_on_disk = Signal(bool)  # whether it was reloaded

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.state = State(Benchmark())
        self.outline: Outline | None = None
        self.foreign = False  # some of it may have come from elsewhere
        self._file: _File | None = None
        self._anchor = home("benchmarks", "Untitled.ben")
        self._recovery = Recovery()
        self._checker = Background(self)
        self._checker.last_rites = lambda: self._recovery.close()
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._look_at_disk)
        self._watch.start()

    @property
    def benchmark(self) -> Benchmark:
        return self.state.benchmark

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def modified(self) -> bool:
        return not self.history.isClean()

    @property
    def settled(self) -> bool:
        """Whether `outline` is that of the present state."""
        return self.outline is not None and not self._checker.busy

    def entry_for(self, file: Path) -> str:
        """How the benchmark names a file. Without a file of its own, it has no place to start."""
        from benchdesk.plan.rebasing import relative

        entry = relative(file, self.benchmark.folder) if self._file else file.as_posix()
        return entry + "/" * file.is_dir()

    def new(self, pattern: Path | None = None) -> None:
        anchor = home("benchmarks", "Untitled.ben")
        text = writer.render(Benchmark({"name": "Untitled"}, (EngineRef("hermit"),)))
        if pattern:  # with a copy of the samples that outlives this installation
            text = read_text(pattern, reader.MAX_BYTES)
            try:
                anchor.parent.mkdir(parents=True, exist_ok=True)
                for file in bundled("resources", "samples").rglob("*.*"):
                    if not (copy := home(*file.relative_to(bundled()).parts)).exists():
                        copy.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(file, copy)
            except OSError as error:
                raise BenchdeskError(
                    f"The samples cannot be copied to {home()}: {error}"
                ) from error
        self._begin(text, anchor, None)

    def open(self, path: Path) -> None:
        file = self._read(path.absolute())
        self._begin(file.text, file.path, file)

    def recover(self, of: Path | None = None) -> bool:
        if draft := self._recovery.adopt(of):
            path = Path(draft.path)
            file = None if draft.on_disk is None else _File(path, draft.on_disk)
            self._begin(draft.text, path, file, modified=True)
        return draft is not None

    @staticmethod
    def _read(path: Path) -> _File:
        stamp, text = _stamp(path), read_text(path, reader.MAX_BYTES)
        with path.open("rb") as stream:
            return _File(path, text, stamp, stream.read(3) == codecs.BOM_UTF8)

    def _begin(
        self, text: str, anchor: Path, file: _File | None, *, modified: bool = False
    ) -> None:
        self._file, self._anchor, self.outline = file, anchor, None
        self.foreign = modified or file is not None
        self.history.clear()
        if modified:
            self.history.resetClean()
        self.show(read_state(text, anchor))
        self.filed.emit()

    def save(self, path: Path) -> None:
        state = self._moved(self.state, path.absolute(), tidy=self._file is None)
        text = state.written().text
        bom = self._file is not None and self._file.bom
        write_text(path, "\ufeff" * bom + text)
        self._anchor = path.absolute()
        self._file = _File(self._anchor, text, _stamp(path), bom)
        self.history.setClean()
        self.show(state)
        self.filed.emit()

    @staticmethod
    def _moved(state: State, path: Path, *, tidy: bool = False) -> State:
        if state.benchmark.path == path:
            return state
        from benchdesk.run.moving import moved

        return state._replace(benchmark=moved(state.benchmark, path, tidy=tidy))

    @property
    def differs_on_disk(self) -> bool:
        """Whether saving would overwrite what another program has written."""
        with contextlib.suppress(BenchdeskError):
            return self._file is not None and self._read(self._file.path).text != self._file.text
        return False

    def _look_at_disk(self) -> None:
        file = self._file
        if file is None or (stamp := _stamp(file.path)) == file.stamp:
            return
        file.stamp = stamp
        if stamp is None:
            self.history.resetClean()
            self.check()
            self.changed_on_disk.emit(False)
        elif self.differs_on_disk:
            reloaded = not self.modified
            if reloaded:
                self.reload()
            self.changed_on_disk.emit(reloaded)

    def reload(self) -> None:
        """Undo brings back what was in the window."""
        assert self._file is not None
        self._file, self.foreign = self._read(self._file.path), True
        self.push("Reload", read_state(self._file.text, self._anchor))
        self.history.setClean()
        self.check()

    def push(self, title: str, state: State, merge: object = None) -> None:
        """Changes in a row with the same `merge`, such as typing in one field, undo as one."""
        self.history.push(_Change(self, title, state, merge))

    def change(self, title: str, benchmark: Benchmark, merge: object = None) -> None:
        if benchmark != self.benchmark and not self.state.unread:
            self.push(title, self.state._replace(benchmark=benchmark), merge)

    def edit(self, title: str, edit: Edit, merge: object = None) -> None:
        if edit.steps != self.benchmark.steps and not self.state.unread:
            benchmark = replace(self.benchmark, steps=edit.steps)
            self.push(title, State(benchmark, (), tuple(edit.selection)), merge)
        else:
            self.select(edit.selection)

    def select(self, paths: list[StepPath]) -> None:
        if tuple(paths) != self.state.selection:
            self.state = self.state._replace(selection=tuple(paths))
            self.selected.emit()

    def show(self, state: State) -> None:
        self.state = self._moved(state, self._anchor)
        QTimer.singleShot(0, self, self.check)  # by then the history knows whether it is clean
        self._checker.start(lambda: None)
        self.changed.emit()

    def check(self) -> None:
        state, modified, anchor = self.state, self.modified, str(self._anchor)
        on_disk = self._file.text if self._file else None

        def work() -> "Outline":
            written = state.written()
            self._recovery.keep(Draft(written.text, anchor, on_disk) if modified else None)
            from benchdesk.run.outline import outline

            return outline(written, state.unread)

        self._checker.start(work, self._checked)

    def _checked(self, outline: "Outline") -> None:
        self.outline = outline
        self.checked.emit()
