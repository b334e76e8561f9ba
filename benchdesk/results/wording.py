"""A comparison in words."""

import math

import numpy as np

from benchdesk.results.comparison import Bar, Comparison, Pair, Ratio
from benchdesk.results.summary import Cell
from benchdesk.units import counted

_TELLING = 1.2  # an interval that holds 1 and reaches further than this says next to nothing
_VAGUE = 10  # the ends of such an interval, if this far apart, are not worth reading
_MOST_NAMED = 4
_BARS = {Bar.ANSWERS: "answers differ", Bar.WORK: "unlike work", Bar.SIZES: "sizes differ"}


def listed(names: list[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def _factors(ratio: Ratio) -> tuple[str, str, str]:
    """The factor, its direction and its interval, all turned so that the factor is 1 or more."""
    power = -1 if ratio.value < 1 else 1
    factor, direction = ratio.value**power, "faster" if power < 0 else "slower"
    digits = 2 if factor < 1.5 else 1 if factor < 10 else 0
    if ratio.low is None or ratio.high is None:
        return f"{factor:,.{digits}f}", direction, ""
    low, high = sorted(min(max(end, 1e-12), 1e12) ** power for end in (ratio.low, ratio.high))
    # More digits where the ends would look alike, or an end that is clear of 1 would not.
    while digits < 3 and (high - low < 2 * 10.0**-digits or 1 < low < 1 + 0.5 * 10.0**-digits):
        digits += 1
    first = f"{low:,.{digits}f}" if low >= 1 else f"{low:.2f}" if low >= 0.01 else "0"
    if high > 3 * factor:
        last = f"{high:,.{high < 10:d}f}" if high < 1000 * factor else "far more"
    else:
        last = f"{high:,.{digits}f}"
    return f"{factor:,.{digits}f}", direction, f"{first} to {last}"


def ratio_text(ratio: Ratio) -> str:
    """`1.8× faster (1.6 to 2.0)`, with ≈ in front unless the difference is established."""
    factor, direction, span = _factors(ratio)
    sure = ratio.slower or ratio.faster
    if ratio.low is not None and ratio.high and ratio.low < 1 < ratio.high > _VAGUE * ratio.low:
        span = "too few to tell"
    return f"{'' if sure else '≈ '}{factor}× {direction}{f' ({span})' if span else ''}"


def cell_ratio(comparison: Comparison, cell: Cell) -> str:
    """The ratio of a cell, or why it has none where the rest of the cell does not show why."""
    if not (pair := comparison.pairs.get(cell.column)):
        return ""
    if ratio := pair.ratio(cell.row):
        return ratio_text(ratio)
    return _BARS.get(pair.bars[cell.row], "")


def tone(comparison: Comparison, cell: Cell) -> str:
    """How every front colours a cell: error, warning, slower, faster, muted, or not at all."""
    pair, ratio = comparison.pairs.get(cell.column), comparison.ratio(cell.column, cell.row)
    if cell.failed:
        return "error"
    if cell.suspect or (pair and pair.differing[cell.row]):
        return "warning"
    if ratio and (ratio.slower or ratio.faster):
        return "slower" if ratio.slower else "faster"
    return "muted" if cell.median_s is None else ""


def judged(comparison: Comparison) -> list[Pair]:
    """The pairs that have a verdict."""
    pairs = comparison.pairs.values()
    return [pair for pair in pairs if pair.ours.measured.any() and pair.theirs.measured.any()]


def verdicts(comparison: Comparison) -> list[str]:
    return [
        " ".join(filter(None, (_overall(pair), _scope(comparison, pair), _exceptions(pair))))
        for pair in judged(comparison)
    ]


def _overall(pair: Pair) -> str:
    ours, theirs, ratio = pair.ours.title, pair.theirs.title, pair.overall
    if ratio is None:
        if not (pair.ours.measured & pair.theirs.measured).any():
            return f"{ours} and {theirs} have no step in common."
        return f"{ours} has no overall ratio to {theirs}: {_obstacle(pair, pair.rows.totals[0])}."
    factor, direction, span = _factors(ratio)
    if ratio.slower or ratio.faster:
        claim = f"{ours} is {factor}× {direction} than {theirs} ({span})"
    elif ratio.low and ratio.high and (reach := max(ratio.high, 1 / ratio.low)) <= _TELLING:
        percent = math.ceil((reach - 1) * 100)
        claim = f"No difference larger than {percent}% between {ours} and {theirs}"
    else:
        doubt = f" ({span})" if span else ""
        claim = (
            f"Too few repetitions to tell: {ours} looks {factor}× {direction} than {theirs}{doubt}"
        )
    if differing := int(pair.differing[: len(pair.checked)].sum()):
        return f"{claim}, but their answers differ in {counted(differing, 'step')}."
    if not pair.checked.any():
        return f"{claim}."
    if sizes := int(pair.unlike_sizes.sum()):
        return f"{claim}, but their answers differ in size in {counted(sizes, 'step')}."
    if pair.left_open.any():
        return f"{claim}, same answers as far as SPARQL fixes them."
    alike = pair.ours.run.origin == pair.theirs.run.origin
    return f"{claim}, {'same answers' if alike else 'same sizes of answers'}."


def _obstacle(pair: Pair, total: int, *, brief: bool = False) -> str:
    """What keeps a total from being compared."""
    for row in pair.rows.members(total):
        step = pair.rows[row].what if brief else pair.rows.title(row)
        if pair.differing[row]:
            return f"answers differ in {step}"
        for cell in (Cell(pair.ours, row), Cell(pair.theirs, row)):
            if not cell.column.solved[row] and cell.column.wanted[row]:
                fault = f"{cell.check_text} answer" if cell.suspect else cell.status
                return f"{cell.column.title}, {step}: {fault}"
    return "no time was measured"


def _scope(comparison: Comparison, pair: Pair) -> str:
    total, unit = len(pair.rows.totals), comparison.study.unit
    if pair.overall is None or len(pair.counted) == total:
        return ""
    solved = [int(each.solved[pair.rows.totals].sum()) for each in (pair.ours, pair.theirs)]
    tally = f"; it solved {solved[0]:,} against {solved[1]:,}" * (solved[0] != solved[1])
    return f"That is on {len(pair.counted):,} of {counted(total, unit)}{tally}."


def _exceptions(pair: Pair) -> str:
    """The rows that differ where the whole does not, or in the other direction."""
    parts = []
    for direction in ("slower", "faster"):
        rows = getattr(pair, direction)
        if len(rows) and not (pair.overall and getattr(pair.overall, direction)):
            more = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
            parts.append(f"{direction} in {pair.rows.title(rows[0])}{more}")
    return f"It is {', and '.join(parts)}." if parts else ""


def basis(comparison: Comparison) -> list[str]:
    """What the verdicts rest on, and what they leave out."""
    study, pairs = comparison.study, list(comparison.pairs.values())
    found = []
    if compared := [pair for pair in pairs if pair.overall]:
        totals = study.rows.totals
        if len(totals) > 1:
            found.append(
                f"Overall ratios are geometric means of the total time of each {study.unit}."
            )
        elif len(study.rows.steps) > 1:
            found.append("Overall ratios are those of the total time of all steps.")
        if any(len(pair.ours.starts) > 1 for pair in compared):
            found.append(
                "A ratio weighs all launches alike, so it need not be that of the medians."
            )
        left = np.flatnonzero(~np.all([np.isin(totals, p.counted) for p in compared], axis=0))
        names = [""] * len(left)
        for place, total in enumerate(totals[left[:_MOST_NAMED]].tolist()):
            pair = next((p for p in compared if p.bars[total] != Bar.NONE), compared[0])
            name = study.rows[total].input or f"steps {study.rows[total].step}"
            names[place] = f"{name} ({_obstacle(pair, total, brief=True)})"
        if names:
            found.append(f"Left out of them: {listed(names)}.")
    if any((pair.bars == Bar.WORK).any() for pair in pairs):
        found.append(
            "“Unlike work” has no ratio: an earlier step was done, or timed, by one engine only."
        )
    if sized := np.flatnonzero(np.any([pair.unlike_sizes for pair in pairs], axis=0)).tolist():
        names = [study.rows.title(row) for row in sized]
        found.append(
            f"SPARQL leaves it to the engine how much to answer in {listed(names)}, and the sizes "
            "differ. Such a step has no ratio, but counts towards totals and mixes."
        )
    if any((~pair.firm & (pair.bars == Bar.NONE)).any() for pair in pairs):
        found.append(
            "Different reasoners do the same work in different steps, so only their totals are "
            "called faster or slower."
        )
    return found
