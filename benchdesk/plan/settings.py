"""The settings of a benchmark, each declared once."""

import re

from benchdesk.plan.fields import Field, Values
from benchdesk.plan.pinning import PIN


def parse_share(text: str) -> float:
    """The % sign may be left out, except where the number could be meant as a fraction."""
    match = re.fullmatch(r"(\d{1,6}(?:\.\d*)?|\.\d+)\s*(%?)", text.strip())
    if not match or (not match[2] and 0 < float(match[1]) < 1):
        raise ValueError("Write a percentage, such as 5%.")
    return float(match[1]) / 100


class _Share(Field):
    def read(self, values: Values) -> float | None:
        text = super().read(values)
        if text and not parse_share(text):
            raise ValueError("Write a percentage above zero, such as 5%.")
        return parse_share(text) if text else None


_SETTINGS = (
    Field("name", "text", "Name", "The title of tables and plots."),
    Field("description", "text", "Description", "What the benchmark is for."),
    Field(
        "mode",
        "choice",
        "Mode",
        "Warm keeps each engine running. Cold starts a new process for every repetition.",
        "warm",
        ("warm", "cold"),
    ),
    Field("warmup", "count", "Warm-ups", "Repetitions kept out of summaries.", "1", least=0),
    Field("repetitions", "count", "Repetitions", "How often every step is measured.", "5"),
    Field(
        "launches",
        "count",
        "Launches",
        "Over how many processes the repetitions are spread, each warmed up anew. If left out, "
        "1 for up to 4 repetitions, 3 for 5, and at most 5.",
    ),
    _Share(
        "repeat-until",
        "text",
        "Repeat until",
        "Add launches until every overall ratio is known within this much, such as 3%.",
    ),
    Field("time-budget", "duration", "Time budget", "When repeat-until gives up.", "5 min"),
    Field("timeout", "duration", "Time limit", "The limit for each step, or none.", "60 s"),
    Field(
        "total-timeout",
        "duration",
        "Total limit",
        "The limit for all the steps from one fresh start to the next. Loads then have no other, "
        "unless they name one.",
    ),
    Field(
        "on-timeout",
        "choice",
        "After a timeout",
        "Restart the engine and continue, or stop that engine.",
        "continue",
        ("continue", "stop"),
    ),
    Field(
        "competition",
        "flag",
        "Score as a competition",
        "Show a scoreboard, with a track for each label of a step that gives an answer.",
    ),
    Field(
        "reference",
        "text",
        "Reference engine",
        "The engine whose answers are taken to be right. If left out, the engines vote.",
    ),
    Field(
        "baseline",
        "text",
        "Baseline",
        "The engine, or the .benrun file, that engines are compared with. The first if left out.",
    ),
    Field(
        "memory",
        "size",
        "Memory limit",
        "The limit for each engine. Three quarters of the machine's memory if left out.",
    ),
    Field(
        "energy",
        "choice",
        "Energy",
        "Auto reads RAPL where that is allowed. On falls back on powermetrics or powertop, which "
        "make a run longer. Without a meter, it is not measured.",
        "auto",
        ("auto", "on", "off"),
    ),
    PIN,
)
SETTINGS = {field.name: field for field in _SETTINGS}
