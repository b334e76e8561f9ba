"""A benchmark together with its engines, checked and ready to run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchdesk.engines import catalogue
from benchdesk.engines.kinds.registry import KINDS as ENGINE_KINDS
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError, UnsupportedError, nearest
from benchdesk.inputs.sparql_syntax import first_mistake
from benchdesk.inputs.syntax import sniff
from benchdesk.plan import checks, expand, reader
from benchdesk.plan.editing import at
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Benchmark, EngineRef, Problem, Remedy, StepPath, walk
from benchdesk.plan.settings import SETTINGS
from benchdesk.units import counted

MAX_MEASUREMENTS = 10_000_000


@dataclass(frozen=True)
class Job:
    benchmark: Benchmark
    engines: list[Engine]
    sequences: list[expand.Sequence]
    problems: list[Problem]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.error]

    @property
    def rounds(self) -> int:
        try:
            return int(self.benchmark.get("warmup") + self.benchmark.get("repetitions"))
        except ValueError:
            return 0

    @property
    def measurements(self) -> int:
        return sum(map(len, self.sequences)) * self.rounds * len(self.engines)

    @property
    def size_text(self) -> str:
        return (
            f"{counted(sum(map(len, self.sequences)), 'timing')} × "
            f"{counted(self.rounds, 'round')} × {counted(len(self.engines), 'engine')} = "
            f"{counted(self.measurements, 'measurement')}"
        )


def open_job(path: Path, engines: Sequence[str] = ()) -> Job:
    benchmark, problems = reader.read(path)
    return make_job(benchmark, problems, engines)


def make_job(
    benchmark: Benchmark, unread: Sequence[Problem] = (), chosen: Sequence[str] = ()
) -> Job:
    """Check a benchmark. `unread` is what the reader found; `chosen` replaces its engines."""
    if unread and benchmark.node is None:
        return Job(benchmark, [], [], list(unread))
    engines, problems = _engines(benchmark, chosen)
    engines = [_pinned(engine, benchmark) for engine in engines]
    holding = bool(engines) and all(engine.abilities.holds_data for engine in engines)
    expansion = checks.check(benchmark, holding=holding)
    if not problems:
        problems += _ability_problems(benchmark, engines, blocking=not chosen)
        problems += _query_problems(benchmark, engines, expansion, blocking=not chosen)
    problems += [*unread, *expansion.problems, *_input_problems(benchmark, expansion)]
    problems += _syntax_problems(benchmark, expansion)
    reference = benchmark.settings.get("reference")
    if reference and engines and not chosen and reference not in [each.name for each in engines]:
        fix = f"Name one of: {', '.join(each.name for each in engines)}."
        message = f"The reference {reference} is not among the engines."
        problems.append(Problem(benchmark.line("reference"), message, fix))
    job = Job(benchmark, engines, expansion.sequences, problems)
    if job.measurements > MAX_MEASUREMENTS:
        message = f"{job.size_text}, and the limit is {MAX_MEASUREMENTS:,}."
        line = benchmark.line("repetitions")
        problems.append(Problem(line, message, "Use fewer repetitions or files."))
    problems.sort(key=lambda problem: problem.line)
    return job


def _timed_kinds(benchmark: Benchmark) -> set[str]:
    kinds = {step.kind for _, step in walk(benchmark.steps, disabled=False)}
    return {kind for kind in kinds if kind in KINDS and KINDS[kind].timed}


def _setting(benchmark: Benchmark, name: str) -> str:
    try:
        return str(benchmark.get(name))
    except ValueError:  # reported by the checks
        return str(SETTINGS[name].default)


def _pinned(engine: Engine, benchmark: Benchmark) -> Engine:
    """As one of its own values, the setting goes wherever the engine goes, and into the run."""
    pin = engine.values.get("pin") or benchmark.settings.get("pin")
    return replace(engine, values={**engine.values, "pin": pin}) if pin else engine


def _engines(benchmark: Benchmark, chosen: Sequence[str]) -> tuple[list[Engine], list[Problem]]:
    defined = {ref.name: ref for ref in benchmark.engines}
    refs = [defined.get(name, EngineRef(name)) for name in chosen] or benchmark.engines
    energy = _setting(benchmark, "energy")
    if not refs:
        if _timed_kinds(benchmark) == {"program"}:
            return [
                Engine("program", ENGINE_KINDS["none"], {}, benchmark.folder, energy=energy)
            ], []
        line = benchmark.line("engines")
        remedy = _engine_remedy(EngineRef(""), "hermit")
        return [], [
            Problem(line, "No engine is chosen.", "Choose one, such as hermit.", remedy=remedy)
        ]
    known = catalogue.known()
    engines: dict[str, Engine] = {}
    problems: list[Problem] = []
    for ref in refs:
        try:
            engine = catalogue.resolve(ref, known, benchmark.folder)
        except catalogue.EngineError as error:
            meant = None if ref.values or chosen else nearest(ref.name, known)
            mend = (
                _engine_remedy(ref, meant)
                if meant and meant in error.problems[0].fix.split("'")
                else None
            )
            problems += [replace(each, remedy=mend) for each in error.problems]
            continue
        if engine.name in engines:
            fix = f"Remove one, or name it: {{name: again, preset: {engine.name}}}."
            problems.append(Problem(ref.line, f"The engine {ref.name} is listed twice.", fix))
        planned = frozenset(_timed_kinds(benchmark))
        mode = _setting(benchmark, "mode")
        engine = engines[engine.name] = replace(engine, mode=mode, planned=planned, energy=energy)
        problems += [
            Problem(ref.line or benchmark.line("engines"), f"Engine {ref.name}: {message}", fix)
            for message, fix in engine.kind.problems(engine)
        ]
    return list(engines.values()), problems


def _engine_remedy(wrong: EngineRef, name: str) -> Remedy:
    def cure(benchmark: Benchmark) -> Benchmark:
        refs = (replace(ref, name=name) if ref == wrong else ref for ref in benchmark.engines)
        return replace(benchmark, engines=tuple(refs) or (EngineRef(name),))

    return Remedy(f"Use {name}", whole=cure)


def _ability_problems(
    benchmark: Benchmark, engines: list[Engine], *, blocking: bool
) -> Iterator[Problem]:
    unable = {
        kind: [engine.name for engine in engines if not engine.can(kind)]
        for kind in _timed_kinds(benchmark)
    }
    presets = catalogue.presets().values()
    for path, step in walk(benchmark.steps, disabled=False):
        if names := unable.get(step.kind):
            message = f"{', '.join(names)} cannot do '{step.kind}'."
            if blocking and len(names) == len(engines):
                able = ", ".join(engine.name for engine in presets if engine.can(step.kind))
                fix = f"Delete the step, or add an engine that can: {able}."
                yield Problem(step.line, message, fix, path, True, Remedy("Delete the step", None))
            else:
                fix = "It is recorded as unsupported there, unless you remove the step or engine."
                yield Problem(step.line, message, fix, path, error=False)


def will_send(engine: Engine, action: expand.Action) -> str:
    """What an action becomes for an engine, as far as that is known before anything is loaded."""
    if not engine.can(action.task):
        raise UnsupportedError(f"{engine.name} cannot do '{action.task}'.")
    request = engine.kind.translate(engine, Request(action.task, action.argument), None)
    return request.argument or request.task


def _query_problems(
    benchmark: Benchmark, engines: list[Engine], expansion: expand.Expansion, *, blocking: bool
) -> Iterator[Problem]:
    """One problem for each step with a query that an engine cannot be given."""
    queries = {(a.path, a.argument): a for a in expansion.actions if a.task == "query"}
    reasons: dict[StepPath, dict[str, str]] = {}
    answered = set()
    for action in queries.values():
        for engine in (each for each in engines if each.can("query")):
            try:
                will_send(engine, action)
                answered.add(action.path)
            except (UnsupportedError, BenchdeskError) as error:
                reason = f"{engine.name} cannot answer {action.query or 'this query'}. {error}"
                reasons.setdefault(action.path, {}).setdefault(engine.name, reason)
    for path, by_engine in reasons.items():
        fix = "Simplify the query, or use an engine with SPARQL, such as pellet or oxigraph."
        error_here = blocking and path not in answered
        yield Problem(
            at(benchmark.steps, path).line, " ".join(by_engine.values()), fix, path, error_here
        )


def _syntax_problems(benchmark: Benchmark, expansion: expand.Expansion) -> Iterator[Problem]:
    """Warnings, because an engine may have extensions of its own."""
    texts = {(a.task, a.argument): a for a in expansion.actions if a.task in ("query", "update")}
    for action in texts.values():
        if mistake := first_mistake(action.argument, update=action.task == "update"):
            message = f"{action.query or 'The text'}, line {mistake.line}: {mistake.message}"
            line = at(benchmark.steps, action.path).line
            yield Problem(line, message, "Correct it.", action.path, error=False)


def _input_problems(benchmark: Benchmark, expansion: expand.Expansion) -> Iterator[Problem]:
    """Junk among the inputs does not block a run: it is an error of that load alone."""
    lines = {path: step.line for path, step in walk(benchmark.steps)}
    loads = {action.argument: action.path for action in expansion.actions if action.task == "load"}
    for file, path in loads.items():
        try:
            sniff(Path(file))
        except BenchdeskError as error:
            yield Problem(lines[path], str(error), "Loading it will fail.", path, error=False)
