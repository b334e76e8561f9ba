"""The engines that can be named: the presets in `servers/`, and the user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchdesk.engines import factories
from benchdesk.engines.install import places
from benchdesk.engines.install.offers import OFFERS
from benchdesk.engines.kinds.registry import KINDS
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError, nearest
from benchdesk.paths import bundled, home, write_text
from benchdesk.plan import reader, writer
from benchdesk.plan.checks import value_problems
from benchdesk.plan.fields import Value
from benchdesk.plan.files import natural_key
from benchdesk.plan.model import Benchmark, EngineRef, Problem


class EngineError(BenchdeskError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(f"{each.message} {each.fix}" for each in problems))
        self.problems = problems


def settings_file() -> Path:
    return home("engines.yaml")


def presets() -> dict[str, Engine]:
    return _presets(home())


@cache
def _presets(_: Path) -> dict[str, Engine]:
    """For each home, since that is where the presets that are installed on demand lead."""
    files = sorted(bundled("servers").glob("*.yaml"), key=lambda file: natural_key(file.stem))
    return {engine.name: engine for file in files for engine in _read(file, {})}


def own() -> dict[str, Engine]:
    file = settings_file()
    return {engine.name: engine for engine in _read(file, presets())} if file.exists() else {}


def known() -> dict[str, Engine]:
    return presets() | own()


def save(refs: Sequence[EngineRef]) -> None:
    """Make these the user's own engines. What the user wrote in the file by hand is kept."""
    file = settings_file()
    before = reader.read(file)[0] if file.exists() else Benchmark()
    write_text(file, writer.apply(replace(before, engines=tuple(refs))).text)


def own_refs() -> tuple[EngineRef, ...]:
    own()  # refuses a damaged file, which must not be written over
    return reader.read(settings_file())[0].engines if settings_file().exists() else ()


def _read(file: Path, bases: dict[str, Engine]) -> Iterator[Engine]:
    """A file of engines is a benchmark with no steps."""
    content, problems = reader.read(file)
    try:
        if not problems:
            yield from (resolve(ref, bases, file.parent) for ref in content.engines)
            return
    except EngineError as error:
        problems = error.problems
    raise BenchdeskError("\n".join(problem.describe(file) for problem in problems))


def resolve(ref: EngineRef, engines: dict[str, Engine], folder: Path) -> Engine:
    """The engine that `ref` names or defines."""
    values = dict(ref.values)
    kind_name, preset = values.pop("kind", ""), values.pop("preset", ref.name)
    if kind_name:
        kind = KINDS.get(str(kind_name).lower())
        if kind is None:
            raise _unknown(ref, "kind of engine", str(kind_name), list(KINDS))
    else:
        by_name = {name.casefold(): engine for name, engine in engines.items()}
        base = engines.get(str(preset)) or by_name.get(str(preset).casefold())
        if base is None:
            raise _unknown(ref, "engine", str(preset), list(engines))
        if not ref.values:
            return base
        kind, values = base.kind, {**base.values, **values}
    if "jars" in values:
        values["jars"] = _with_folders(values["jars"])
    found = "factory" in kind.fields and bool(values.get("jars")) and not values.get("factory")
    if found:
        try:
            values["factory"] = factories.choose(Engine("", kind, values, folder).get("jars"))
        except BenchdeskError as error:
            raise EngineError([Problem(ref.line, f"Engine {ref.name}: {error}", "")]) from error
    problems = [
        Problem(ref.line, f"Engine {ref.name}: {message}", fix)
        for _, message, fix in value_problems(values, kind.fields, "name", "kind", "preset")
    ]
    if problems:
        raise EngineError(problems)
    if (found or "factory" in ref.values) and not ref.values.get("family"):
        # Or a HermiT that is added from its jars would be a second vote for HermiT's answers.
        values["family"] = factories.family(str(values["factory"]))
    return Engine(ref.name, kind, values, folder)


def _with_folders(jars: Value) -> Value:
    if isinstance(jars, tuple):
        return tuple(str(_with_folders(entry)) for entry in jars)
    name = jars.removeprefix(places.PREFIX)
    return jars if name == jars else str(places.folder_of(name))


def _unknown(ref: EngineRef, what: str, name: str, names: list[str]) -> EngineError:
    meant = nearest(name, names)
    fix = f"Did you mean '{meant}'?" if meant else f"There are: {', '.join(names)}."
    library, _, version = name.partition("-")
    if library in OFFERS and OFFERS[library].any_version and version[:1].isdigit():
        fix = (
            "Add that version under Engines, or run: benchdesk engines install "
            f"{library}=={version}"
        )
    return EngineError([Problem(ref.line, f"There is no {what} '{name}'.", fix)])
