"""A study in the manner of evOWLuator, on one of its data sets, as an ordinary benchmark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchdesk.engines import catalogue
from benchdesk.errors import BenchdeskError, nearest
from benchdesk.paths import bundled, file_stem, home
from benchdesk.plan import datasets, files, writer
from benchdesk.plan.expand import VARIABLE
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.model import Benchmark, EngineRef, Step
from benchdesk.plan.settings import SETTINGS
from benchdesk.run.patterns import read_answers, save_apart

NAME = "evOWLuator study"
SAMPLE = bundled("resources", "samples", "market")
USUAL = ("hermit", "pellet", "rustdl")
TASKS = {"matchmaking": "match", "classification": "classify", "consistency": "consistency"}
PROGRAM = "program"
_FIELDS = (
    Field(
        "data",
        "path",
        "Data set",
        "The folder that has one folder for each syntax. If left out, a small sample.",
    ),
    Field(
        "task",
        "choice",
        "Task",
        "Auto is matchmaking if the data set has requests, and otherwise classification.",
        "auto",
        ("auto", *TASKS, "all"),
    ),
    Field(
        "engine",
        "words",
        "Reasoners",
        "More are installed or added under Engines.",
        " ".join(USUAL),
    ),
    Field(
        "program",
        "words",
        "A program besides",
        "One that speaks evOWLuator's protocol, such as: ./reason $task $input $output $request",
    ),
    SETTINGS["reference"],
    Field(
        "syntax",
        "choice",
        "Syntax",
        "With best, each reasoner gets the files in a syntax that it reads. Any other is "
        "converted for those that cannot read it.",
        "best",
        ("best", *datasets.SYNTAXES[:5]),
    ),
    replace(
        SETTINGS["mode"],
        default="cold",
        help="Cold starts a new process every time, as evOWLuator does. Warm keeps it running.",
    ),
    SETTINGS["repetitions"],
    SETTINGS["timeout"],
    Field(
        "folder",
        "path",
        "Folder",
        "Where the benchmark is written. If left out, among benchdesk's own files.",
    ),
)
FIELDS = {field.name: field for field in _FIELDS}


def make_benchmark(values: Values) -> Path:
    """Write the benchmark. Nothing of the user's is replaced."""
    given = read_answers(_FIELDS, values)
    data = files.locate(given["data"], Path.cwd()) if given["data"] else SAMPLE
    members, entry = _members(data), data
    if given["syntax"] != "best":
        there = datasets.syntaxes(data)
        if not files.within(entry := there.get(given["syntax"], data / given["syntax"])):
            raise BenchdeskError(
                f"{data} has no files in {given['syntax']}. It has: {', '.join(there)}."
            )
    if VARIABLE.search(str(data)):
        raise BenchdeskError(f"A benchmark would take the $ in {data} for a loop's variable.")
    tasks = _tasks(given["task"], data, members)
    engines = tuple(_engines(given, tasks))
    if not engines:
        raise BenchdeskError("Reasoners: choose at least one, or give a program.")
    what = next(word for word, task in TASKS.items() if task == tasks[0])
    settings = {
        "name": f"{'All tasks' if tasks[1:] else what.capitalize()} on {data.resolve().name}"
    }
    settings |= {"mode": given["mode"], "warmup": "0" if given["mode"] == "cold" else "1"}
    settings |= {
        key: str(values.get(key) or FIELDS[key].default) for key in ("repetitions", "timeout")
    }
    settings |= {"energy": "on"} | _reference(given["reference"], engines)
    folder = files.locate(given["folder"], Path.cwd()) if given["folder"] else home("evowluator")
    named = entry.relative_to(folder) if entry.is_relative_to(folder) else entry
    steps = tuple(_loop(named.as_posix(), task) for task in tasks)
    return save_apart(
        writer.render(Benchmark(settings, engines, steps)), folder, file_stem(data.resolve().name)
    )


def _tasks(chosen: str, data: Path, members: Sequence[Path]) -> list[str]:
    matchable = any(map(datasets.requests_of, members))
    possible = [task for task in TASKS.values() if matchable or task != "match"]
    if chosen not in TASKS:
        return possible if chosen == "all" else possible[:1]
    if TASKS[chosen] not in possible:
        place = data / "requests" / members[0].stem / "SYNTAX"
        raise BenchdeskError(f"{data} has no requests. Put them into folders such as {place}.")
    return [TASKS[chosen]]


def _members(data: Path) -> list[Path]:
    if found := datasets.members(data):
        return list(found)
    if not data.is_dir():
        raise BenchdeskError(f"There is no folder {data}.")
    if datasets.syntaxes(data) and (strays := datasets.strays(data)):
        raise BenchdeskError(f"{strays[0]} is in no syntax's folder. Move it into one, or away.")
    near = [each for each in (data.parent, *sorted(data.glob("*/"))) if datasets.members(each)]
    advice = f" Did you mean {' or '.join(map(str, near[:3]))}?" if near else ""
    raise BenchdeskError(
        f"{data} is no data set: it has no files in a folder called "
        f"{', '.join(datasets.SYNTAXES[:-1])} or {datasets.SYNTAXES[-1]}.{advice}"
    )


def _engines(given: dict[str, Any], tasks: Sequence[str]) -> Iterator[EngineRef]:
    known = catalogue.known()
    for name in dict.fromkeys(filter(None, (name.strip(",") for name in given["engine"]))):
        yield EngineRef(catalogue.resolve(EngineRef(name), known, Path()).name)
    if command := given["program"]:
        # The benchmark is written elsewhere, and the command's paths start from here.
        values: Values = {"kind": "program", "protocol": "evowluator", "command": command}
        values = {**values, "directory": str(Path.cwd())}
        program = catalogue.resolve(EngineRef(PROGRAM, values), known, Path())
        if not any(map(program.can, tasks)):
            raise BenchdeskError(
                "The program's command needs $task and $input, with $output for classification "
                "and $request for matchmaking."
            )
        yield EngineRef(PROGRAM, values)


def _reference(name: str, engines: Sequence[EngineRef]) -> dict[str, str]:
    names = [each.name for each in engines]
    if name not in names:  # as with engines, letter case does not matter
        name = {each.casefold(): each for each in names}.get(name.casefold(), name)
    if name and name not in names:
        meant = nearest(name, names)
        advice = f"Did you mean {meant}?" if meant else f"They are: {', '.join(names)}."
        raise BenchdeskError(f"The reference {name} is not among the reasoners. {advice}")
    return {"reference": name} if name else {}


def _loop(entry: str, task: str) -> Step:
    """Each task starts fresh, so that none profits from another's work."""
    asking = Step(task, {"match": "$request"} if task == "match" else {})
    body: tuple[Step, ...] = (Step("reset"), Step("load", {"load": "$file"}), asking)
    if task == "match":  # or the second request would meet a process that the first has warmed
        body = (Step("for-each", {"for-each": "$requests", "as": "request"}, body),)
    return Step("for-each", {"for-each": entry}, body)
