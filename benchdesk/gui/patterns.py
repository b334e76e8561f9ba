"""What "Start from a pattern" offers: the example benchmarks, and those that ask first."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QWidget

from benchdesk.paths import bundled
from benchdesk.plan import reader

if TYPE_CHECKING:
    from benchdesk.gui.engine_list import EngineList


class Pattern(NamedTuple):
    title: str
    text: str
    file: Path | None = None  # with none, a dialog writes the benchmark


CONFORMANCE = Pattern(
    "OWL 2 conformance",
    "The W3C's tests of consistency and entailment, with a table of who passes.",
)
COMPETITION = Pattern(
    "Competition", "Reasoners on a folder of ontologies, by ORE's rules, with a live scoreboard."
)
STORES = Pattern(
    "Store suites", "LUBM, BSBM or your own dumps at growing sizes, with plots of how stores scale."
)
EVOWLUATOR = Pattern(
    "evOWLuator study",
    "Matchmaking in its four phases, and energy, on a data set in several syntaxes.",
)


def patterns() -> list[Pattern]:
    found = [reader.read(file)[0] for file in sorted(bundled("benchmarks").glob("*.ben"))]
    ready = [Pattern(each.name, each.get("description"), each.path) for each in found]
    return [*ready, COMPETITION, STORES, EVOWLUATOR, CONFORMANCE]


def ask(pattern: Pattern, parent: QWidget, engines: "EngineList") -> Path | None:
    """The benchmark that its dialog wrote, unless that was cancelled."""
    if pattern == COMPETITION:
        from benchdesk.gui.competition import choose_competition

        return choose_competition(parent, engines.ready)
    if pattern == STORES:
        from benchdesk.gui.stores import choose_suite

        return choose_suite(parent, engines.ready)
    if pattern == EVOWLUATOR:
        from benchdesk.gui.evowluator import choose_study

        return choose_study(parent, engines.ready)
    from benchdesk.gui.conformance import choose_tests

    return choose_tests(parent)
