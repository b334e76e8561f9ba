"""A run boiled down to one cell for each step and engine. Warm-ups are left out."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from benchdesk.answers.matches import is_own_form
from benchdesk.answers.verdicts import Verdict
from benchdesk.engines.protocol import Status
from benchdesk.results import judging
from benchdesk.results.records import CUT_SHORT, ActionRecord, EngineRecord, Measurement
from benchdesk.units import counted, format_bytes, format_seconds

if TYPE_CHECKING:  # these need NumPy, which describing an answer does not
    from benchdesk.results.run import Run
    from benchdesk.results.samples import Samples
    from benchdesk.results.study import Study

STATUSES = list(Status)
FAILURES = (Status.TIMEOUT, Status.OUT_OF_MEMORY, Status.CRASHED, Status.ERROR)
VERDICTS = (Verdict.CORRECT, Verdict.UNCHECKED, Verdict.INCOMPLETE, Verdict.DISPUTED, Verdict.WRONG)
# A percentile needs a sample beyond it.
_LEAST_SAMPLES = {0.25: 4, 0.75: 4, 0.95: 20, 0.99: 100}


def known(number: Any) -> float | None:
    """An array's entry, where NaN stands for what was not measured."""
    return float(number) if number == number else None


@dataclass(frozen=True)
class Cell:
    """One engine in one step, or in the total of a sequence."""

    column: "Samples"
    row: int

    @property
    def run(self) -> "Run":
        return self.column.run

    @property
    def engine(self) -> EngineRecord:
        return self.column.engine

    @cached_property
    def action(self) -> ActionRecord:
        own = self.column.actions[self.row]
        return self.run.actions[own] if own >= 0 else self.column.rows[self.row]

    @property
    def is_total(self) -> bool:
        return self.row >= len(self.column.rows.steps)

    @property
    def step(self) -> "Cell":
        """Itself or, of a total, the step that spoils it or else takes longest."""
        if not self.is_total:
            return self
        steps = (Cell(self.column, row) for row in self.column.rows.members(self.row))
        return max(
            steps, key=lambda c: (c.failed, c.suspect, c.column.measured[c.row], c.median_s or 0)
        )

    @cached_property
    def measurements(self) -> list[Measurement]:
        own = self.run.measurements.of(self.engine.id, int(self.column.actions[self.row]))
        return [each for each in own if not each.warmup]

    @property
    def times(self) -> list[float]:
        return [time for time in self.column.times[self.row].tolist() if time == time]

    @property
    def verdict(self) -> Verdict:
        number = int(self.column.verdict[self.row])
        return VERDICTS[number] if number >= 0 else Verdict.UNCHECKED

    @cached_property
    def _statuses(self) -> dict[Status, int]:
        return dict(zip(STATUSES, self.column.statuses[self.row].tolist(), strict=True))

    @cached_property
    def status(self) -> str:
        """The commonest failure, if there was any."""
        if self.column.finished[self.row]:
            return Status.OK
        seen = {name: n for name, n in self._statuses.items() if n and name != Status.OK}
        return max(seen, key=lambda name: (name in FAILURES, seen[name]), default="not run")

    @property
    def failed(self) -> bool:
        return self.status in FAILURES

    @property
    def suspect(self) -> bool:
        return bool(self.column.suspect[self.row])

    def quantile(self, share: float) -> float | None:
        """None if any repetition did not finish, or if there are too few for it."""
        enough = self.column.count[self.row] >= _LEAST_SAMPLES.get(share, 1)
        return known(self.column.quantiles[share][self.row]) if enough else None

    @property
    def median_s(self) -> float | None:
        return self.quantile(0.5)

    @property
    def cpu_s(self) -> float | None:
        return known(self.column.cpu[self.row])

    @property
    def memory(self) -> tuple[float | None, float | None]:
        """The peak, and how much of it the process did not hold before."""
        peak, added = self.column.memory
        return known(peak[self.row]), known(added[self.row])

    @property
    def time_text(self) -> str:
        if self.status == Status.OK:
            return format_seconds(self.median_s) or "not timed"
        total = sum(self._statuses.values())
        count = self._statuses.get(self.status, total)  # type: ignore[call-overload]
        return (
            f"{self.status} ({count} of {total})"
            if count < total and not self.is_total
            else self.status
        )

    @property
    def range_text(self) -> str:
        if self.median_s is None or self.column.count[self.row] < 2:
            return ""
        low, high = format_seconds(self.quantile(0)), format_seconds(self.quantile(1))
        return f"{low.removesuffix(' ' + high.split()[1])} – {high}"

    @property
    def tail_text(self) -> str:
        tails = {"p95": self.quantile(0.95), "p99": self.quantile(0.99)}
        return " · ".join(f"{name} {format_seconds(time)}" for name, time in tails.items() if time)

    @property
    def cpu_text(self) -> str:
        return format_seconds(self.cpu_s)

    @property
    def memory_text(self) -> str:
        peak, added = self.memory
        if peak is None and (floor := known(self.column.memory_floor[self.row])):
            return f"< {format_bytes(floor)}"
        return format_bytes(peak) + (f" (+{format_bytes(added)})" if added is not None else "")

    @property
    def answer_text(self) -> str:
        if self.is_total or not self.column.answer[self.row]:
            return ""
        outcomes = self.run.measurements.outcomes
        answers = (
            {(each.answer, each.answer_count) for each in self.measurements if each.answer}
            if self.column.varies[self.row]
            else {tuple(outcomes[n][self.column.outcome[self.row]] for n in _ANSWER)}
        )
        texts = {describe_answer(self.action.task, *answer) for answer in answers}
        return "varies" if len(texts) > 1 else "".join(texts)

    @property
    def check_text(self) -> str:
        if self.suspect and self.verdict == Verdict.UNCHECKED:
            return Verdict.DISPUTED  # by another run
        return self.verdict if self.answer_text or self.suspect else ""

    @property
    def messages(self) -> list[str]:
        return list(self.column.messages.get(self.row, ()))


_ANSWER = ("answer", "answer_count")


def describe_answer(task: str, answer: str, count: int | None) -> str:
    if task == "match" and (count is not None or is_own_form(answer)):
        return "text of its own" if count is None else counted(count, "match", "matches")
    if count is not None:
        nouns = {"classify": "pair", "realise": "type", "instances": "instance"}
        return counted(count, (nouns | {"load": "triple", "update": "triple"}).get(task, "row"))
    words = {"consistency": "consistent", "satisfiable": "satisfiable"}
    if task in words and answer in ("true", "false"):
        return words[task] if answer == "true" else f"not {words[task]}"
    return answer


def cells(run: "Run") -> "Study":
    """In the order of the benchmark, then of its engines."""
    from benchdesk.results.study import Study

    return Study([run])


def inference_matters(columns: "list[Samples]") -> int:
    """In how many steps a store's answer is not a reasoner's."""
    rows: set[int] = set()
    for store, reasoner in product(columns, columns):
        if reasoner.engine.infers and not store.engine.infers:
            both = (store.answer != 0) & (reasoner.answer != 0)
            rows.update((both & (store.answer != reasoner.answer)).nonzero()[0].tolist())
    return len(rows)


def _confirmation(columns: "list[Samples]", steps: int, *, whole: bool) -> str:
    """A reference engine is right by decree, which confirms nothing if it alone answers."""
    right = [column.verdict[:steps] == VERDICTS.index(Verdict.CORRECT) for column in columns]
    backers: Any = sum(each.astype(int) for each in right)
    lone = [
        judging.known(column.run.facts, action, column.engine.infers) is not None
        for column, its in zip(columns, right, strict=True)
        for action in column.actions[:steps][its & (backers == 1)].tolist()
    ]
    if whole and not lone:
        return "The engines agree on every answer."
    if whole and all(lone):
        other = ", or agrees with another engine's" if (backers > 1).any() else ""
        return f"Every answer is the expected one{other}."
    if (backers > 1).any():
        return "The engines agree wherever their answers can be compared."
    if any(lone):
        return "Where an answer is expected, it was given. The others are unchecked."
    return "The answers are unchecked: no independent engine confirms them."


def headline(run: "Run", table: "Study") -> str:
    """What a reader must know of one run before looking at any time."""
    parts = []
    if run.facts["state"] in CUT_SHORT:
        done = f"{len(run.measurements):,}"
        if len(run.measurements) <= run.facts["planned"]:
            done += f" of {run.facts['planned']:,}"
        plural = "s" * (run.facts["planned"] != 1)
        parts.append(f"{run.facts['state'].capitalize()} after {done} measurement{plural}.")
    own, steps = [column for column in table.columns if column.run is run], len(table.rows.steps)
    given = {VERDICTS[n] for c in own for n in set(c.verdict[:steps].tolist()) if n >= 0}
    if differing := {row for c in own for row in c.suspect[:steps].nonzero()[0].tolist()}:
        parts.append(f"Answers differ or may be incomplete in {counted(len(differing), 'step')}.")
    elif apart := inference_matters(own):
        parts.append(
            f"Stores and reasoners give different answers in {counted(apart, 'step')}, "
            "so they do unlike work there. Each sort is judged apart."
        )
    elif given:
        parts.append(_confirmation(own, steps, whole=given == {Verdict.CORRECT}))
    for status in FAILURES:
        place = STATUSES.index(status)
        if count := sum(int((column.statuses[:steps, place] > 0).sum()) for column in own):
            parts.append(f"{status.capitalize()} in {counted(count, 'step')}.")
    return " ".join(parts)


def protocol(study: "Study") -> str:
    """Of its first run, as it turned out."""
    facts = study.run.facts
    own = [column for column in study.columns if column.run is study.run]
    repetitions = counted(max(column.repetitions for column in own), "repetition")
    launches = counted(min(len(column.starts) for column in own), "launch", "launches")
    warmups = counted(facts["warmup"], "warm-up")
    machines = len(set(study.run.places.values()))
    where = f", on {counted(machines, 'machine')} of a cluster" * bool(machines)
    if not any(column.repetitions for column in own):
        return f"{facts['mode']} engines, nothing measured beyond the warm-up{where}"
    return f"{facts['mode']} engines, {repetitions} in {launches}, after {warmups}{where}"


def engine_title(engine: EngineRecord) -> str:
    named = not engine.version or engine.version in engine.name
    return engine.name if named else f"{engine.name} {engine.version}"
