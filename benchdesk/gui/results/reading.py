"""All that the Results screen shows of some runs, worked out away from the event loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchdesk.export import stores
from benchdesk.export.text import ranking
from benchdesk.results import phases
from benchdesk.results.comparison import Comparison, frozen_baseline
from benchdesk.results.findings import Findings, findings
from benchdesk.results.methods import methods
from benchdesk.results.plots.catalogue import Offer, offers
from benchdesk.results.run import Run, open_run
from benchdesk.results.scoreboard import Scoreboard, is_competition
from benchdesk.results.study import Study
from benchdesk.results.summary import protocol
from benchdesk.run.conformance import is_conformance


@dataclass(frozen=True)
class Reading:
    run: Run
    comparison: Comparison
    rows: list[int]
    found: Findings
    offers: dict[str, Offer]
    ranking: list[list[str]]
    stores: list[list[str]]
    phases: phases.Table
    protocol: str
    methods: str
    troubled: bool
    conformance: bool
    board: Scoreboard | None  # of a competition


def study_of(paths: Sequence[Path], earlier: Sequence[Run]) -> Study:
    known = {run.path: run for run in earlier}
    runs = [open_run(path, known.get(path)) for path in paths]
    if not runs[1:] and (frozen := frozen_baseline(runs[0])):
        runs.append(open_run(frozen, known.get(frozen)))
    return Study(runs)


def read(study: Study, baseline: str) -> Reading:
    """`baseline` is a title among the comparison's choices, if it still has that."""
    comparison = Comparison(study, Comparison(study).choices.get(baseline))
    for column in study.columns:  # or the table would work them out as it is painted
        _ = column.cpu, column.memory
    return Reading(
        study.run,
        comparison,
        study.shown.tolist(),
        findings(comparison),
        offers(comparison, followed=0),
        ranking(study),
        stores.lines(study),
        phases.Table(study),
        protocol(study),
        methods(comparison),
        any((c.failed | c.suspect).any() for c in study.columns if c.run is study.run),
        is_conformance(study.run),
        Scoreboard(study) if is_competition(study.run) else None,
    )
