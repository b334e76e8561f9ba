"""The settings of a benchmark, each declared once."""

from benchdesk.plan.fields import Field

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
    Field("timeout", "duration", "Time limit", "The limit for each step, or none.", "60 s"),
    Field(
        "on-timeout",
        "choice",
        "After a timeout",
        "Restart the engine and continue, or stop that engine.",
        "continue",
        ("continue", "stop"),
    ),
    Field(
        "reference",
        "text",
        "Reference engine",
        "The engine whose answers are taken to be right. If left out, the engines vote.",
    ),
    Field(
        "memory",
        "size",
        "Memory limit",
        "The limit for each engine. Three quarters of the machine's memory if left out.",
    ),
)
SETTINGS = {field.name: field for field in _SETTINGS}
