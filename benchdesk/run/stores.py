"""A suite for RDF stores as an ordinary benchmark: LUBM, BSBM, or the user's own dumps."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchdesk.engines import catalogue
from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.generators.suites import SUITES, DataSet, read_scales
from benchdesk.paths import home
from benchdesk.plan import files, writer
from benchdesk.plan.expand import VARIABLE
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.model import Benchmark, EngineRef, Step
from benchdesk.run.patterns import read_answers, save_apart

OWN = "own"
USUAL = ("oxigraph", "rdflib", "corese", "virtuoso")
_LOAD_LIMIT = "1 h"
_FIELDS = (
    Field(
        "suite",
        "choice",
        "Suite",
        "LUBM's universities, BSBM's shop with its explore or its analytic (bi) queries, or your "
        "own dumps.",
        "lubm",
        (*SUITES, OWN),
    ),
    Field("engine", "words", "Stores", "More are installed or added under Engines."),
    Field(
        "scales",
        "words",
        "Scales",
        "Any of small, medium and large (about 0.1, 1 and 10 million triples), or numbers of "
        "universities (such as 0.5 or 5) or products.",
        "small medium",
    ),
    Field("seed", "count", "Seed", "The same seed gives the same data and queries.", "0", least=0),
    Field(
        "data",
        "files",
        "Data sets",
        "Each file is one data set, and so is each folder, whose files are loaded together.",
    ),
    Field("queries", "files", "Queries", "Files or a folder. Without any, only loading is timed."),
    Field(
        "inference",
        "choice",
        "Inference",
        "For stores that have it: off, on, or both side by side. 10 of LUBM's 14 queries need it, "
        "or need the inferences precomputed in the data, which suits every store.",
        "off",
        ("off", "on", "both", "precomputed"),
    ),
    Field(
        "timeout", "duration", "Time limit", "For each query. A failure costs this much.", "30 s"
    ),
    Field("repetitions", "count", "Repetitions", "How often every step is measured.", "5"),
    Field(
        "folder",
        "path",
        "Folder",
        "Where the benchmark and its data are written. If left out, among benchdesk's own files.",
    ),
)
FIELDS = {field.name: field for field in _FIELDS}


def fields_of(values: Values) -> list[Field]:
    """Those that bear on the chosen suite."""
    apart = ("scales", "seed") if values.get("suite") == OWN else ("data", "queries")
    return [field for field in _FIELDS if field.name not in apart]


def make_benchmark(values: Values, progress: Callable[[str], None], stop: threading.Event) -> Path:
    """Write the data, the queries and a benchmark of them. Nothing of the user's is replaced."""
    given = _read(values)
    suite, inference = given["suite"], given["inference"]
    if inference == "precomputed" and suite != "lubm":
        raise BenchdeskError("Inference: only LUBM can be precomputed.")
    engines = tuple(_engines(given["engine"], inference))
    asked = {field.name: values.get(field.name) or field.default for field in fields_of(values)}
    if suite == OWN:
        steps = tuple(_own_steps(given["data"], given["queries"]))
        name, about = "Own data sets", "Your own dumps, from the smallest up."
        folder = _folder(given["folder"], OWN)
    else:
        sets = [
            DataSet(suite, scale, given["seed"], inference == "precomputed")
            for scale in given["scales"]
        ]
        # A seed has a folder of its own, or an earlier benchmark would find other data.
        folder = _folder(given["folder"], SUITES[suite].data)
        within = folder / f"seed-{given['seed']}"
        steps = (_loop([each.write(within, progress, stop) for each in sets], folder),)
        name = SUITES[suite].title
        about = (
            f"{SUITES[suite].unit.capitalize()}: {', '.join(f'{s.scale:g}' for s in sets)}; "
            f"seed {given['seed']}. The data follows the published profile, and is not the "
            "reference data."
        )
    settings = {"name": name + f", inference {inference}" * (inference != "off")}
    settings |= {"description": about, "warmup": "1"}
    settings |= {key: str(asked[key]) for key in ("repetitions", "timeout")}
    return save_apart(writer.render(Benchmark(settings, engines, steps)), folder, suite)


def _read(values: Values) -> dict[str, Any]:
    given = read_answers(fields_of(values), values)
    if "scales" in given:
        try:
            given["scales"] = read_scales(SUITES[given["suite"]], given["scales"])
        except ValueError as error:
            raise BenchdeskError(f"Scales: {error}") from error
    return given


def _folder(chosen: str, name: str) -> Path:
    return files.locate(chosen, Path.cwd()) if chosen else home("stores", name)


def _engines(names: Sequence[str], inference: str) -> Iterator[EngineRef]:
    known = catalogue.known()
    wanted = [name.strip(",") for name in names] or [
        name for name in USUAL if not any(known[name].kind.problems(known[name]))
    ]
    engines = [catalogue.resolve(EngineRef(name), known, Path()) for name in wanted if name]
    if not engines:
        raise BenchdeskError("Stores: choose at least one.")
    switches = {engine.name: _switch(engine) for engine in engines}
    switched = inference in ("on", "both")
    if switched and not any(switches.values()) and not any(e.abilities.infers for e in engines):
        raise BenchdeskError(
            f"Inference: none of {', '.join(switches)} has any. Corese, Jena, RDF4J and Virtuoso "
            "do. For LUBM, precomputed works on every store."
        )
    for name, switch in switches.items():
        if not (switch and inference == "on"):
            yield EngineRef(name)
        if switch and switched:
            yield EngineRef(f"{name}-inference", {"preset": name, "inference": switch})


def _switch(engine: Engine) -> str:
    """The value that turns on the strongest inference that it has, unless it infers as it is."""
    field = engine.kind.fields.get("inference")
    if field is None or engine.abilities.infers:
        return ""
    return field.choices[-1] if field.choices else "on" * bool(engine.get("inference-prefix"))


def _load(entry: str | tuple[str, ...]) -> Step:
    return Step("load", {"load": entry, "timeout": _LOAD_LIMIT})


def _loop(written: list[tuple[Path, Path]], folder: Path) -> Step:
    data = tuple(file.relative_to(folder).as_posix() for file, _ in written)
    file, queries = written[0]
    asked = queries.relative_to(folder).as_posix().replace(file.stem, "${file_name}")
    body = (Step("reset"), _load("$file"), Step("query", {"query": f"{asked}/"}))
    return Step("for-each", {"for-each": data if data[1:] else data[0]}, body)


def _own_steps(data: Sequence[str], queries: Sequence[str]) -> Iterator[Step]:
    if not data:
        raise BenchdeskError("Data sets: choose the files or folders of your dumps.")
    here, sets = Path.cwd(), []
    for entry in data:
        found = files.find([entry], here)
        sets += [found] if files.locate(entry, here).is_dir() else [[file] for file in found]
    sets.sort(key=lambda each: sum(file.stat().st_size for file in each))
    asked = tuple(map(str, files.find(queries, here, lists=False)))
    every = [*(str(file) for each in sets for file in each), *asked]
    if dollars := list(filter(VARIABLE.search, every)):
        raise BenchdeskError(f"A benchmark would take the $ in {dollars[0]} for a loop's variable.")
    for each in sets:
        yield from (Step("reset"), _load(tuple(map(str, each)) if each[1:] else str(each[0])))
        if asked:
            yield Step("query", {"query": asked if asked[1:] else asked[0]})
