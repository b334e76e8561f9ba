"""The questions that lead to a study in the manner of evOWLuator."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benchdesk.engines.model import Engine
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.run import evowluator
from benchdesk.run.patterns import able

_VOTE = "none: they vote"
_TEXT = (
    "Matchmaking, classification and consistency on one of evOWLuator's data sets, with energy "
    "where this machine has a meter. The study opens as a benchmark that you can change."
)


def choose_study(parent: QWidget, engines: Mapping[str, Engine]) -> Path | None:
    fields, names = dict(evowluator.FIELDS), able(engines, *evowluator.TASKS.values())
    usual = tuple(name for name in evowluator.USUAL if name in names)
    fields["engine"] = replace(fields["engine"], choices=names, default=usual)
    fields["reference"] = replace(
        fields["reference"],
        type="choice",
        help="The engine whose answers are taken to be right.",
        default=_VOTE,
        choices=(_VOTE, *names, evowluator.PROGRAM),
    )
    made = TaskDialog(
        parent,
        evowluator.NAME,
        _TEXT,
        list(fields.values()),
        "Open",
        lambda values, progress, stop: str(
            evowluator.make_benchmark({"engine": usual or ("",), **values})
        ),
    ).ask()
    return Path(made) if made else None
