"""The phases of matchmaking and the energy of steps: a table of medians, and their source."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from benchdesk.answers.matches import PHASES
from benchdesk.engines.protocol import Status
from benchdesk.process.energy import FIGURE as ENERGY
from benchdesk.results import intervals
from benchdesk.results.columns import Array
from benchdesk.results.samples import Samples
from benchdesk.results.study import Study
from benchdesk.results.summary import STATUSES, Cell, known
from benchdesk.results.wording import listed
from benchdesk.units import format_joules, format_seconds

TITLES = dict(
    zip(PHASES, ("Resource parsing", "Request parsing", "Initialisation", "Reasoning"), strict=True)
)
_HEADERS = ("Parse resources", "Parse request", "Initialise", "Reason")
NOT_MEASURED = "not measured"
_SCORE = "_score"  # ends the names of evOWLuator's figures for energy, which have no unit


def _meters(column: Samples) -> list[str]:
    """Those of the machines that it ran on."""
    return sorted({str(each.get("energy_meter", "")) for each in column.machines} - {""})


def median(column: Samples, name: str) -> Array:
    """Of each step in which every repetition has the figure: the rest would be a biased sample."""
    values = column.figure(name)
    done = column.statuses[: len(values), STATUSES.index(Status.OK)]
    whole = column.finished[: len(values)] & (np.count_nonzero(~np.isnan(values), axis=1) == done)
    return np.where(whole, intervals.quantiles(values, 0.5)[0], np.nan)


class Table(Sequence[list[str]]):
    """A line for each step and engine, made when it is read. Empty if a study has no use for it."""

    def __init__(self, study: Study) -> None:
        self._study, steps = study, len(study.rows.steps)
        names = dict.fromkeys(name for run in study.runs for name in run.figure_names)
        self._scores = [name for name in names if name.endswith(_SCORE)]
        matches = self._matches = study.rows.tasks == "match"
        self._phases = list(PHASES) * bool(matches.any())
        self._asked = any(run.facts.get("energy") == "on" for run in study.runs)
        self._energy = ENERGY in names or self._asked or not self._scores
        figures = [*self._phases, *[ENERGY] * self._energy, *self._scores]
        wanted = self._phases or ENERGY in names or self._asked or self._scores
        self.medians = {
            name: {column: median(column, name) for column in study.columns}
            for name in (figures if wanted else ())
        }
        shown = matches.copy()
        for by_column in self.medians.values():
            shown |= ~np.isnan(list(by_column.values())).all(axis=0)
        if self._asked:  # a step that no engine spends time on has no energy to miss
            shown |= np.any([column.timed[:steps] for column in study.columns], axis=0)
        self._cells = np.argwhere(np.transpose([c.measured[:steps] & shown for c in study.columns]))
        self.numbers = [*_HEADERS[: len(self._phases)], "Time"]
        self.numbers += ["Energy"] * self._energy
        self.numbers += [name.replace("_", " ").capitalize() for name in self._scores]
        self.headers = ["Input", "Step", "Engine", *self.numbers, "Check"]
        self.title = "Phases and energy" if self._phases else "Energy"

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, index: int) -> list[str]:  # type: ignore[override]
        row, place = self._cells[index].tolist()
        first = index == 0 or self._cells[index - 1, 0] != row
        cell = Cell(column := self._study.columns[place], row)

        def value(name: str) -> float | None:
            return known(self.medians[name][column][row])

        lacking = NOT_MEASURED * (cell.status == Status.OK)
        return [
            cell.action.input * bool(first),
            cell.action.what.removeprefix("match ") * bool(first),
            column.title if self._study.runs[1:] else column.engine.name,
            *(format_seconds(value(name)) for name in self._phases),
            cell.time_text,
            *([format_joules(value(ENERGY)) or lacking] if self._energy else ()),
            *("" if value(name) is None else f"{value(name):,.4g}" for name in self._scores),
            cell.check_text,
        ]

    @cached_property
    def key(self) -> str:
        """Where the figures come from."""
        return " ".join(["Each figure is a median.", *self._of_phases(), *self.of_energy()])

    def _having(self, name: str) -> list[Samples]:
        return [c for c, each in self.medians.get(name, {}).items() if not np.isnan(each).all()]

    def _of_phases(self) -> Iterator[str]:
        if printing := [c.title for c in self._having(PHASES[-1]) if c.engine.one_shot]:
            yield f"The phases of {listed(printing)} are those that the program printed."
        if self._phases and self._study.run.origin == "benchdesk":
            told = {column for name in PHASES for column in self._having(name)}
            matched = (
                c for c in self._study.columns if c.timed[: len(c.answer)][self._matches].any()
            )
            if silent := [column.title for column in matched if column not in told]:
                yield f"The phases cannot be told apart for {listed(silent)}."

    def of_energy(self) -> Iterator[str]:
        meters: dict[str, list[str]] = {}
        for column in self._having(ENERGY):
            meters.setdefault("; or from ".join(_meters(column)), []).append(column.title)
        for meter, titles in meters.items():
            whose = f" of {listed(titles)}" * (len(meters) > 1)
            yield (
                f"The energy{whose} was read from {meter}. "
                "It includes idle power and all other programs."
            )
        if self._scores:
            yield "A score is evOWLuator's relative figure for energy, and is not in joules."
        if len(self) and self._energy and not meters:
            yield f"Energy was not measured: {self._why_not()}"

    def _why_not(self) -> str:
        run = self._study.run
        meter = next((each for column in self._study.columns for each in _meters(column)), "")
        if run.origin != "benchdesk":
            return "the imported results have none."
        if run.facts.get("energy") == "off":
            return "it was switched off."
        if not meter:
            return "there was no RAPL, powermetrics or powertop that this user could read."
        if not self._asked and not meter.startswith("RAPL"):
            return "powermetrics and powertop are used only with energy: on."
        return f"no step had a reading from {meter}."
