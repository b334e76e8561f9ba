"""The regression gate: what has become slower, wrong or unable to finish."""

from collections.abc import Iterator

import numpy as np

from benchdesk.answers.verdicts import Verdict
from benchdesk.errors import BenchdeskError
from benchdesk.results import differences
from benchdesk.results.comparison import Comparison, Pair
from benchdesk.results.summary import Cell
from benchdesk.results.wording import ratio_text


def regressions(comparison: Comparison, threshold: float) -> list[str]:
    """A comparison that cannot show a regression is an error, since it must not pass."""
    study = comparison.study
    for run in study.runs:
        if run.facts["state"] != "finished":
            raise BenchdeskError(f"{run.path} is {run.facts['state']}. The gate needs a whole run.")
    if changed := differences.of_inputs(study):
        raise BenchdeskError(" ".join([*changed, "Measure the baseline again."]))
    pairs = [p for p in comparison.pairs.values() if (p.ours.measured & p.theirs.measured).any()]
    if not pairs:
        raise BenchdeskError(
            f"Nothing in {study.run.path} has a baseline. Name another engine, or a run of the "
            "same steps, with --baseline."
        )
    return [
        f"{pair.ours.title}, {text}"
        for pair in pairs
        for text in (*_faults(pair), *_slowdowns(pair, threshold))
    ]


def _faults(pair: Pair) -> Iterator[str]:
    ours, theirs, steps = pair.ours, pair.theirs, len(pair.rows.steps)
    lost = theirs.finished & ours.measured & ~ours.finished
    for row in np.flatnonzero((lost | pair.differing)[:steps]).tolist():
        now, before = Cell(ours, row), Cell(theirs, row)
        if lost[row]:
            yield f"{pair.rows.title(row)}: {now.time_text}, where {theirs.title} finished"
        elif _is_worse(now, before):
            unjudged = now.verdict in (Verdict.CORRECT, Verdict.UNCHECKED)
            fault = "changed answer" if unjudged else f"{now.verdict} answer"
            had = "others" if now.answer_text == before.answer_text else before.answer_text
            change = f"{now.answer_text} where {theirs.title} had {had}"
            yield f"{pair.rows.title(row)}: {fault}, {change}"


def _is_worse(now: Cell, before: Cell) -> bool:
    """A change counts unless the old answer was known to be bad, or the new one is confirmed."""
    if before.verdict in (Verdict.WRONG, Verdict.INCOMPLETE):
        return now.verdict == Verdict.WRONG and before.verdict != Verdict.WRONG
    return now.verdict != Verdict.CORRECT or before.verdict == Verdict.CORRECT


def _slowdowns(pair: Pair, threshold: float) -> Iterator[str]:
    found = {
        pair.rows.title(row) + f" [{pair.rows[row].step}]": pair.ratio(row) for row in pair.slower
    }
    if pair.overall and pair.overall.slower and len(pair.counted) > 1:
        found = {"overall": pair.overall, **found}
    for title, ratio in found.items():
        if ratio and ratio.value > 1 + threshold:
            yield f"{title}: {ratio_text(ratio)}"
