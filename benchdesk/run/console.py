"""Commands typed one at a time, and the history of them."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.paths import home, write_text
from benchdesk.plan import checks, sparql
from benchdesk.plan.editing import Steps
from benchdesk.plan.fields import canonical_name
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, Step
from benchdesk.run.workbench import Trial, Workbench
from benchdesk.shapes import by_name, fits, number

FORMAT = 1
MAX_ENTRIES = 500
_TRIAL = dict.fromkeys(("engine", "what", "status", "answer", "answer_text", "message", "log"), str)
_HISTORY = {
    "steps": [(lambda kind: kind in KINDS, by_name(lambda v: fits(v, str) or fits(v, [str])))],
    "entries": [{"steps": [int], "trials": [{**_TRIAL, "times": [number]}]}],
}


@dataclass(frozen=True)
class Entry:
    before: Steps  # what the engine had done since its fresh start
    step: Step
    trials: tuple[Trial, ...] = ()

    @property
    def succeeded(self) -> bool:
        return bool(self.trials) and all(trial.status == "ok" for trial in self.trials)


def understand(text: str) -> Step | None:
    """`classify`, `instances Pizza`, or SPARQL."""
    word, _, rest = text.strip().partition(" ")
    name = canonical_name(word.rstrip(":"))
    if sparql.is_text(text) and not (name == "load" and "<" not in rest):
        words = sparql.keywords(text)
        name = "update" if words & {"INSERT", "DELETE", "CLEAR", "DROP", "LOAD"} else "query"
        return Step(name, {name: text.strip()})
    if name not in KINDS or not KINDS[name].timed:
        return None
    return Step(name, {name: rest.strip()} if rest.strip() else {})


def perform(
    bench: Workbench, entry: Entry, engine: Engine, timeout: str, repeats: int = 0
) -> Entry:
    """`entry` with what its step gives on `engine`, in place of what it gave there before."""
    benchmark = Benchmark({"timeout": timeout}, steps=(*entry.before, entry.step))
    if engine.abilities.holds_data:  # as long as it is only asked, it is not cleared
        engine = replace(engine, planned=frozenset(step.kind for step in benchmark.steps))
    for message, fix in engine.kind.problems(engine):
        raise BenchdeskError(f"{engine.name}: {message} {fix}")
    expansion = checks.check(benchmark, holding=engine.abilities.holds_data)
    for problem in expansion.problems:
        if problem.error:
            fix = "Load a file first." if problem.remedy and problem.remedy.before else problem.fix
            raise BenchdeskError(f"{problem.message} {fix}")
    sequence = expansion.sequences[-1]
    start = sum(action.path[0] < len(entry.before) for action in sequence)
    trials = bench.perform(engine, sequence, start, Path.cwd(), repeats)
    others = [trial for trial in entry.trials if trial.engine != engine.name]
    order = [trial.engine for trial in (*entry.trials, *trials)]
    return replace(
        entry, trials=tuple(sorted([*others, *trials], key=lambda t: order.index(t.engine)))
    )


def load_history() -> list[Entry]:
    file = home("console.json")
    if not file.exists():
        return []
    try:
        content = json.loads(file.read_bytes())
        if content["format"] != FORMAT:
            raise ValueError(f"it has format {content['format']}")
        if not fits(content, _HISTORY):
            raise ValueError("it is not what benchdesk wrote")
        steps = [Step(kind, _frozen(values)) for kind, values in content["steps"]]
        return [
            Entry(
                tuple(steps[number] for number in each["steps"][:-1]),
                steps[each["steps"][-1]],
                tuple(Trial(**trial) for trial in each["trials"]),
            )
            for each in content["entries"]
        ]
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise BenchdeskError(
            f"The history in {file} cannot be read, and is left as it is: {error}"
        ) from error


def _frozen(values: dict[str, str | list[str]]) -> dict[str, str | tuple[str, ...]]:
    return {
        name: value if isinstance(value, str) else tuple(value) for name, value in values.items()
    }


def save_history(entries: list[Entry]) -> None:
    """Without the content of answers, which may be large."""
    steps: dict[str, int] = {}

    def place(step: Step) -> int:
        return steps.setdefault(json.dumps([step.kind, step.values]), len(steps))

    kept = [
        {
            "steps": [place(step) for step in (*entry.before, entry.step)],
            "trials": [asdict(replace(trial, body=None)) for trial in entry.trials],
        }
        for entry in entries[-MAX_ENTRIES:]
    ]
    content = {"format": FORMAT, "steps": list(map(json.loads, steps)), "entries": kept}
    write_text(home("console.json"), json.dumps(content))
