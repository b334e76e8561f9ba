"""A run boiled down to one cell for each action and engine. Warm-ups are left out."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.protocol import Status
from benchdesk.results.records import ActionRecord, EngineRecord, Measurement
from benchdesk.results.run import Run
from benchdesk.units import counted, format_bytes, format_seconds

FAILURES = (Status.TIMEOUT, Status.OUT_OF_MEMORY, Status.CRASHED, Status.ERROR)
_WORST_FIRST = (Verdict.WRONG, Verdict.DISPUTED, Verdict.INCOMPLETE, Verdict.UNCHECKED)


@dataclass
class Cell:
    action: ActionRecord
    engine: EngineRecord
    measurements: list[Measurement]
    verdict: Verdict

    @cached_property
    def times(self) -> list[float]:
        return [each.wall_s for each in self.measurements if each.wall_s is not None]

    @cached_property
    def status(self) -> str:
        """The commonest failure, if there was any."""
        seen = Counter(each.status for each in self.measurements if each.status != Status.OK)
        return max(seen, key=lambda name: (name in FAILURES, seen[name]), default=Status.OK)

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def suspect(self) -> bool:
        return self.verdict in _WORST_FIRST[:3]

    @cached_property
    def median_s(self) -> float | None:
        """None if any repetition did not finish: the median of the others would flatter."""
        return median(self.times) if self.times and self.status == Status.OK else None

    @property
    def time_text(self) -> str:
        if self.status == Status.OK:
            return format_seconds(self.median_s) or "not timed"
        count = sum(each.status == self.status for each in self.measurements)
        total = len(self.measurements)
        return self.status if count == total else f"{self.status} ({count} of {total})"

    @property
    def range_text(self) -> str:
        if self.median_s is None or len(self.times) < 2:
            return ""
        low, high = format_seconds(min(self.times)), format_seconds(max(self.times))
        return f"{low.removesuffix(' ' + high.split()[1])} – {high}"

    @property
    def cpu_text(self) -> str:
        times = [each.cpu_s for each in self.measurements if each.cpu_s is not None]
        return format_seconds(median(times)) if times and self.status == Status.OK else ""

    @property
    def memory_text(self) -> str:
        peaks = [each.peak_bytes for each in self.measurements if each.peak_bytes is not None]
        return format_bytes(max(peaks, default=None))

    @property
    def answer_text(self) -> str:
        answers = {each.answer: each.answer_count for each in self.measurements if each.answer}
        texts = {describe_answer(self.action.task, *answer) for answer in answers.items()}
        return "varies" if len(texts) > 1 else "".join(texts)

    @property
    def check_text(self) -> str:
        return self.verdict if self.answer_text else ""

    @property
    def messages(self) -> list[str]:
        return list(dict.fromkeys(each.message for each in self.measurements if each.message))


def describe_answer(task: str, answer: str, count: int | None) -> str:
    if count is not None:
        nouns = {"classify": "pair", "realise": "type", "instances": "instance"}
        return counted(count, (nouns | {"load": "triple", "update": "triple"}).get(task, "row"))
    words = {"consistency": "consistent", "satisfiable": "satisfiable"}
    if task in words and answer in ("true", "false"):
        return words[task] if answer == "true" else f"not {words[task]}"
    return answer


def cells(run: Run) -> list[Cell]:
    """In the order of the benchmark, then of its engines."""
    grouped: dict[tuple[int, int], list[Measurement]] = {}
    for each in run.measurements:
        if not each.warmup:
            grouped.setdefault((each.action, each.engine), []).append(each)
    made = []
    for (action, engine), group in sorted(grouped.items()):
        verdicts = {run.verdict(each) for each in group if each.answer} or {Verdict.UNCHECKED}
        worst = next((each for each in _WORST_FIRST if each in verdicts), Verdict.CORRECT)
        made.append(Cell(run.actions[action], run.engines[engine], group, worst))
    return made


def headline(run: Run, table: list[Cell]) -> str:
    """What a reader must know before looking at any time."""
    parts = []
    if run.facts["state"] in ("stopped", "interrupted", "failed"):
        done = f"{len(run.measurements):,} of {counted(run.facts['planned'], 'measurement')}"
        parts.append(f"{run.facts['state'].capitalize()} after {done}.")
    answered = [cell for cell in table if cell.answer_text]
    if differing := {cell.action.id for cell in table if cell.suspect}:
        parts.append(f"Answers differ or may be incomplete in {counted(len(differing), 'step')}.")
    elif answered and all(cell.verdict == Verdict.CORRECT for cell in answered):
        parts.append("The engines agree on every answer.")
    elif any(cell.verdict == Verdict.CORRECT for cell in answered):
        parts.append("The engines agree wherever their answers can be compared.")
    elif answered:
        parts.append("The answers are unchecked: no second engine of the same sort confirms them.")
    failures = Counter(cell.status for cell in table if cell.failed)
    parts += [f"{status.capitalize()} in {counted(n, 'step')}." for status, n in failures.items()]
    return " ".join(parts)


def protocol(run: Run) -> str:
    facts = run.facts
    return (
        f"{facts['mode']} engines, {counted(facts['repetitions'], 'repetition')} after "
        f"{counted(facts['warmup'], 'warm-up')}"
    )


def engine_title(engine: EngineRecord) -> str:
    known = not engine.version or engine.version in engine.name
    return engine.name if known else f"{engine.name} {engine.version}"


def notes(table: list[Cell]) -> list[str]:
    """Each message that bears on how to read the times, once for each engine."""
    found: dict[tuple[str, str], list[Cell]] = {}
    for cell in sorted(table, key=lambda cell: not cell.failed):
        if cell.action.task != "load" or cell.median_s is None:  # else it only counts axioms
            for message in cell.messages:
                found.setdefault((cell.engine.name, message), []).append(cell)
    return [
        f"{engine}, {' '.join(filter(None, (group[0].action.what, group[0].action.input)))}"
        f"{f' and {len(group) - 1:,} more' if group[1:] else ''}: {message}"
        for (engine, message), group in found.items()
    ]
