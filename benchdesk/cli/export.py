"""`benchdesk export`."""

from argparse import Namespace
from collections.abc import Callable

from benchdesk.errors import BenchdeskError
from benchdesk.export.formats import FORMATS, PICTURES, export, export_pictures
from benchdesk.results.comparison import compare
from benchdesk.results.plots import catalogue


def main(arguments: Namespace) -> int:
    every = FORMATS | PICTURES
    targets = {name: target for name in every if (target := getattr(arguments, name))}
    if not targets:
        raise BenchdeskError(f"Say what to write: {', '.join(f'--{n} PATH' for n in every)}.")
    comparison = compare(arguments.runs, arguments.baseline)
    plot = arguments.plot or catalogue.HISTORY * bool(arguments.step)
    pictures = targets.keys() & PICTURES.keys()
    plots = (
        catalogue.chosen(comparison, plot or "steps", arguments.step) if plot or pictures else None
    )
    for name, target in targets.items():
        written = [target]
        if name in PICTURES:
            written = export_pictures(comparison, plots or {}, target, _converter(name))
        else:
            export(comparison, name, target, plots if plot and name == "gnuplot" else None)
        for path in written:
            print(f"Wrote {path}")
    if pictures and not plot:
        print(f"--plot chooses among: {', '.join(catalogue.offers(comparison, 0))}, all")
    return 0


def _converter(name: str) -> Callable[[str], bytes]:
    if name == "svg":
        return str.encode
    try:
        from benchdesk.gui.results import pictures
    except ImportError as error:
        raise BenchdeskError(
            f"--{name} needs Qt, which cannot be loaded: {error}. --svg does not."
        ) from error
    return pictures.CONVERTERS[name]
