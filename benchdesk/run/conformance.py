"""The W3C's OWL 2 conformance tests as an ordinary benchmark, and the table of who passed."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.imports import CATALOG
from benchdesk.inputs.rdf import OWL, RDF, RDFS
from benchdesk.inputs.w3c import Case, read_cases
from benchdesk.paths import home, write_text
from benchdesk.plan import writer
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.model import Benchmark, EngineRef, Step
from benchdesk.results import judging, summary
from benchdesk.results.run import Run
from benchdesk.units import format_seconds

NAME = "OWL 2 conformance"
FILTERS = (
    Field(
        "status",
        "choice",
        "Status",
        "How far the working group got with a test.",
        "approved",
        ("approved", "proposed", "extracredit", "any"),
    ),
    Field(
        "profile",
        "choice",
        "Profile",
        "The language that a test stays within.",
        "dl",
        ("dl", "el", "ql", "rl", "full"),
    ),
    Field(
        "semantics",
        "choice",
        "Semantics",
        "Those under which a test holds.",
        "direct",
        ("direct", "rdf-based", "any"),
    ),
)
KINDS = {
    ("consistency", "true"): "consistency",
    ("consistency", "false"): "inconsistency",
    ("entails", "true"): "entailment",
    ("entails", "false"): "non-entailment",
}
_TRUTHS = {
    "consistency": "the ontology is consistent",
    "inconsistency": "the ontology is inconsistent",
    "entailment": "the conclusion follows",
    "non-entailment": "the conclusion does not follow",
}
HEADERS = ("Test", "Kind", "Engine", "Expected", "Result", "Loading", "Reasoning", "Cause")
KEY = (
    "A test is passed if every question in it is. ERROR: the engine refused it. "
    "UNKNOWN: a limit, a crash, or not supported."
)


def make_benchmark(file: Path, engines: Sequence[str], values: Values) -> Path:
    """Unpack the tests that pass the filters in `values`, and write a benchmark of them."""
    status, profile, semantics = (field.read(values) for field in FILTERS)
    cases = [
        case
        for case in read_cases(file)
        if status in ("any", case.status)
        and profile in case.profiles
        and semantics in {"any", *case.semantics}
    ]
    folder = home(
        "conformance",
        hashlib.sha256(repr([(c.name, c.premise) for c in cases]).encode()).hexdigest()[:12],
    )
    steps = [step for number, case in enumerate(cases, 1) for step in _steps(case, folder, number)]
    if not steps:
        raise BenchdeskError(f"No test in {file.name} is {status}, {profile} and {semantics}.")
    settings = {"name": NAME, "description": f"{file.name}: {status}, {profile}, {semantics}"}
    settings |= {"warmup": "0", "repetitions": "1", "timeout": str(values.get("timeout") or "60 s")}
    target = folder / "conformance.ben"
    write_text(
        target, writer.render(Benchmark(settings, tuple(map(EngineRef, engines)), tuple(steps)))
    )
    return target


def _steps(case: Case, folder: Path, number: int) -> Iterator[Step]:
    place = f"{number:03}"

    def unpacked(role: str, text: str) -> str:
        name = f"{place}/{re.sub(r'[^A-Za-z0-9.-]+', '-', case.name)[:80]}{role}.owl"
        (folder / place).mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(_never_empty(text), "utf-8")
        return name

    asked = [
        *(("consistency", "", "true"),) * ("ConsistencyTest" in case.types),
        *(("consistency", "", "false"),) * ("InconsistencyTest" in case.types),
        *(("entails", case.conclusion, "true"),) * ("PositiveEntailmentTest" in case.types),
        *(("entails", case.non_conclusion, "false"),) * ("NegativeEntailmentTest" in case.types),
    ]
    if not case.premise or not asked:
        return
    entries = (
        f"<uri name={quoteattr(iri)} "
        f"uri={quoteattr(quote(Path(unpacked(f'-import{n}', text)).name))}/>"
        for n, (iri, text) in enumerate(case.imports.items())
    )
    if listed := "".join(entries):
        write_text(folder / place / CATALOG, f"<catalog>{listed}</catalog>")
    yield Step("reset")
    yield Step("load", {"load": unpacked("", case.premise), "label": case.name})
    for task, text, right in asked:
        argument = {task: unpacked(f"-{right}", text)} if task == "entails" else {}
        yield Step(task, {**argument, "expect": right, "label": case.name})


def _never_empty(text: str) -> str:
    """With a tautology added. Some tests have no axioms on purpose, which we take for a mistake."""
    if not text.lstrip().startswith("<"):
        body, bracket, rest = text.rpartition(")")
        return f"{body}\nSubClassOf(<{OWL}Nothing> <{OWL}Thing>)\n{bracket}{rest}"
    tautology = (
        f'<r:Description xmlns:r="{RDF}" xmlns:s="{RDFS}" r:about="{OWL}Nothing">'
        f'<s:subClassOf r:resource="{OWL}Thing"/></r:Description>'
    )
    text = re.sub(r"(<([\w.-]+:)?RDF\b[^>]*)/>\s*$", r"\1></\2RDF>", text)
    return re.sub(r"(</([\w.-]+:)?RDF>\s*)$", lambda end: tautology + end[0], text)


class Outcome(NamedTuple):
    """In the terms of SEALS: TRUE or FALSE; ERROR if it cannot be read; else UNKNOWN."""

    test: str
    kind: str
    engine: str
    expected: str
    result: str
    passed: bool
    load_s: float | None
    reasoning_s: float | None
    message: str

    @property
    def cells(self) -> list[str]:
        """Under `HEADERS`."""
        return [
            *(self.test, self.kind, self.engine, self.expected),
            f"{self.result}\N{NO-BREAK SPACE}{'✓' if self.passed else '✗'}",
            *map(format_seconds, (self.load_s, self.reasoning_s)),
            "" if self.passed else self.message,
        ]


def is_conformance(run: Run) -> bool:
    return run.name == NAME and bool(run.actions) and all(action.label for action in run.actions)


def outcomes(run: Run) -> list[Outcome]:
    cells = summary.cells(run)
    loads = {(c.action.sequence, c.engine.id): c for c in cells if c.action.task == "load"}
    found = []
    for cell in cells:
        right = judging.known(run.facts, cell.action.id, bool(cell.engine.infers))
        if right is None or (kind := KINDS.get((cell.action.task, right.answer))) is None:
            continue
        load, last = loads[cell.action.sequence, cell.engine.id], cell.measurements[-1]
        failed = load if load.status != "ok" else cell
        result = "ERROR" if failed.status == "error" else "UNKNOWN"
        if last.answer:
            result = "FALSE" if last.answer == "false" else "TRUE"
        expected, message = right.answer.upper(), " ".join(failed.messages)
        if last.answer and result != expected:
            message = f"Wrong: in fact {_TRUTHS[kind]}. {message}".strip()
        asked = cell.action.label, kind, cell.engine.name, expected
        times = load.median_s, cell.median_s
        found.append(Outcome(*asked, result, result == expected, *times, message))
    return found


def pass_table(found: Sequence[Outcome], of: str = "/") -> tuple[list[str], list[list[str]]]:
    """A row for each engine. A test is passed if every question in it is."""
    rows = []
    for engine in dict.fromkeys(each.engine for each in found):
        own = [each for each in found if each.engine == engine]
        tests = {each.test: each for each in own}
        failed = {each.test for each in own if not each.passed}
        kinds = [[each.passed for each in own if each.kind == kind] for kind in KINDS.values()]
        misses = Counter(each.result for each in own if not each.passed)
        rows.append(
            [
                engine,
                f"{len(tests) - len(failed)}{of}{len(tests)}",
                *(f"{sum(each)}{of}{len(each)}" for each in kinds),
                *map(str, (misses["TRUE"] + misses["FALSE"], misses["ERROR"], misses["UNKNOWN"])),
                format_seconds(sum(each.load_s or 0 for each in tests.values()) or None),
                format_seconds(sum(each.reasoning_s or 0 for each in own) or None),
            ]
        )
    titles = [kind.capitalize() for kind in KINDS.values()]
    return [
        "Engine",
        "Tests passed",
        *titles,
        "Wrong",
        "ERROR",
        "UNKNOWN",
        "Loading",
        "Reasoning",
    ], rows
