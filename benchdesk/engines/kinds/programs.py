"""Reasoners that are programs: any with patterns for its output, or a wrapper for a harness."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchdesk.engines import reasoner_dat
from benchdesk.engines.adapters import commands
from benchdesk.engines.kinds import devices
from benchdesk.engines.model import Abilities, Engine, EngineKind
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.conjunctive import Entities
from benchdesk.plan import datasets
from benchdesk.plan.fields import Field, canonical_name

_TASK_WORDS = {
    "consistency": "consistency",
    "classify": "classification",
    "realise": "realisation",
    "satisfiable": "satisfiability",
    "match": "matchmaking",
}
_TASKS = {
    "plain": tuple(_TASK_WORDS),
    "evowluator": ("consistency", "classify", "match"),
    "ore": ("consistency", "classify", "realise", "satisfiable"),
    "2013": ("consistency", "classify", "satisfiable"),
}
_DIALECTS = {"plain": (), "evowluator": ("master", "dev"), "ore": ("2013", "2015")}
_SYNTAXES = ("functional", "owlxml")  # no RDF unless asked for: reasoners misread it in silence
_READABLE = (*datasets.SYNTAXES, "ntriples")
# evOWLuator's spelling
_META = {f"<{name}_meta_arg>": f"${{{name}}}" for name in ("input", "output", "request")}
_NEEDED = {"consistency": [], "satisfiable": ["class"], "match": ["request"]}
_REQUEST_WORD = re.compile(r"(\S*[=:])?\$(request|\{request\})")  # left out in other tasks
_PATTERNS = ("yes-pattern", "no-pattern", "time-pattern", "error-pattern")


def _settled(engine: Engine) -> Engine:
    """With what its `reasoner.dat` says, wherever the engine itself says nothing."""
    if not engine.get("reasoner-dat"):
        return engine
    described = reasoner_dat.read(Path(engine.get("reasoner-dat"))).values
    own = {name: value for name, value in engine.values.items() if value and name != "reasoner-dat"}
    return replace(engine, values={**described, **own})


def _abilities(engine: Engine) -> Abilities:
    try:
        engine = _settled(engine)
    except BenchdeskError:  # `_problems` reports it
        engine = replace(engine, values={"protocol": "ore"})
    usual = _TASKS.get(engine.get("dialect"), _TASKS[engine.get("protocol")])
    tasks = {canonical_name(task) for task in engine.get("tasks") or usual} & _TASK_WORDS.keys()
    if devices.is_device(engine):
        tasks &= devices.tasks(engine)
    elif not engine.get("tasks"):
        tasks |= {task for task in _TASK_WORDS if engine.get(f"{task}-as")}
        # The program must be told enough, or it would answer another question than was asked.
        tasks = {task for task in tasks if _is_told(engine, task)}
    syntaxes = engine.get("syntaxes") or _SYNTAXES
    return Abilities(frozenset({"load", *tasks}), syntaxes, infers=True, adds=False)


def _is_told(engine: Engine, task: str) -> bool:
    words = _command(engine, task)
    own = words != _command(engine, "classify" if task == "consistency" else "consistency")
    return own and _needed(task) <= commands.names_in(words)


def _needed(task: str) -> set[str]:
    return {"input", *_NEEDED.get(task, ["output"])}


def _command(engine: Engine, task: str) -> list[str]:
    """The words for a task, with the variables that only the worker can fill in."""
    words = list(engine.get("command"))
    old = engine.get("dialect") == "2013"
    if engine.get("protocol") == "ore" and "input" not in commands.names_in(words):
        if (engine.get("arguments") or ("3" if old else "5")) == "5":
            words += ["$timeout_ms", "$memory_bytes"]
        words += ["$task", "$input", "$output", *(["$class"] if task == "satisfiable" else [])]
    usual = "sat" if old and task == "satisfiable" else _TASK_WORDS[task]
    meaning = engine.get(f"{task}-as") or (usual,)
    words = [part for word in words for part in (meaning if word == "$task" else [word])]
    words = commands.fill(words, {"task": " ".join(meaning)})
    words = [re.sub("|".join(_META), lambda found: _META[found[0]], word) for word in words]
    return words if task == "match" else [w for w in words if not _REQUEST_WORD.fullmatch(w)]


def _translate(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task not in _TASK_WORDS:
        return request
    settled = _settled(engine)
    described = {
        name: value for name, value in settled.options.items() if value != engine.options[name]
    }
    detail: dict[str, Any] = {"command": _command(settled, request.task), "options": described}
    detail["task"] = " ".join(engine.get(f"{request.task}-as")) or _TASK_WORDS[request.task]
    if entities and request.task == "realise":
        detail["individuals"] = any(each.kind == "individual" for each in entities())
    if entities and request.task == "classify" and engine.get("taxonomy") == "text":
        detail["classes"] = [each.iri for each in entities() if each.kind == "class"]
    return request._replace(detail=json.dumps(detail))


def _problems(engine: Engine) -> Iterator[tuple[str, str]]:
    if engine.get("reasoner-dat") and engine.get("ssh"):
        yield "A reasoner.dat is read on this machine.", "Give the command as it is on the host."
        return
    try:
        engine = _settled(engine)
    except BenchdeskError as error:
        yield str(error), "Correct it, or give a command in its place."
        return
    if not engine.get("command"):
        yield "Command is not filled in.", "Write one, or name a reasoner.dat."
        return
    yield from _pattern_problems(engine)
    protocol, tasks = engine.get("protocol"), sorted(engine.abilities.tasks - {"load"})
    for name, given, known in (
        ("task", map(canonical_name, engine.get("tasks")), tuple(_TASK_WORDS)),
        ("syntax", engine.get("syntaxes"), _READABLE),
        (f"dialect of {protocol}", filter(None, [engine.get("dialect")]), _DIALECTS[protocol]),
    ):
        for word in (word for word in given if word not in known):
            yield f"There is no {name} '{word}'.", f"There are: {', '.join(known) or 'none'}."
    if devices.is_device(engine):
        yield from devices.problems(engine)
        return
    if engine.get("java-options") and not commands.is_java(engine.get("command")):
        yield "Java options reach only a jar or $java.", "Put them into the script."
    if not tasks or len({tuple(_command(engine, task)) for task in tasks}) < len(tasks):
        fix = "Write $task and $input in it, or name its one task under 'tasks'."
        yield "The command does not tell the program what to do.", fix
    for task in tasks:
        for name in sorted(_needed(task) - commands.names_in(_command(engine, task))):
            yield f"The command for '{task}' has no ${name}.", f"Add ${name}."


def _pattern_problems(engine: Engine) -> Iterator[tuple[str, str]]:
    for name in _PATTERNS:
        try:
            groups = re.compile(engine.get(name)).groups
        except re.error as error:
            yield f"The {name} is no regular expression: {error}.", "Correct it."
            continue
        if name == "time-pattern" and engine.get(name) and not groups:
            yield "The time-pattern has no group.", r"Bracket the number: took ([\d.]+) ms"
    if bool(engine.get("yes-pattern")) != bool(engine.get("no-pattern")):
        yield "Silence must not count as an answer.", "Give both yes-pattern and no-pattern."


_FIELDS = (
    Field(
        "command",
        "words",
        "Command",
        "A program or jar and its arguments, with $task, $input, $output, $class and $request.",
        runs_code=True,
    ),
    Field(
        "protocol",
        "choice",
        "Protocol",
        "How it is called and how it answers.",
        "plain",
        ("plain", "evowluator", "ore"),
    ),
    Field(
        "reasoner-dat",
        "path",
        "reasoner.dat",
        "ORE's description of a wrapper, in place of the command and the protocol.",
        runs_code=True,
    ),
    Field(
        "directory",
        "path",
        "Working folder",
        "Where it starts. The benchmark's folder if left out.",
        runs_code=True,
    ),
    Field(
        "version-command",
        "words",
        "Command for its version",
        "The first line that this prints is kept with each run.",
        runs_code=True,
    ),
    Field("tasks", "words", "Tasks", f"Those that it can do, of: {', '.join(_TASK_WORDS)}."),
    Field("syntaxes", "words", "Syntaxes", "Those that it reads. Any other becomes the first."),
    Field("java-options", "words", "Java options", "For a jar, such as -Xss16m.", runs_code=True),
    Field(
        "dialect",
        "choice",
        "Dialect",
        "ORE's year, or evOWLuator's branch.",
        choices=(*_DIALECTS["ore"], *_DIALECTS["evowluator"]),
    ),
    Field(
        "arguments",
        "choice",
        "Arguments of an ORE wrapper",
        "With 5, the limits of time and memory come first. 2015 has 5 and 2013 has 3.",
        choices=("3", "5"),
    ),
    Field(
        "taxonomy",
        "choice",
        "Hierarchy",
        "The result of classifying: an ontology, or evOWLuator's indented text.",
        "ontology",
        ("ontology", "text"),
    ),
    *(
        Field(
            f"{task}-as",
            "words",
            f"$task for {task}",
            f"The words that stand for $task, if not '{word}'.",
            runs_code=True,
        )
        for task, word in _TASK_WORDS.items()
    ),
    Field(
        "yes-pattern", "text", "Pattern for yes", "A regular expression for a line that says yes."
    ),
    Field("no-pattern", "text", "Pattern for no", "A regular expression for a line that says no."),
    Field(
        "error-pattern",
        "text",
        "Pattern for failure",
        "A regular expression for a line that makes the step an error.",
    ),
    Field(
        "time-pattern",
        "text",
        "Pattern for its own time",
        "A regular expression whose first group is the time that it reports.",
    ),
    Field(
        "time-unit",
        "choice",
        "Unit of its own time",
        "Of that group.",
        "ms",
        ("ns", "us", "ms", "s"),
    ),
    *devices.FIELDS,
)

DECLARED = (
    EngineKind(
        "program",
        "Program",
        "A reasoner that is started for each step, such as a wrapper for ORE or evOWLuator.",
        "benchdesk.engines.adapters.devices:adapter",
        _abilities,
        _FIELDS,
        _translate,
        _problems,
    ),
)
