"""The export formats, for both fronts."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from benchdesk.results.comparison import Comparison
    from benchdesk.results.plot import Plot
    from benchdesk.results.run import Run


class Format(NamedTuple):
    title: str
    suffix: str
    help: str


# Each has a module of its name here, with `render(comparison, target)`.
FORMATS = {
    "html": Format("HTML report", ".html", "a report in one file, which works offline"),
    "csv": Format("CSV", ".csv", "one row for each measurement of the first run"),
    "summary": Format("Summary CSV", ".csv", "CSV with one row for each step and engine"),
    "ranking": Format("Ranking CSV", ".csv", "CSV with one row for each track and engine"),
    "stores": Format("Store figures CSV", ".csv", "CSV with one row for each data set and store"),
    "json": Format("JSON", ".json", "the measurements, summary, engines, inputs and machine"),
    "markdown": Format("Markdown", ".md", "the verdict and the table"),
    "latex": Format("LaTeX table", ".tex", "the table, for booktabs"),
    "methods": Format("Methods paragraph", ".txt", "machine, versions and protocol, for a paper"),
    "gnuplot": Format("gnuplot script", ".gp", "a script with the plots, their data and the log"),
}
PICTURES = {
    "svg": Format("SVG", ".svg", "a plot as a vector picture"),
    "pdf": Format("PDF", ".pdf", "a plot as a vector picture, for LaTeX"),
    "png": Format("PNG", ".png", "a plot in pixels, at 300 dpi"),
}


def export(
    subject: "Run | Comparison", name: str, target: Path, plots: "Mapping[str, Plot] | None" = None
) -> None:
    """`plots` takes the place of all the plots in a gnuplot script."""
    from importlib import import_module

    from benchdesk.paths import write_text
    from benchdesk.results.comparison import Comparison
    from benchdesk.results.study import Study

    comparison = subject if isinstance(subject, Comparison) else Comparison(Study([subject]))
    check_target(target, comparison.study.runs)
    render = import_module(f"benchdesk.export.{name}").render
    write_text(target, render(comparison, target, *([plots] if plots else [])))


def export_pictures(
    comparison: "Comparison",
    plots: "Mapping[str, Plot]",
    target: Path,
    convert: Callable[[str], bytes] = str.encode,
) -> list[Path]:
    """Write a file for each page of each plot. `convert` makes its content from SVG."""
    from benchdesk.export import svg
    from benchdesk.export.text import figures
    from benchdesk.paths import replacing

    written = []
    for ending, page in figures(plots):
        written.append(target.with_name(f"{target.stem}{ending}{target.suffix}"))
        check_target(written[-1], comparison.study.runs)
        with replacing(written[-1]) as scratch:
            scratch.write_bytes(convert(svg.draw(page)))
    return written


def check_target(target: Path, runs: "Sequence[Run]" = ()) -> None:
    from benchdesk.errors import BenchdeskError

    taken = target.exists() and any(target.samefile(run.path) for run in runs)
    if taken or target.suffix in (".benrun", ".ben"):
        raise BenchdeskError(f"An export to {target} could overwrite a run or a benchmark.")
