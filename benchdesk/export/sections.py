"""The tables of a report beside that of the steps, with the run's main result first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchdesk.export import stores, text
from benchdesk.results import phases, scoreboard_text
from benchdesk.results.scoreboard import is_competition
from benchdesk.results.study import Study
from benchdesk.run import conformance

_RANKED = "By how much was solved, and then by time. The verdicts say whether times really differ."


class Section(NamedTuple):
    name: str
    title: str
    headers: Sequence[str]
    lines: Sequence[Sequence[str]]
    key: str = ""
    leading: bool = True  # it comes before the steps


def sections(study: Study) -> list[Section]:
    return [each for each in _every(study) if each.lines]


def _every(study: Study) -> Iterator[Section]:
    if conformance.is_conformance(study.run):
        found = conformance.outcomes(study.run)
        yield Section("passes", "Tests passed", *conformance.pass_table(found), conformance.KEY)
        missed = [each.cells for each in found if not each.passed]
        yield Section("misses", "Tests not passed", conformance.HEADERS, missed)
    headers, *ranked = text.ranking(study)
    if competing := is_competition(study.run):
        yield Section("ranking", "Ranking", headers, ranked, scoreboard_text.RULE)
    yield Section("stores", "Stores", stores.HEADERS, stores.lines(study), stores.KEY)
    phased, matching = phases.Table(study), "match" in study.rows.tasks
    yield Section("phases", phased.title, phased.headers, phased, phased.key, matching)
    if study.columns[1:] and not competing:
        yield Section("ranking", "Ranking", headers, ranked, _RANKED, len(study.rows.totals) > 1)
