"""One editable script that holds the plots, their data, and the log of operations."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from benchdesk.export.svg import tick_labels
from benchdesk.export.text import figures, one_line
from benchdesk.paths import file_stem
from benchdesk.results import summary
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.plot import Axis, Look, Plot, Series
from benchdesk.results.plots.catalogue import chosen
from benchdesk.results.run import Run
from benchdesk.units import format_seconds

# Filled point types. The hollow one comes just before each.
_POINTS = {"circle": 7, "square": 5, "triangle": 9, "diamond": 13, "nabla": 11, "pentagon": 15}


def _quoted(text: str) -> str:
    """Inside single quotes gnuplot runs no backticks and expands no macros."""
    return "'" + one_line(text).replace("'", "''") + "'"


def _comment(text: str) -> str:
    return f"# {one_line(text)}".rstrip("\\ ")  # a final backslash would swallow the next line


def render(comparison: Comparison, target: Path, plots: Mapping[str, Plot] | None = None) -> str:
    run, found = comparison.study.run, findings(comparison)
    comments = [
        f"{run.name}, run on {run.facts['started']} with benchdesk {run.facts['benchdesk']}",
        f"{summary.protocol(comparison.study)}. {found.headline}",
        *found.verdicts,
        f"Run `gnuplot {target.name}` to write the figures as SVG, or edit what follows.",
    ]
    lines = [
        *map(_comment, comments),
        "set encoding utf8",
        "set border 3 linecolor '#555555'",
        "unset key",
    ]
    for number, (ending, page) in enumerate(figures(plots or chosen(comparison, "all")), 1):
        lines += _figure(page, number, f"{file_stem(target.stem)}{ending}.svg")
    return "\n".join([*lines, "", *_log(run), ""])


def _figure(plot: Plot, number: int, output: str) -> Iterator[str]:
    yield from ("", _comment(plot.title))
    blocks = {f"$figure{number}_{index}": s for index, s in enumerate(plot.layers, 1)}
    for block, series in blocks.items():
        columns = [series.x, series.y, *([series.start] if len(series.start) else [])]
        names = ", ".join(("x", "y", "start")[: len(columns)])
        yield _comment(f"{series.look.name}, {series.kind}: {names} (in seconds and bytes)")
        yield f"{block} << END"
        yield from (" ".join(f"{n:.9g}" for n in point) for point in zip(*columns, strict=True))
        yield "END"
    rows = plot.y.scale == "rows"
    height = 200 + len(plot.y.ticks) * max(26, 12 * plot.lanes) if rows else 600
    yield f"set terminal svg size 960,{height} font 'sans,13' noenhanced background 'white'"
    yield f"set output {_quoted(output)}"
    yield "unset label; unset object; unset grid; set lmargin; set tics nomirror out scale 0.5"
    yield from _heading(plot, height)
    yield from _axis("x", plot.x)
    yield from _axis("y", plot.y)
    yield f"set bmargin 5; set label {_quoted(plot.key)} at character 2, character 0.9"
    yield f"set grid xtics {'' if rows else 'ytics'} linetype 1 linecolor '#e4e4e4'"
    for row, _ in plot.y.ticks[1::2] if rows else []:
        yield (
            f"set object rectangle from graph 0, first {row - 0.5} to graph 1, first {row + 0.5} "
            "behind fillcolor '#f5f5f5' fillstyle solid noborder"
        )
    parts = [f"{block} {_style(plot, series)}" for block, series in blocks.items()]
    yield "plot " + ", \\\n     ".join(parts or ["NaN"])


def _heading(plot: Plot, height: int) -> Iterator[str]:
    """The title and the legend. gnuplot's own key fails on names wider than the plot's area."""
    yield f"set label {_quoted(plot.title)} at character 2, screen {1 - 20 / height:.3f} font ',16'"
    x, line = 3.0, 0
    for look in plot.legend:
        if x > 3 and x + len(look.name) * 0.8 > 100:
            x, line = 3, line + 1
        place = f"character {x:.1f}, screen {1 - (46 + 19 * line) / height:.3f}"
        yield f"set label {_quoted(look.name)} at {place} point {_mark(look)} offset 1, 0"
        x += len(look.name) * 0.8 + 5
    yield f"set tmargin at screen {1 - (64 + 19 * line) / height:.3f}"


def _axis(name: str, axis: Axis) -> Iterator[str]:
    low, high = (axis.high, axis.low) if axis.scale == "rows" else (axis.low, axis.high)
    yield f"unset logscale {name}"
    yield f"set {name}range [{low:.9g}:{high:.9g}]"
    if axis.scale == "log":
        yield f"set logscale {name}"
    yield f"set {name}label {_quoted(axis.caption)}"
    if axis.scale != "rows":
        ticks = ", ".join(f"{_quoted(label)} {place:.9g}" for place, label in axis.ticks)
        yield f"set {name}tics ({ticks})"
        return
    # gnuplot cuts a tick's label at 50 bytes, so the names of steps are labels of their own.
    labels = dict(zip((place for place, _ in axis.ticks), tick_labels(axis, 490), strict=True))
    yield f"unset {name}tics"
    yield f"set lmargin {max(map(len, labels.values())) * 0.8 + 3:.0f}"
    for place, label in labels.items():
        yield f"set label {_quoted(label)} at graph 0, first {place:g} right offset -1"


def _mark(look: Look, hollow: bool = False) -> str:
    return f"pointtype {_POINTS[look.shape] - hollow} pointsize 0.7 linecolor '{look.colour}'"


def _style(plot: Plot, series: Series) -> str:
    colour, half = f"linecolor '{series.look.colour}'", plot.bar_height / 2
    box = f"using 1:2:3:1:($2-{half:.3g}):($2+{half:.3g}) with boxxyerror {colour} fillstyle solid"
    tick = f"using 1:($2-{min(half, 0.2):.3g}):(0):({2 * min(half, 0.2):.3g}) with vectors nohead"
    return {
        "dots": f"with points {_mark(series.look)}",
        "doubtful": f"with points {_mark(series.look, hollow=True)}",
        "failures": f"with points pointtype 2 pointsize 1 linewidth 2 {colour}",
        "ticks": f"{tick} linewidth 1.8 linecolor 'black'",
        "line": f"with lines linewidth 1.5 {colour}",
        "dashed": f"with lines dashtype 2 linewidth 1.5 {colour}",
        "spans": f"using 3:2:($1-$3):(0) with vectors nohead linewidth 1.8 {colour}",
        "bars": f"{box} 1 noborder",
        "pale": f"{box} 0.35 noborder",
    }[series.kind]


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
