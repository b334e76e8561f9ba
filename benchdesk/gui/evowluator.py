"""The questions that lead to a study in the manner of evOWLuator."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.run import evowluator

_TEXT = (
    "Matchmaking, classification and consistency on one of evOWLuator's data sets, with energy "
    "where this machine has a meter. The study opens as a benchmark that you can change."
)


def choose_study(parent: QWidget) -> Path | None:
    made = TaskDialog(
        parent,
        evowluator.NAME,
        _TEXT,
        list(evowluator.FIELDS.values()),
        "Open",
        lambda values, progress, stop: str(evowluator.make_benchmark(values)),
    ).ask()
    return Path(made) if made else None
