"""CSV with one row for each step and engine, for each total, and for each overall ratio."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchdesk.export.csv import table
from benchdesk.results.comparison import Comparison, Pair, Ratio
from benchdesk.results.samples import Samples
from benchdesk.results.summary import Cell, known

_SHARES = {"median_s": 0.5, "q1_s": 0.25, "q3_s": 0.75, "min_s": 0, "max_s": 1}
_SHARES |= {"p95_s": 0.95, "p99_s": 0.99}
RATIO = ("baseline", "ratio", "ratio_low", "ratio_high", "difference")
COLUMNS = (
    *("engine", "version", "run", "step", "task", "label", "input", "query", "status"),
    *("samples", "launches", *_SHARES, "cpu_s", "peak_bytes", "added_bytes"),
    *("answer_count", "verdict", *RATIO),
)


def _whole(number: float | None) -> int | None:
    return None if number is None else int(number)


def _engine(column: Samples) -> dict[str, object]:
    engine, started = column.engine, column.run.facts["started"]
    return dict.fromkeys(COLUMNS) | {
        "engine": engine.name,
        "version": engine.version,
        "run": started,
    }


def figures(cell: Cell) -> dict[str, object]:
    """What does not depend on the baseline."""
    action, column = cell.action, cell.column
    peak, added = map(_whole, cell.memory)
    return {
        **_engine(column),
        **{name: getattr(action, name) for name in ("step", "task", "label", "input", "query")},
        "status": cell.status,
        "samples": int(column.count[cell.row]),
        "launches": int(np.count_nonzero(~np.isnan(column.launches[cell.row]))),
        **{name: cell.quantile(share) for name, share in _SHARES.items()},
        "cpu_s": cell.cpu_s,
        "peak_bytes": peak,
        "added_bytes": added,
        "answer_count": None if cell.is_total else _whole(known(column.answer_count[cell.row])),
        "verdict": cell.check_text or cell.verdict,
    }


def against(pair: Pair | None, ratio: Ratio | None) -> dict[str, object]:
    if pair is None or ratio is None:
        return dict.fromkeys(RATIO)
    difference = "slower" if ratio.slower else "faster" if ratio.faster else "not shown"
    values = (pair.theirs.title, ratio.value, ratio.low, ratio.high, difference)
    return dict(zip(RATIO, values, strict=True))


def records(comparison: Comparison) -> Iterator[dict[str, object]]:
    study, pairs = comparison.study, comparison.pairs
    for row in study.shown.tolist():
        for column in (each for each in study.columns if each.measured[row]):
            yield figures(Cell(column, row)) | against(
                pairs.get(column), comparison.ratio(column, row)
            )
    for column, pair in pairs.items():
        if pair.overall:
            yield _engine(column) | {"task": "overall"} | against(pair, pair.overall)


def render(comparison: Comparison, target: Path) -> str:
    return table([COLUMNS, *(record.values() for record in records(comparison))])
