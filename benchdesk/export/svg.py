"""A plot as SVG, from which PDF and PNG are made too."""

import math
import textwrap
import unicodedata
from collections.abc import Iterator
from html import escape

from benchdesk.export.text import one_line
from benchdesk.results.columns import Array
from benchdesk.results.plot import FAILED, LINES, MARKS, Axis, Look, Plot, Series
from benchdesk.results.plots import labels

WIDTH = 720
FONTS = "Arial, Helvetica, sans-serif"
_FONT, _LINE, _EDGE = 13, 17, 14
_INK, _MUTED, _GRID, _BAND = "#1a1a1a", "#555555", "#e2e2e2", "#f5f5f5"
_LONGEST_LABEL = 340
_LETTERS = dict.fromkeys(" .,:;·'|ijlI", 0.32) | dict.fromkeys("!()[]/frt-", 0.41)  # in ems
_LETTERS |= dict.fromkeys("w#&+<=>^~×", 0.84) | dict.fromkeys("mMW%@…", 1.0)
_MOST_TIPS = 1500
_CORNERS = {"square": (4, 45, 4.4), "triangle": (3, 0, 4.9), "diamond": (4, 0, 4.6)}
_CORNERS |= {"nabla": (3, 180, 4.9), "pentagon": (5, 0, 4.1)}


def _ems(letter: str) -> float:
    usual = (
        1 if unicodedata.east_asian_width(letter) in "WF" else 0.77 if letter.isupper() else 0.64
    )
    return _LETTERS.get(letter, usual)


def _width(text: str) -> float:
    """An estimate for DejaVu Sans, the wider font that stands in where Arial is missing."""
    return _FONT * sum(map(_ems, text))


def _shortened(text: str, room: float) -> str:
    return labels.elided(one_line(text), room, _width)


def tick_labels(axis: Axis, room: float = _LONGEST_LABEL) -> list[str]:
    return labels.fitted((one_line(label) for _, label in axis.ticks), room, _width)


def _text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {place} {more}>{escape(one_line(words))}</text>"


def _outline(shape: str, x: float, y: float) -> str:
    if shape == "circle":
        return f"M{x - 3.5:.1f} {y:.1f}a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0z"
    corners, turn, radius = _CORNERS[shape]
    angles = (math.radians(turn + 360 * n / corners) for n in range(corners))
    points = (f"{x + radius * math.sin(a):.1f} {y - radius * math.cos(a):.1f}" for a in angles)
    return f"M{'L'.join(points)}z"


def _group(look: Look, paint: str) -> str:
    """The report hides an engine by its number."""
    return f'<g data-engine="{look.style}" {paint}>'


class _Drawing:
    def __init__(self, plot: Plot, tips: bool) -> None:
        self.plot, self.rows = plot, plot.y.scale == "rows"
        self.tips = tips and sum(len(series.x) for series in plot.series) <= _MOST_TIPS
        self.labels = tick_labels(plot.y)
        self.left = _EDGE + max(map(_width, self.labels), default=0) + 8 + 22 * bool(plot.y.title)
        self.right = WIDTH - 28.0
        self.legend, self.top = self._legend()
        self.row_height = max(24, 11 * plot.lanes + 6, min(150 // max(len(self.labels), 1), 70))
        self.bottom = self.top + (self.row_height * len(self.labels) if self.rows else 340)
        self.key = textwrap.wrap(plot.key, 100)
        self.height = self.bottom + 50 + _LINE * len(self.key)

    def _legend(self) -> tuple[list[str], float]:
        x, y, entries = float(_EDGE), 46.0, []
        for look in self.plot.legend:
            name = _shortened(look.name, WIDTH - 60)
            if x > _EDGE and x + _width(name) + 16 > WIDTH - _EDGE:
                x, y = _EDGE, y + _LINE
            mark = f'<path fill="{look.colour}" d="{_outline(look.shape, x + 5, y - 4.5)}"/>'
            entries.append(f"{_group(look, '')}{mark}{_text(x + 15, y, name)}</g>")
            x += _width(name) + 30
        return entries, y + 14

    def across(self, values: Array | float) -> Array:
        return self.left + self.plot.x.place(values) * (self.right - self.left)

    def down(self, values: Array | float) -> Array:
        share = self.plot.y.place(values)
        return self.top + (share if self.rows else 1 - share) * (self.bottom - self.top)

    def frame(self) -> Iterator[str]:
        plot, left, right, top, bottom = self.plot, self.left, self.right, self.top, self.bottom
        for number, ((value, _), label) in enumerate(zip(plot.y.ticks, self.labels, strict=True)):
            y = float(self.down(value))
            if not self.rows:
                yield f'<path stroke="{_GRID}" d="M{left:.1f} {y:.1f}H{right}"/>'
            elif number % 2:
                band = f"M{left:.1f} {y - self.row_height / 2:.1f}H{right}v{self.row_height}"
                yield f'<path fill="{_BAND}" d="{band}H{left:.1f}z"/>'
            yield _text(left - 8, y + 4.5, label, "end")
        clear_from = 0.0
        for value, label in plot.x.ticks:
            x = float(self.across(value))
            yield f'<path stroke="{_GRID}" d="M{x:.1f} {top}V{bottom}"/>'
            if x - _width(label) / 2 > clear_from or label == FAILED:
                yield _text(x, bottom + 18, label, "middle")
                clear_from = x + _width(label) / 2 + 6
        yield f'<path fill="none" stroke="{_MUTED}" d="M{left:.1f} {top}V{bottom}H{right}"/>'
        yield _text(
            (left + right) / 2, bottom + 38, _shortened(plot.x.caption, right - left), "middle"
        )
        if plot.y.title:
            turned = f'transform="translate({_EDGE + 10} {(top + bottom) / 2}) rotate(-90)"'
            yield _text(0, 0, _shortened(plot.y.caption, bottom - top + 40), "middle", turned)
        for number, line in enumerate(self.key):
            small = f'fill="{_MUTED}" font-size="{_FONT - 1}"'
            yield _text(_EDGE, bottom + 58 + _LINE * number, line, more=small)

    def series(self, series: Series) -> Iterator[str]:
        colour = series.look.colour
        stroke = f'fill="none" stroke="{colour}" stroke-width='
        paint = {
            "dots": f'fill="{colour}" fill-opacity="0.85" stroke="#ffffff" stroke-width="0.6"',
            "doubtful": f'{stroke}"1.2"',
            "failures": f'{stroke}"2"',
            "ticks": f'stroke="{_INK}" stroke-width="1.8"',
            "line": f'{stroke}"1.4" stroke-linejoin="round"',
            "spans": f'{stroke}"1.8"',
            "dashed": f'{stroke}"1.3" stroke-dasharray="6 4"',
            "bars": f'fill="{colour}"',
            "pale": f'fill="{colour}" fill-opacity="0.35"',
        }[series.kind]
        yield _group(series.look, paint)
        for point, outline in enumerate(self._outlines(series)):
            told = self.tips and series.kind in MARKS and self.plot.describe(series, point)
            tip = escape("\n".join(map(one_line, told.split("\n")))) if told else ""
            yield (
                f'<path d="{outline}"><title>{tip}</title></path>'
                if tip
                else f'<path d="{outline}"/>'
            )
        yield "</g>"

    def _outlines(self, series: Series) -> list[str]:
        points = list(
            zip(self.across(series.x).tolist(), self.down(series.y).tolist(), strict=True)
        )
        if series.kind in LINES:
            return ["M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)] if points else []
        if series.kind == "failures":
            return [f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8" for x, y in points]
        if series.kind == "ticks":
            return [f"M{x:.1f} {y - 5.5:.1f}v11" for x, y in points]
        if series.kind in MARKS:
            return [_outline(series.look.shape, x, y) for x, y in points]
        height = 0 if series.kind == "spans" else min(self.plot.bar_height * self.row_height, 5.5)
        return [
            f"M{start:.1f} {y - height / 2:.1f}H{x:.1f}v{height:.1f}H{start:.1f}z"
            for start, (x, y) in zip(self.across(series.start).tolist(), points, strict=True)
        ]


def draw(plot: Plot, *, tips: bool = False) -> str:
    """`plot` is one page. With `tips`, a browser shows the values of a mark under the pointer."""
    drawing = _Drawing(plot, tips)
    size = f'width="{WIDTH}" height="{drawing.height:.0f}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} '
            f'{drawing.height:.0f}" role="img" aria-label="{escape(one_line(plot.title))}" '
            f'font-family="{FONTS}" font-size="{_FONT}" fill="{_INK}">',
            f'<rect {size} fill="#ffffff"/>',
            _text(_EDGE, 24, _shortened(plot.title, 530), more='font-size="15" font-weight="bold"'),
            *drawing.legend,
            *drawing.frame(),
            *(part for series in plot.layers for part in drawing.series(series)),
            "</svg>\n",
        ]
    )
