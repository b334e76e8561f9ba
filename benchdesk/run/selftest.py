"""Try an engine on a tiny task whose answer is known."""

import threading
from dataclasses import dataclass, replace

from benchdesk.answers.matches import is_own_form
from benchdesk.engines.adapters.served import program_of
from benchdesk.engines.kinds.devices import is_device
from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Outcome, Status
from benchdesk.inputs.preparer import Preparer
from benchdesk.paths import bundled
from benchdesk.plan.expand import expand
from benchdesk.plan.model import Benchmark, Step
from benchdesk.results.machine import default_memory_limit
from benchdesk.results.summary import describe_answer
from benchdesk.run.driver import Driver
from benchdesk.run.requests import Translator
from benchdesk.units import format_seconds

LIMIT_SECONDS = 30
_MARKET = bundled("resources", "samples", "market")
_QUERY = "SELECT ?plant WHERE { ?plant a <http://example.org/seedling#Sundew> }"
# The first that an engine can do, with its answer's count on seedling.ttl.
_TASKS = ((Step("classify"), 3), (Step("query", {"query": _QUERY}), 2), (Step("consistency"), None))


@dataclass(frozen=True)
class Report:
    passed: bool
    version: str
    text: str
    log: str = ""


def _greet(engine: Engine, stop: threading.Event) -> Report:
    driver = Driver(engine, stop, None)
    try:
        outcome = driver.start()
    finally:
        driver.session.close()
    passed = outcome.status == Status.OK
    text = f"it answers at {driver.session.address}. Its data was left alone."
    text = "the device is ready. The app itself was not run." if is_device(engine) else text
    return Report(passed, driver.session.version, text if passed else outcome.message, outcome.log)


def try_engine(engine: Engine, stop: threading.Event) -> Report:
    # Trying a server that is not ours must never cost its data, whatever the user has allowed.
    shared = "may-clear" in engine.kind.fields and not program_of(engine.options)
    if shared:
        engine = replace(engine, planned=frozenset())
    if problems := [" ".join(problem) for problem in engine.kind.problems(engine)]:
        return Report(False, "", " ".join(problems))
    if shared or is_device(engine):  # an app may have only its own copies of files
        return _greet(engine, stop)
    step, count = next((task for task in _TASKS if engine.can(task[0].kind)), _TASKS[0])
    load = Step("load", {"load": str(bundled("resources", "samples", "seedling.ttl"))})
    if not engine.can(step.kind) and engine.can("match"):
        load = Step("load", {"load": str(_MARKET / "functional" / "hotels.owl")})
        wanted = _MARKET / "requests" / "hotels" / "functional" / "seaside.owl"
        step = Step("match", {"match": str(wanted)})
    (sequence,) = expand(Benchmark(steps=(load, step))).sequences
    preparer, driver = Preparer(stop), Driver(engine, stop, default_memory_limit())
    try:
        translator = Translator(preparer, engine.folder, lambda sources: None)
        for request in translator.translate(sequence, engine):
            outcome = (
                request if isinstance(request, Outcome) else driver.perform(request, LIMIT_SECONDS)
            )
            if outcome.status != Status.OK:
                return Report(False, driver.session.version, outcome.message, outcome.log)
    finally:
        preparer.close()
        driver.session.close()
    answer = outcome.answer
    if step.kind == "match" and (is_own_form(answer.value) or not answer.value):
        return Report(True, driver.session.version, "it matches, in no form that can be checked.")
    passed = answer.count == count and answer.value not in ("false", "inconsistent", "")
    if step.kind == "match":  # the hotels have one of each
        rows = (answer.body or {}).get("rows", ())
        passed = [row[2] for row in rows] == ["partial", "full", "exact", "potential"]
    text = (
        f"{step.kind} took {format_seconds(outcome.timing.wall_s)} and gave "
        f"{describe_answer(step.kind, answer.value, answer.count) or 'no answer'}, "
        f"which is {'right' if passed else 'wrong'}."
    )
    return Report(passed, driver.session.version, text, outcome.log)
