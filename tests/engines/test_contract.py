"""What every engine must do. To put another under contract, add a line to `ENGINES`."""

import os
import sys

import pytest

from benchdesk.answers import rows
from benchdesk.answers.answer import yes_or_no
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.run.job import open_job
from tests.engines.installed import mowl_jars
from tests.engines.servers import PREFIX, needs, real_racer
from tests.engines.test_programs import ORE, program
from tests.engines.test_versions import rdf4j
from tests.sshd import THERE
from tests.support import GARDENS, SEEDLING, benchmark, pigeons, run, write


def engine(name, *marks, entry=None, lacks=(), **settings):
    """`entry` is what a benchmark lists, or a function of pytest's `request` that gives it.

    `lacks` names what it does not give: `cpu`, `memory`, `joins`, `version`, `load-time`.
    """
    return pytest.param((entry or name, set(lacks), settings), id=name, marks=marks)


def on_demand(wanted):
    return lambda request: request.getfixturevalue("installed")(wanted)[0]


def rdf4j_from_corese(request):
    request.getfixturevalue("installed")("corese")
    return rdf4j(request.getfixturevalue("tmp_path"))


def over_ssh(request):
    request.getfixturevalue("lab")
    return {"name": "far", "preset": "pellet", **THERE}


NO_RACER = pytest.mark.skipif(not os.environ.get("BENCHDESK_RACER"), reason="BENCHDESK_RACER")
ONCE = ["load-time", "memory"]  # a small program's peak is hidden by that of its starter
ENGINES = [
    engine("hermit", lacks=["joins"]),
    engine("pellet"),
    engine("rustdl", lacks=["load-time"]),
    engine("oxigraph"),
    engine("rdflib"),
    engine("konclude", needs("Konclude")),
    engine("konclude-once", needs("Konclude"), entry="konclude", lacks=ONCE, mode="cold"),
    engine("oxigraph-server", needs("oxigraph")),
    engine("virtuoso", needs("virtuoso-t")),
    engine("fuseki", needs("fuseki-server")),
    *(engine(name, entry=on_demand(name), lacks=["joins"]) for name in ("hermit-1.4", "openllet")),
    *(engine(name, entry=on_demand(name)) for name in ("corese", "oxigraph==0.4.11")),
    engine("jena", entry=lambda _: {"kind": "jena", "jars": str(mowl_jars())}),
    engine("rdf4j-jars", entry=rdf4j_from_corese),
    engine(
        "ore",
        needs("Konclude"),
        entry=program("ore", [ORE], protocol="ore"),
        lacks=[*ONCE, "version"],
    ),
    engine("ssh", entry=over_ssh),
    engine("racer", NO_RACER, entry=real_racer(), lacks=["cpu", "memory"]),
]

NS = "http://example.org/seedling#"
FILES = {
    "more files/fed.ttl": f"""@prefix : <{NS}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :Triffid a owl:Class ; rdfs:subClassOf :Fly, :Plant .
        :zoë a :Fly . :buzz a :Fly . :sam :eats :zoë, :buzz .""",
    "bad.ttl": SEEDLING.read_text() + ":sam a :Fly .",
    "junk.owl": "hello: world",
    "hard.ofn": pigeons(14),
}


def table(columns, *found):
    return rows.table(columns.split(), [[rows.iri(NS + n) for n in row.split()] for row in found])


def named(mapping):
    return {NS + key: [NS + name for name in value.split()] for key, value in mapping.items()}


def ask(text):
    return {"query": PREFIX + text}


TYPES = dict.fromkeys(["sam", "sally"], "Sundew Plant Carnivore")
TYPES |= dict.fromkeys(["zoë", "buzz"], "Fly Animal")
HIERARCHY = named({"Fly": "Animal", "Sundew": "Plant Carnivore"}) | {NS + "Triffid": [NOTHING]}
# A step, its answer after the second file, what a store says if that differs, and what it needs.
QUESTIONS = [
    ("consistency", yes_or_no(True), None, ""),
    ({"satisfiable": "Triffid"}, yes_or_no(False), None, ""),
    ({"satisfiable": "Sundew"}, yes_or_no(True), None, ""),
    ("classify", taxonomy(HIERARCHY), None, ""),
    ("realise", rows.realisation(named(TYPES)), None, ""),
    ({"instances": "Animal"}, rows.individuals([NS + "zoë", NS + "buzz"]), None, ""),
    (ask("SELECT ?x { ?x a :Carnivore }"), table("x", "sam", "sally"), table("x"), ""),
    (ask("SELECT ?x { ?x a :Fly }"), table("x", "zoë", "buzz"), None, ""),
    (ask("ASK { ?x a :Fly }"), yes_or_no(True), None, ""),
    (ask("ASK { ?x a :Fly, :Sundew }"), yes_or_no(False), None, ""),
    (ask("SELECT * { ?x :eats ?X }"), table("x X", "sam zoë", "sam buzz"), None, "joins"),
    (ask("SELECT ?x { ?x :eats ?y . ?y a :Fly }"), table("x", "sam", "sam"), None, "joins"),
    (ask("SELECT DISTINCT ?x { ?x :eats ?y }"), table("x", "sam"), None, "joins"),
]


class Subject:
    def __init__(self, folder, entry, lacks, settings):
        self.folder, self.entry, self.lacks, self.settings = folder, entry, lacks, settings
        write(folder, FILES)
        job = open_job(benchmark(folder, [entry], [{"load": SEEDLING}], **settings))
        (self.engine,) = job.engines
        self.infers = self.engine.abilities.infers

    def can(self, step):
        return self.engine.can(step if isinstance(step, str) else next(iter(step)))

    def run(self, steps, **settings):
        return run(self.folder, [self.entry], steps, **self.settings, **settings)


@pytest.fixture(params=ENGINES)
def subject(request, tmp_path):
    entry, lacks, settings = request.param
    return Subject(tmp_path, entry(request) if callable(entry) else entry, lacks, settings)


def test_every_repetition_gives_the_right_answers_with_its_measures(subject):
    asked = [q for q in QUESTIONS if subject.can(q[0]) and q[3] not in subject.lacks]
    first = ask("SELECT ?x { ?x a :Fly }") if subject.can("query") else {"instances": "Fly"}
    # The question between the loads finds what a reset leaves behind, and what a load loses.
    between = [first] if subject.can(first) else []
    steps = [{"load": SEEDLING}, *between, {"load": "more files/fed.ttl"}, *(q[0] for q in asked)]
    result = subject.run(steps, repetitions=2)
    assert [(m.status, m.message) for m in result.measurements if m.status != "ok"] == []
    expected = [(right if subject.infers else plain or right).value for _, right, plain, _ in asked]
    for repetition in (1, 2):
        found = [m for m in result.measurements if m.repetition == repetition]
        assert [m.answer_count for m in found[1 : 1 + len(between)]] == [0] * len(between)
        assert [m.answer for m in found[-len(asked) :]] == expected
        assert bool(found[0].wall_s) != ("load-time" in subject.lacks)
    for each in result.measurements[-len(asked) :]:
        assert each.wall_s > 0
        assert 0 not in (each.cpu_s, each.peak_bytes)
        if sys.platform == "linux":
            assert each.cpu_s or "cpu" in subject.lacks
            assert each.peak_bytes or "memory" in subject.lacks
    assert result.engines[0].version or "version" in subject.lacks


def test_junk_a_contradiction_and_a_timeout_each_end_with_their_input(subject):
    if subject.infers:
        steps = [{"instances": "Fly"}, "classify", "realise", ask("SELECT ?x { ?x a :Fly }")]
        steps = list(filter(subject.can, steps))
        middle = [{"load": "bad.ttl"}, "consistency", *steps, "reset", {"load": "hard.ofn"}]
        middle += [{"consistency": "", "timeout": "0.5 s"}]
        expected = [("ok", ""), ("ok", "false"), *[("ok", "inconsistent")] * len(steps), ("ok", "")]
        last, answer = "consistency", yes_or_no(True)
    else:
        endless = "SELECT (SUM(STRLEN(CONCAT(STR(?a), STR(?d), STR(?g), STR(?j)))) AS ?n) "
        endless += "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
        middle = [{"load": GARDENS / "garden-1.ttl"}, {"query": "SELECT nonsense {"}]
        middle += [{"query": endless, "timeout": "0.5 s"}]
        expected = [None, ("error", "")]
        last, answer = ask("SELECT ?x { ?x a :Sundew }"), table("x", "sam", "sally")
    result = subject.run(
        [{"load": "junk.owl"}, last, "reset", *middle, "reset", {"load": SEEDLING}, last]
    )
    found = [(m.status, m.answer) for m in result.measurements]
    assert found[:2] == [("error", ""), ("skipped", "")]
    assert [
        each if wish else None for each, wish in zip(found[2:-3], expected, strict=True)
    ] == expected
    assert found[-3] == ("timeout", "")
    assert found[-1] == ("ok", answer.value)
    assert all(m.wall_s is None for m in result.measurements if m.status != "ok")


def test_an_update_lasts_until_the_next_repetition(subject):
    if not subject.can("update"):
        pytest.skip("it has no updates")
    count = ask("SELECT ?x { ?x a :Sundew }")
    change = PREFIX + "DELETE { ?x a :Sundew } INSERT { :sue a :Sundew } WHERE { ?x a :Sundew }"
    result = subject.run([{"load": SEEDLING}, count, {"update": change}, count], repetitions=2)
    assert [m.answer_count for m in result.measurements] == [23, 2, 22, 1] * 2


@needs("Konclude")
@pytest.mark.usefixtures("lab")
def test_one_benchmark_gives_the_same_answers_on_every_sort_of_engine(tmp_path, corpus):
    far = {"name": "far", "preset": "pellet", **THERE}
    engines = ["rustdl", "hermit", "konclude", far, program("ore", [ORE], protocol="ore")]
    steps = [{"load": corpus / "ontologies" / "pizza.owl"}, "consistency", "classify", "realise"]
    result = run(tmp_path, engines, steps)
    assert [(m.status, m.message) for m in result.measurements if m.status != "ok"] == []
    assert [result.verdict(m) for m in result.measurements if m.answer] == ["correct"] * 15
    assert list(result.facts["hosts"]) == ["far"]
