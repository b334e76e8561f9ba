"""The export formats, for both fronts."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from benchdesk.results.run import Run


class Format(NamedTuple):
    title: str
    suffix: str
    help: str


# Each has a module of its name here, with `render(run, target)`.
FORMATS = {
    "csv": Format("CSV", ".csv", "one row for each measurement"),
    "gnuplot": Format("gnuplot script", ".gp", "a script with the plots, their data and the log"),
    "json": Format("JSON", ".json", "the measurements, engines, inputs and machine"),
}


def export(run: "Run", name: str, target: Path) -> None:
    from importlib import import_module

    from benchdesk.errors import BenchdeskError
    from benchdesk.paths import write_text

    if target.suffix in (".benrun", ".ben") or (target.exists() and target.samefile(run.path)):
        raise BenchdeskError(f"An export to {target} could overwrite a run or a benchmark.")
    render: Callable[[Run, Path], str] = import_module(f"benchdesk.export.{name}").render
    write_text(target, render(run, target))
