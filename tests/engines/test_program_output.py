"""Reading what programs print and write."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.answers.taxonomy import NOTHING, THING, taxonomy
from benchdesk.engines.adapters import printed
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.result_files import read_ontology, read_tree

OWL, BASE = "http://www.w3.org/2002/07/owl#", "http://example.org/é"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
EDGES = st.lists(st.tuples(*[st.sampled_from("abcdé")] * 2), min_size=1, max_size=8)


def functional(edges):
    note = 'Annotation(Annotation(owl:x "\\")") owl:y "# SubClassOf(:a :b")'
    axioms = "".join(f"SubClassOf( {note} :{a} <{BASE}#{b}>) # )\r\n" for a, b in edges)
    other = "SubClassOf(:a ObjectUnionOf(:b :c)) ClassAssertion(:a :x)"
    return f"Prefix(: = <{BASE}#>)\nOntology(<urn:o> {axioms} {other})"


def owlxml(edges):
    axioms = "".join(
        f'<SubClassOf><Annotation/><Class IRI="#{a}"/><Class abbreviatedIRI="p:{b}"/></SubClassOf>'
        for a, b in edges
    )
    other = '<ClassAssertion><Class IRI="#a"/><NamedIndividual IRI="#x"/></ClassAssertion>'
    prefix = f'<Prefix name="p" IRI="{BASE}#"/>'
    return f'<Ontology xmlns="{OWL}" xml:base="{BASE}">{prefix}{axioms}{other}</Ontology>'


def rdfxml(edges):
    axioms = "".join(
        f'<o:Class r:about="#{a}"><s:subClassOf r:resource="#{b}"/></o:Class>' for a, b in edges
    )
    names = (
        f'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{RDFS}" xmlns:o="{OWL}"'
    )
    other = '<o:Ontology r:about=""/><o:Thing r:about="#x"><r:type r:resource="#a"/></o:Thing>'
    return f'<r:RDF {names} xml:base="{BASE}">{axioms}{other}</r:RDF>'


def turtle(edges):
    axioms = "".join(f":{a} <{RDFS}subClassOf> :{b}, [] .\n" for a, b in edges)
    return f"@prefix : <{BASE}#> .\n{axioms}:x a :a ."


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("results") / "result.owl"


@given(EDGES, st.sampled_from([functional, owlxml, rdfxml, turtle]))
def test_every_syntax_gives_the_same_answer(file, edges, written):
    file.write_text(written(edges), "utf-8")
    stated = read_ontology(file)
    above = {f"{BASE}#{a}": [f"{BASE}#{b}" for x, b in edges if x == a] for a, _ in edges}
    assert taxonomy(stated.superclasses).value == taxonomy(above).value
    assert {x: types - {THING} for x, types in stated.types.items()} == {f"{BASE}#x": {f"{BASE}#a"}}


@given(EDGES, st.sampled_from([functional, owlxml, rdfxml]), st.data())
def test_a_result_that_is_cut_short_is_refused(file, edges, written, data):
    whole = written(edges).encode()
    file.write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))])
    with pytest.raises(BenchdeskError):
        read_ontology(file)


@given(EDGES, st.sampled_from([functional, owlxml, rdfxml, turtle]), st.data())
def test_a_damaged_result_never_raises_anything_else(file, edges, written, data):
    whole = written(edges).encode()
    place = data.draw(st.integers(0, len(whole)))
    file.write_bytes(whole[:place] + data.draw(st.binary(max_size=2)) + whole[place + 2 :])
    with contextlib.suppress(BenchdeskError):
        assert all(":" in name for name in read_ontology(file).classes)


def test_what_a_text_hierarchy_leaves_out_is_unsatisfiable(file):
    file.write_text(f"{THING} = u:all\n\tu:a = u:b\n\t\tu:c\n\tu:d\r\n\t\tu:c\n")
    stated = read_tree(file, ["u:a", "u:lost"])
    above = {THING: ["u:all"], "u:a": ["u:b"], "u:b": ["u:a"], "u:c": ["u:a", "u:d"]}
    assert taxonomy(stated.superclasses).value == taxonomy(above | {"u:lost": [NOTHING]}).value


@pytest.mark.parametrize("text", ["u:a\n", f"{THING}\n\t\tu:a\n", f"{THING}\n  u:a\n", "Error: no"])
def test_text_that_is_no_hierarchy_is_refused(file, text):
    file.write_text(text)
    with pytest.raises(BenchdeskError, match="line"):
        read_tree(file, [])


@pytest.mark.parametrize(
    ("text", "consistent"),
    [
        ("Parsing: 1 ms\nThe ontology is consistent.\n", True),
        ("The ontology is not consistent.", False),
        ("The ontology is inconsistent.", False),
        ("Checking whether it is consistent\nINCONSISTENT", False),
        ("It isn't consistent!", False),
        ("Reading /data/inconsistent\nResult: consistent", True),
        ("The ontology is unknown.", None),
        ("The ontology is possibly consistent.", None),
        ("consistent: false", None),
        ("Checking whether it is consistent", None),
        ("consistent\ninconsistent", None),
        ("", None),
    ],
)
def test_consistency_is_read_only_where_it_is_stated(text, consistent):
    if consistent is None:
        with pytest.raises(BenchdeskError):
            printed.evowluator_consistency(text)
    else:
        assert printed.evowluator_consistency(text) is consistent


def test_a_line_that_fits_both_patterns_is_a_no():
    assert printed.by_patterns("inconsistent", "consistent", "inconsistent") is False


def test_an_answer_about_another_class_is_no_answer():
    assert printed.true_or_false("u:a,b,FALSE\nu:c,true", "u:a,b") is False
    with pytest.raises(BenchdeskError):
        printed.true_or_false("u:c,true", "u:a")


@given(st.integers(0, 10**7), st.integers(0, 10**7))
def test_reported_times_leave_out_parsing(parsing, reasoning):
    seconds = pytest.approx(reasoning / 1000)
    master = f"Parsing: {parsing} ms\nReasoning: {reasoning} ms\nTotal: 1 s\nMemory: 9 B"
    dev = f"Request parsing: {parsing} s\nInit: {reasoning * 250} us\nRest: {reasoning * 0.75} ms"
    ore = f"Operation CPU time: 5\n classification time: {reasoning}\nOperation time: {parsing}"
    assert printed.evowluator_seconds(master, "") == seconds
    assert printed.evowluator_seconds(dev, "") == seconds
    assert printed.evowluator_seconds(master, "dev") == pytest.approx(reasoning / 1000 + 1)
    assert printed.ore_seconds(ore) == seconds


def test_a_time_that_could_be_misread_is_not_reported():
    assert printed.ore_seconds("Operation time: 3 s") is None
    assert printed.evowluator_seconds("Reasoning: 1,234 ms", "") is None
    with pytest.raises(BenchdeskError):
        printed.seconds_by_pattern("took 1,234", r"took (\S+)", "ms")
