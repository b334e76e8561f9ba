"""The five engines that need no installation, for real."""

import csv
import hashlib

import pytest

from benchdesk.answers.taxonomy import closure
from tests.support import GARDENS, SEEDLING, of, pigeons, run, statuses, write

REASONERS = ["hermit", "pellet", "rustdl"]
STORES = ["oxigraph", {"name": "disk", "preset": "oxigraph", "storage": "disk"}, "rdflib"]
PREFIX = "PREFIX : <http://example.org/seedling#> "


def answers(result, engine):
    return [m.answer if m.answer_count is None else m.answer_count for m in of(result, engine)]


def test_reasoners_agree_on_every_task(tmp_path):
    write(
        tmp_path,
        {
            "more.ofn": (
                "Prefix(:=<http://example.org/seedling#>) Ontology(SubClassOf(:Triffid :Fly) "
                "SubClassOf(:Triffid :Plant))"
            )
        },
    )
    steps = [{"load": [SEEDLING, "more.ofn"]}, "consistency", {"satisfiable": "sun dew"}]
    steps += [{"satisfiable": "Triffid"}, "classify", "realise", {"instances": "Carnivore"}]
    result = run(tmp_path, REASONERS, steps)
    for engine in REASONERS:
        assert answers(result, engine) == ["", "", "true", "true", "false", 3, 6, 2]
    assert {result.verdict(each) for each in result.measurements if each.answer} == {"correct"}
    assert [engine.version[:3] for engine in result.engines[:2]] == ["1.3", "2.3"]


def test_an_inconsistent_ontology_is_an_answer_and_not_an_error(tmp_path):
    write(tmp_path, {"bad.ttl": SEEDLING.read_text() + ":sam a :Fly ."})
    steps = [{"load": "bad.ttl"}, "consistency", "classify", "realise", {"instances": "Fly"}]
    result = run(tmp_path, REASONERS, [*steps, {"satisfiable": "Fly"}])
    for engine in REASONERS:
        assert answers(result, engine) == ["", "false", *["inconsistent"] * 4], engine


def test_the_factory_class_is_found_and_with_it_the_family(tmp_path):
    again = {"name": "again", "kind": "owlapi", "jars": "package:owlready2/hermit/HermiT.jar"}
    result = run(tmp_path, ["hermit", again], [{"load": SEEDLING}, "classify"])
    assert answers(result, "again") == ["", 3]
    assert result.verdict(result.measurements[-1]) == "unchecked"


def test_pellet_refuses_a_query_about_annotations_rather_than_find_nothing(tmp_path):
    query = "PREFIX s: <http://www.w3.org/2000/01/rdf-schema#> SELECT * { ?x s:label ?name }"
    result = run(tmp_path, ["pellet"], [{"load": SEEDLING}, {"query": query}])
    assert statuses(result, "pellet") == ["ok", "unsupported"]


def test_retrieval_is_not_called_wrong_for_leaving_out_anonymous_individuals(tmp_path):
    write(tmp_path, {"a.ttl": SEEDLING.read_text() + ":sam :eats [ a :Fly ] ."})
    steps = [
        {"load": "a.ttl"},
        {"query": PREFIX + "SELECT ?x { ?x a :Fly }"},
        {"instances": "Fly"},
        "realise",
    ]
    result = run(tmp_path, ["hermit", "pellet"], steps)
    assert [result.verdict(m) for m in of(result, "hermit")[1:]] == [
        "incomplete",
        "correct",
        "correct",
    ]


def test_where_nothing_is_inferred_pellet_answers_any_query_as_a_store_does(tmp_path):
    facts = (
        ":age a owl:DatatypeProperty . :likes a owl:ObjectProperty . :a a :P ; :age 1 ; :likes :b ."
    )
    facts += ":b a :P ; :age 2 ; :likes :c . :c a :P ; :age 2 . :d a :P ."
    write(tmp_path, {"a.ttl": SEEDLING.read_text() + facts})
    queries = [
        "SELECT (COUNT(*) AS ?n) { ?s a :P }",
        "SELECT (MAX(?a) AS ?m) { ?s :age ?a }",
        "SELECT ?a { ?s :age ?a } GROUP BY ?a",
        "SELECT ?a { ?s :age ?a } GROUP BY ?a HAVING (COUNT(*) > 1)",
        "SELECT ?s { ?s a :P } VALUES ?s { :a }",
        "SELECT (?a + 1 AS ?next) { ?s :age ?a }",
        "SELECT ?a { ?s :age ?a }",
        "SELECT DISTINCT ?a { ?s :age ?a }",
        "SELECT * { ?s a :P OPTIONAL { ?s :age ?a } } ORDER BY DESC(?a) ?s LIMIT 3",
        "SELECT ?s { ?s a :P FILTER NOT EXISTS { ?s :likes ?o } }",
        "SELECT ?s { { ?s :age 1 } UNION { ?s :likes :c } MINUS { ?s :likes :b } }",
        "SELECT ?o { :a :likes+ ?o }",
        "SELECT ?o { :a :likes/:likes ?o }",
        "ASK { ?s :age ?a FILTER (?a > 5) }",
    ]
    steps = [{"load": "a.ttl"}, {"query": [PREFIX + query for query in queries]}]
    result = run(tmp_path, ["pellet", "oxigraph"], [*steps, {"query": "ASK FROM <urn:none> {}"}])
    pellet, store = (
        [m.answer or m.message for m in of(result, e, "query")] for e in ("pellet", "oxigraph")
    )
    assert dict(zip(queries, pellet, strict=False)) == dict(zip(queries, store, strict=False))
    assert statuses(result, "pellet")[-1] == "unsupported"


def test_a_misspelt_class_is_an_error_and_not_satisfiable(tmp_path):
    result = run(tmp_path, ["hermit"], [{"load": SEEDLING}, {"satisfiable": "Sundwe"}, "classify"])
    assert statuses(result, "hermit") == ["ok", "error", "ok"]


def test_stores_agree_on_queries_and_updates(tmp_path):
    select = {"query": PREFIX + "SELECT * { ?x a :Sundew OPTIONAL { ?x :height ?h } }"}
    steps = [
        {"load": SEEDLING},
        select,
        {
            "update": PREFIX
            + "INSERT DATA { :sue a :Sundew ; :height 01.50 . GRAPH :g { :x a :Sundew } }"
        },
        select,
        {"query": "SELECT * { ?s ?p ?o }"},
        {"query": "CONSTRUCT { ?o ?p [] } WHERE { ?s ?p ?o FILTER isBlank(?o) }"},
        {"query": PREFIX + "ASK { :sue a :Fly }"},
        {"query": "SELECT nonsense {"},
    ]
    result = run(tmp_path, STORES, steps, repetitions=2)
    for engine in ("oxigraph", "disk", "rdflib"):
        assert answers(result, engine) == [23, 2, 26, 3, 25, 2, "false", ""] * 2, engine
        assert statuses(result, engine)[-1] == "error"
    assert {result.verdict(each) for each in result.measurements if each.answer} == {"correct"}


def test_pellet_infers_in_queries_and_is_not_judged_against_a_store(tmp_path):
    queries = [
        "SELECT ?x { ?x a :Carnivore }",
        "ASK { :sam a :Plant }",
        "CONSTRUCT { ?x a :X } { ?x a :Plant }",
    ]
    steps = [{"load": SEEDLING}, {"query": [PREFIX + query for query in queries]}]
    result = run(tmp_path, ["pellet", "oxigraph"], steps)
    assert answers(result, "pellet")[1:] == [2, "true", 2]
    assert answers(result, "oxigraph")[1:] == [0, "false", 0]
    assert {result.verdict(each) for each in result.measurements} == {"unchecked"}


def test_what_rustdl_does_not_do_has_no_time(tmp_path):
    (load,) = run(tmp_path, ["rustdl"], [{"load": SEEDLING}]).measurements
    assert (load.status, load.wall_s, load.peak_bytes) == ("ok", None, None)


def test_a_timeout_stops_a_real_reasoner_and_the_next_input_is_measured(tmp_path):
    write(tmp_path, {"hard.ofn": pigeons()})
    steps = [{"load": "hard.ofn"}, {"consistency": "", "timeout": "1 s"}, "reset"]
    result = run(tmp_path, REASONERS, [*steps, {"load": SEEDLING}, "classify"])
    for engine in REASONERS:
        assert statuses(result, engine) == ["ok", "timeout", "ok", "ok"], engine


def test_rustdl_does_not_call_an_ontology_consistent_when_it_tires(tmp_path):
    write(tmp_path, {"hard.ofn": pigeons()})
    result = run(tmp_path, ["rustdl"], [{"load": "hard.ofn"}, "consistency"], timeout="25 s")
    assert of(result, "rustdl", "consistency")[0].answer != "true"


def test_a_jvm_and_a_store_run_out_of_memory_under_a_limit(tmp_path):
    steps = [
        {"load": GARDENS / "garden-5.ttl"},
        {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"},
    ]
    result = run(tmp_path, ["pellet", "oxigraph"], steps, memory="300 MiB", timeout="120 s")
    assert statuses(result, "pellet") == statuses(result, "oxigraph") == ["ok", "out-of-memory"]


@pytest.mark.parametrize("name", ["pizza.owl", "people-pets.owl", "galen.owl.xml"])
def test_classification_gives_the_published_pairs(tmp_path, corpus, name):
    with (corpus / "expected.csv").open() as stream:
        row = next(row for row in csv.DictReader(stream) if row["file"] == f"ontologies/{name}")
    result = run(tmp_path, REASONERS, [{"load": corpus / row["file"]}, "classify"], timeout="30 s")
    finished = [m for e in REASONERS for m in of(result, e, "classify") if m.status != "timeout"]
    assert len(finished) >= 2
    for each in finished:
        body = result.answer(each.answer)
        lines = sorted(f"{a}\t{b}\n" for a, above in closure(body).items() for b in above - {a})
        assert each.answer_count == int(row["subsumption_pairs"])
        assert len(body["unsatisfiable"]) == int(row["unsatisfiable_classes"])
        assert hashlib.sha256("".join(lines).encode()).hexdigest() == row["pairs_sha256"]


def test_a_query_of_one_variable_reaches_hermit_as_instance_retrieval(tmp_path):
    facts = ":buzz a :Fly . :sam :eats :buzz . :age a owl:DatatypeProperty . :sam :age 2 ."
    write(tmp_path, {"fed.ttl": SEEDLING.read_text() + facts})
    queries = [
        "SELECT ?x { ?x a :Carnivore }",
        "SELECT * { ?x a :Plant ; :eats :buzz ; :age 2 }",
        "SELECT DISTINCT ?y { :sam :eats ?y }",
        "ASK { ?x a :Fly, :Plant }",
        "SELECT ?x { ?x :eats ?y }",
    ]
    steps = [{"load": "fed.ttl"}, {"query": [PREFIX + query for query in queries]}]
    result = run(tmp_path, ["hermit", "pellet"], steps)
    assert answers(result, "hermit")[1:5] == [2, 1, 1, "false"]
    assert [result.verdict(each) for each in of(result, "hermit")[1:5]] == ["correct"] * 4
    assert of(result, "hermit")[5].status == "unsupported"
    assert "one variable" in of(result, "hermit")[5].message
    assert result.sent()[0, 1] == "instances of Carnivore"
