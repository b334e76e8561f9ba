"""Konclude for real. Its hangs, crashes and wrong answers must never pass for results."""

import re
import sys
from pathlib import Path

import pytest

from benchdesk.engines.adapters.owllink_xml import expression
from benchdesk.process import network
from benchdesk.run.job import open_job
from tests.engines.servers import PREFIX, answers, http_stand_in, needs
from tests.support import SEEDLING, benchmark, of, run, statuses, write

pytestmark = needs("Konclude")
NS = "http://example.org/seedling#"
VALUES = r"""
:v a owl:DatatypeProperty . :buzz a :Fly ; owl:sameAs :bzz . [] a :Fly . :sam :eats :buzz .
:sam :v 1, -1.25, "a@b.org", "x <&\" \\ y", "hi"@en, true .
"""
# Any OWLlink server, as far as benchdesk knows: files are told, and queries are retrievals.
PLAIN = {"name": "plain", "kind": "owllink", "command": "Konclude owllinkserver -w 2 -p $port"}


def tell(name):
    content = f'<owl:Class IRI="{NS}Sundew"/><owl:NamedIndividual IRI="{NS}{name}"/>'
    return f"<Tell><owl:ClassAssertion>{content}</owl:ClassAssertion></Tell>"


def test_queries_agree_with_pellet_or_are_refused(tmp_path):
    write(tmp_path, {"v.ttl": SEEDLING.read_text() + VALUES})
    agreed = [
        "SELECT ?x { ?x a :Animal }",
        "SELECT ?y { :sam :v ?y }",
        "SELECT * { ?x :eats ?y }",
        "SELECT DISTINCT ?x { ?x :eats ?y }",
        "ASK { ?x a :Carnivore }",
        "ASK { ?x :eats ?y . ?y :eats ?x }",
    ]
    refused = [
        "SELECT * { ?x :eats ?x }",
        "SELECT * { ?x a :Fly . ?y a :Plant }",
        "SELECT * { ?x a :Fly . :sam a :Fly }",
        "SELECT ?x { ?x :v 1 }",
        "SELECT * { ?x :v ?value . ?y :v ?value }",
        "SELECT ?x { ?x a :Fly FILTER (?x != :buzz) }",
        "SELECT ?x { ?x a :Unheard }",
    ]
    steps = [{"load": "v.ttl"}, {"query": [PREFIX + query for query in agreed + refused]}]
    result = run(tmp_path, ["konclude", "pellet"], steps, timeout="10 s")
    found = of(result, "konclude", "query")
    assert answers(found[:6]) == [3, 6, 2, 1, "true", "false"]
    assert [result.verdict(each) for each in found[:6]] == ["correct"] * 6
    assert [each.status for each in found[6:]] == ["unsupported"] * 7


def test_a_change_after_reasoning_loses_no_instance(tmp_path):
    asked = {"instances": "Carnivore"}
    steps = [{"load": SEEDLING}, asked, {"command": tell("sue")}, asked, {"command": tell("sid")}]
    steps += [asked, {"query": PREFIX + "SELECT ?x { ?x a :Plant }"}]
    steps += [{"command": "<Realize/>" + tell("late")}]
    result = run(tmp_path, ["konclude", PLAIN], steps, repetitions=2)
    for name in ("konclude", "plain"):
        assert answers(of(result, name, "instances")) == [2, 3, 4] * 2
        assert answers(of(result, name, "query")) == [4, 4]
        assert statuses(result, name)[-1] == "unsupported"


def test_class_expressions_are_sound_but_konclude_is_spared_their_instances(tmp_path):
    eats_sam, plant = ["value", NS + "eats", NS + "sam"], ["class", NS + "Plant"]
    conditions = [
        [plant, eats_sam, ["self", NS + "eats"], ["inverse", NS + "eats", NS + "sam"]],
        [plant, ["class", NS + "Fly"]],
    ]
    steps = [{"load": SEEDLING}, {"query": PREFIX + "SELECT * { ?x :eats :sam }"}]
    steps += [
        {"command": f"<IsClassSatisfiable>{expression(each)}</IsClassSatisfiable>"}
        for each in conditions
    ]
    result = run(tmp_path, [PLAIN], steps)
    assert statuses(result, "plain") == ["ok", "unsupported", "ok", "ok"]
    assert ["true" in str(result.answer(m.answer)) for m in result.measurements[2:]] == [
        True,
        False,
    ]


def test_a_crash_is_a_status_and_the_next_input_is_measured(tmp_path):
    fatal = '<GetFlattenedTypes><owl:NamedIndividual IRI="urn:nobody"/></GetFlattenedTypes>'
    steps = [{"load": SEEDLING}, {"command": fatal}, "reset", {"load": SEEDLING}, "classify"]
    result = run(tmp_path, ["konclude"], steps)
    assert statuses(result, "konclude") == ["ok", "crashed", "ok", "ok"]
    assert "SIGSEGV" in result.measurements[1].message


@pytest.mark.parametrize("mode", ["warm", "cold"])
def test_a_failure_under_a_good_exit_or_http_status_is_an_error(tmp_path, mode):
    missing = '<LoadOntologies><OntologyIRI IRI="file:/no/such.owx"/></LoadOntologies>'
    commands = [missing, "<Frobnicate/>", "<Classify>", "(classify-tbox)"]
    steps = [step for text in commands for step in ("reset", {"command": text})]
    result = run(tmp_path, ["konclude"], steps, mode=mode)
    assert statuses(result, "konclude") == ["error", "error", "error", "unsupported"]


def test_an_empty_response_is_an_error(tmp_path):
    def respond(request, body):
        count = 0 if "IsKBSatisfiable" in body else 1
        return 200, {}, f"<ResponseMessage>{'<OK/>' * count}</ResponseMessage>"

    with http_stand_in(respond) as url:
        engine = {"name": "far", "kind": "owllink", "url": url}
        load, check = run(tmp_path, [engine], [{"load": SEEDLING}, "consistency"]).measurements
    assert (load.status, load.cpu_s, load.peak_bytes) == ("ok", None, None)
    assert (check.status, check.answer) == ("error", "")


def test_axioms_that_konclude_passes_over_cast_doubt_on_its_answer(tmp_path):
    keyed = f"Prefix(:=<{NS}>) Ontology(HasKey(:A (:r) ()) ClassAssertion(:A :a) "
    keyed += "ClassAssertion(:A :b) ObjectPropertyAssertion(:r :a :c) "
    keyed += "ObjectPropertyAssertion(:r :b :c) DifferentIndividuals(:a :b))"
    write(tmp_path, {"keyed.ofn": keyed})
    result = run(tmp_path, ["konclude", "hermit"], [{"load": "keyed.ofn"}, "consistency"])
    assert of(result, "hermit")[1].answer == "false"
    assert result.verdict(of(result, "konclude")[1]) == "incomplete"


def test_relative_iris_mean_what_the_owl_api_meant(tmp_path):
    write(tmp_path, {"n.ofn": f"Prefix(:=<{NS}>) Ontology(SubClassOf(:A owl:Nothing))"})
    steps = [{"load": "n.ofn"}, {"satisfiable": "A"}, "classify"]
    result = run(tmp_path, ["konclude", PLAIN], steps)
    for name in ("konclude", "plain"):
        _, satisfiable, classified = of(result, name)
        assert satisfiable.answer == "false"
        assert result.answer(classified.answer)["unsatisfiable"] == [NS + "A"]


def test_one_thread_is_refused_because_konclude_would_hang(tmp_path):
    path = benchmark(tmp_path, [{"preset": "konclude", "workers": 1}], [{"load": SEEDLING}])
    (problem,) = open_job(path).errors
    assert "2 or more" in problem.fix


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has network namespaces")
def test_only_the_benchmarks_own_programs_reach_it(tmp_path):
    (port,) = network.free_ports(1)
    probe = (
        f"import os, socket; socket.create_connection(('127.0.0.1', {port})); "
        "print(os.readlink('/proc/self/ns/net'))"
    )
    steps = [{"load": SEEDLING}, {"program": [sys.executable, "-c", probe]}]
    result = run(tmp_path, [{"preset": "konclude", "port": port}], steps)
    if result.measurements[0].wall_s is None:
        pytest.skip("this system allows no private network, so Konclude ran once for each step")
    assert statuses(result, "konclude") == ["ok", "ok"]
    ours = str(Path("/proc/self/ns/net").readlink())
    assert set(re.findall(r"net:\[\d+\]", "".join(result.logs(0, 1)))) - {ours}


def test_without_a_private_network_no_server_is_started(tmp_path, monkeypatch):
    refusal = "import ctypes; ctypes.CDLL.unshare = lambda *_: -1"
    write(tmp_path, {"site/sitecustomize.py": refusal})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    result = run(tmp_path, ["konclude", PLAIN], [{"load": SEEDLING}, "classify"])
    load, classified = of(result, "konclude")
    assert (load.wall_s, classified.answer_count) == (None, 3)
    assert "One run of Konclude" in classified.message
    assert statuses(result, "plain") == ["error", "skipped"]
    assert "may-expose" in of(result, "plain")[0].message


def test_lubm_gives_the_rows_that_pellet_gives(tmp_path, corpus):
    files = [corpus / "lubm/univ-bench.owl", corpus / "lubm/data/university0-0.owl"]
    steps = [{"load": files}, {"query": corpus / "lubm/queries"}]
    result = run(tmp_path, ["konclude", "pellet"], steps, timeout="200 s")  # beside other tests
    assert [result.verdict(m) for m in of(result, "konclude", "query")] == ["correct"] * 14
