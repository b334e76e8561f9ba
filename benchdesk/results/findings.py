"""All that is said in words about a comparison, for every front and export."""

from typing import NamedTuple

from benchdesk.results import cautions, summary, wording
from benchdesk.results.comparison import Comparison
from benchdesk.results.differences import differences

_MOST_MESSAGES = 20


class Findings(NamedTuple):
    verdicts: list[str]
    headline: str
    differences: list[str]
    cautions: list[str]
    notes: list[str]


def findings(comparison: Comparison) -> Findings:
    study = comparison.study
    messages = cautions.messages(study)
    if more := len(messages[_MOST_MESSAGES:]):
        messages[_MOST_MESSAGES:] = [f"… and {more:,} more messages, which the CSV has."]
    return Findings(
        wording.verdicts(comparison),
        summary.headline(study.run, study),
        differences(comparison),
        cautions.cautions(comparison),
        [*wording.basis(comparison), *messages],
    )
