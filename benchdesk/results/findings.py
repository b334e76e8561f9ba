"""All that is said in words about a comparison, for every front and export."""

from typing import NamedTuple

from benchdesk.results import cautions, footprint, scoreboard_text, summary, wording
from benchdesk.results.comparison import Comparison
from benchdesk.results.differences import differences
from benchdesk.results.scoreboard import Scoreboard, is_competition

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
    if is_competition(study.run):
        board = Scoreboard(study)
        verdicts, basis = scoreboard_text.leaders(board), scoreboard_text.notes(board)
    else:
        verdicts, basis = wording.verdicts(comparison), wording.basis(comparison)
    return Findings(
        verdicts,
        summary.headline(study.run, study),
        differences(comparison),
        cautions.cautions(comparison),
        [*basis, *messages, *footprint.notes(study)],
    )
