"""One editable script that holds the plots, their data, and the log of operations."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchdesk.paths import file_stem
from benchdesk.results import summary
from benchdesk.results.plot import Axis, Plot, Series, plots
from benchdesk.results.run import Run
from benchdesk.units import format_seconds

# Filled point types. The hollow one comes just before each.
_POINTS = {"circle": 7, "square": 5, "triangle": 9, "diamond": 13, "nabla": 11, "pentagon": 15}


def _line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()


def _quoted(text: str) -> str:
    """Inside single quotes gnuplot runs no backticks and expands no macros."""
    return "'" + _line(text).replace("'", "''") + "'"


def _comment(text: str) -> str:
    return f"# {_line(text)}".rstrip("\\ ")  # a final backslash would swallow the next line


def render(run: Run, target: Path) -> str:
    cells = summary.cells(run)
    stem = file_stem(target.stem)
    lines = [
        _comment(
            f"{run.name}, run on {run.facts['started']} with benchdesk {run.facts['benchdesk']}"
        ),
        _comment(f"{summary.protocol(run)}. {summary.headline(run, cells)}"),
        _comment(f"Run `gnuplot {target.name}` to write the figures as SVG, or edit what follows."),
        "set encoding utf8",
        "set border 3 linecolor '#555555'",
        "set key below horizontal Left reverse samplen 1 width 2",
    ]
    for number, plot in enumerate(plots(run, cells), 1):
        lines += _figure(plot, run.name, number, f"{stem}{f'-{number}' if number > 1 else ''}.svg")
    return "\n".join([*lines, "", *_log(run), ""])


def _figure(plot: Plot, name: str, number: int, output: str) -> Iterator[str]:
    yield from ("", _comment(plot.title))
    blocks = [f"$figure{number}_{index}" for index in range(1, len(plot.series) + 1)]
    for block, series in zip(blocks, plot.series, strict=True):
        yield _comment(f"{series.name}, {series.kind}: x, y (times in seconds, sizes in bytes)")
        yield f"{block} << END"
        yield from (f"{point.x:.9g} {point.y:.9g}" for point in series.points)
        yield "END"
    engines = len({series.style for series in plot.series})
    height = 560 if plot.y.log else 170 + len(plot.y.ticks) * max(24, 11 * engines)
    yield f"set terminal svg size 960,{height} font 'sans,13' noenhanced background 'white'"
    yield f"set output {_quoted(output)}"
    yield f"set title {_quoted(f'{name} – {plot.title}')} font ',15'"
    yield "unset label; unset object; unset grid; set lmargin; set tics nomirror out scale 0.5"
    yield from _axis("x", plot.x, f"{plot.x.title}. {plot.key[:1].upper()}{plot.key[1:]}")
    yield from _axis("y", plot.y, plot.y.title)
    yield f"set grid xtics {'ytics' if plot.y.log else ''} linetype 1 linecolor '#e4e4e4'"
    for row, _ in [] if plot.y.log else plot.y.ticks[1::2]:
        yield (
            f"set object rectangle from graph 0, first {row - 0.5} to graph 1, first {row + 0.5} "
            "behind fillcolor '#f5f5f5' fillstyle solid noborder"
        )
    legend = {series.style: series for series in plot.series}.values()
    parts = [f"keyentry {_dots(series)} title {_quoted(series.name)}" for series in legend]
    parts += [
        f"{block} {_style(series)} notitle"
        for block, series in zip(blocks, plot.series, strict=True)
    ]
    yield "plot " + ", \\\n     ".join(parts)


def _axis(name: str, axis: Axis, title: str) -> Iterator[str]:
    low, high = (axis.low, axis.high) if axis.log else (axis.high, axis.low)
    yield f"unset logscale {name}"
    yield f"set {name}range [{low:.6g}:{high:.6g}]"
    if axis.log:
        yield f"set logscale {name}"
    yield f"set {name}label {_quoted(title)}"
    if axis.log:
        ticks = ", ".join(f"{_quoted(label)} {place:.9g}" for place, label in axis.ticks)
        yield f"set {name}tics ({ticks})"
        return
    # gnuplot cuts a tick's label at 50 bytes, so the names of steps are labels of their own.
    yield f"unset {name}tics"
    yield f"set lmargin {min(max(len(label) for _, label in axis.ticks), 70) * 0.9 + 2:.0f}"
    for place, label in axis.ticks:
        yield f"set label {_quoted(label)} at graph 0, first {place:g} right offset -1"


def _dots(series: Series, hollow: bool = False) -> str:
    point = _POINTS[series.shape] - hollow
    return f"with points pointtype {point} pointsize 0.7 linecolor '{series.colour}'"


def _style(series: Series) -> str:
    colour = f"linecolor '{series.colour}'"
    match series.kind:
        case "medians":
            return (
                "using 1:($2-0.12):(0):(0.24) with vectors nohead linewidth 1.5 linecolor 'black'"
            )
        case "line":
            return f"with lines linewidth 1.5 {colour}"
        case "failures":
            return f"with points pointtype 2 pointsize 1 linewidth 2 {colour}"
    return _dots(series, hollow=series.kind == "doubtful")


def _log(run: Run) -> Iterator[str]:
    yield "# Log of operations, in the order in which they ran."
    sent = run.sent()
    for each in run.measurements:
        action = run.actions[each.action]
        round_name = f"{'warm-up' if each.warmup else 'repetition'} {each.repetition}"
        answer = summary.describe_answer(action.task, each.answer, each.answer_count)
        what = f"load {action.input}" if action.task == "load" else action.command
        if translated := sent.get((each.engine, each.action)):
            what += f" (sent as {translated})"
        outcome = (each.status, format_seconds(each.wall_s), answer, each.message)
        yield _comment(
            f"{run.engines[each.engine].name} | {round_name} | step {action.step} | {what} | "
            + ", ".join(filter(None, outcome))
        )
