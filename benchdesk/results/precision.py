"""How well a run knows its result, for "repeat until"."""

from benchdesk.results import intervals
from benchdesk.results.comparison import Comparison
from benchdesk.results.run import Run
from benchdesk.results.study import Study


def widest(run: Run) -> float | None:
    """By what share an overall ratio may be off at worst. None if the run has nothing to know.

    Without a ratio, as with a single engine, it is that of each engine's own overall time.
    """
    study = Study([run])
    found = [pair.overall for pair in Comparison(study).pairs.values() if pair.overall]
    shares = [(ratio.high or float("inf")) / ratio.value - 1 for ratio in found]
    for column in [] if found else study.columns:
        totals = study.rows.totals[(column.solved & column.timed)[study.rows.totals]]
        if len(totals):
            time = intervals.level(column.overall(totals), intervals.OVERALL_RISK)
            shares.append(float(time.high[0] / time.value[0] - 1))
    return max(shares, default=None)
