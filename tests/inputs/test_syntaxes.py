"""KRSS, OBO, odd IRIs, downloads that the user asks for, and what is shown of an input."""

import csv
import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms, krss
from benchdesk.inputs.krss_owl import to_functional
from benchdesk.inputs.preparer import Preparer
from tests.engines.servers import http_stand_in
from tests.inputs.test_inputs import FUNCTIONAL, OWLXML, RDFXML, TURTLE, each_file
from tests.support import of, run, write

REASONERS = ["hermit", "pellet", "rustdl"]


@pytest.mark.parametrize(
    ("file", "step", "count"),
    [
        ("ontologies/family.racer", {"instances": "grandmother"}, 1),
        ("odd/family-j-utf8.racer", {"instances": "母"}, 2),
        ("ontologies/people.tkb", {"entails": "OLDLADY SubClassOf petowner"}, None),
    ],
)
def test_reasoners_read_krss(tmp_path, corpus, file, step, count):
    result = run(tmp_path, REASONERS[:2], [{"load": corpus / file}, "classify", step])
    assert [result.verdict(each) for each in result.measurements if each.answer] == ["correct"] * 4
    last = result.measurements[-1]
    assert (last.answer_count, last.answer != "false") == (count, True)


def test_krss_that_has_no_counterpart_is_refused_and_not_left_out():
    with pytest.raises(BenchdeskError, match=r"a\.racer.*\(implies adult \(min age 18\)\)"):
        to_functional("(implies a b) (implies adult (min age 18))", "a.racer")


@given(st.text("abAB-é家 /#%", min_size=1).filter(lambda name: not name.isupper()))
def test_a_symbol_and_its_iri_lead_to_each_other(name):
    iri = krss.iri(name, barred=True)
    written = krss.symbol(iri)
    assert krss.iri(written.strip("|"), barred=written.startswith("|")) == iri
    assert " " not in iri


names = st.sampled_from(["<x:a>", "<x:b#(>", "_:n", '"a ) \\" #"', '"1"^^<x:t>', '"x"@en', "2"])
terms = st.recursive(names, lambda inner: st.tuples(st.just("ObjectUnionOf"), inner, inner))


@given(st.lists(st.tuples(st.just("SubClassOf"), terms, terms)))
def test_axioms_are_read_back_as_they_were_written(written):
    assert list(axioms.parse(axioms.ontology(written))) == written


def test_obo_with_odd_references_reaches_every_engine(tmp_path, corpus):
    steps = [{"load": corpus / "ontologies" / "pato.obo"}, "classify"]
    result = run(tmp_path, ["hermit", "rustdl", "oxigraph"], steps)
    assert [of(result, name, "classify")[0].answer_count for name in REASONERS[::2]] == [10546] * 2
    assert of(result, "oxigraph")[0].answer_count > 10_000


def test_a_space_in_an_iri_means_the_same_to_every_engine(tmp_path):
    turtle = TURTLE + "<http://e/Crème> a owl:Class ; rdfs:subClassOf :B . :B a owl:Class ."
    texts = {"a.rdf": RDFXML, "b.owx": OWLXML, "c.ofn": FUNCTIONAL, "d.ttl": turtle}
    write(
        tmp_path / "in",
        {name: text.replace("Crème", "Crème brûlée") for name, text in texts.items()},
    )
    ask = {"query": "ASK { <http://e/Crème%20brûlée> ?p <http://e/B> }"}
    result = each_file(tmp_path, [*REASONERS, "oxigraph", "rdflib"], "classify", ask)
    assert {each.message for each in result.measurements if each.status == "error"} == set()
    assert len({m.answer for name in REASONERS for m in of(result, name, "classify")}) == 1
    assert {m.answer for name in ("oxigraph", "rdflib") for m in of(result, name, "query")} == {
        "true"
    }


def test_an_intersection_of_one_class_survives_conversion(tmp_path):
    write(
        tmp_path,
        {
            "a.ttl": TURTLE
            + (
                ":A owl:equivalentClass [ owl:intersectionOf ( :B ) ] . :A a owl:Class . :B "
                "a owl:Class ."
            )
        },
    )
    result = run(tmp_path, REASONERS, [{"load": "a.ttl"}, "classify"])
    assert [of(result, name, "classify")[0].answer_count for name in REASONERS] == [2, 2, 2]


def test_a_conversion_that_would_lose_an_axiom_is_an_error(tmp_path):
    # In RDF, a name cannot be told to be an object property here and a data property there.
    text = "Ontology(ObjectPropertyDomain(<x:p> <x:A>) DataPropertyDomain(<x:p> <x:B>))"
    write(tmp_path, {"a.ofn": text})
    (load,) = run(tmp_path, ["oxigraph"], [{"load": "a.ofn"}]).measurements
    assert load.status == "error"
    assert "a.ofn does not survive conversion to RDF/XML. It loses" in load.message


def test_an_import_is_downloaded_only_when_the_user_asks(tmp_path, capsys):
    asked = []

    def respond(request, body):
        asked.append(request.path)
        return 200, {}, FUNCTIONAL

    with http_stand_in(respond) as url:
        write(
            tmp_path, {"a.ofn": f"Ontology(Import(<{url}/far>) SubClassOf(<x:A> <http://e/Crème>))"}
        )
        assert main(["inspect", str(tmp_path / "a.ofn")]) == 2
        assert (asked, "--fetch" in capsys.readouterr().err) == ([], True)
        assert main(["inspect", "--fetch", str(tmp_path / "a.ofn")]) == 0
    assert "Logical axioms: 2" in capsys.readouterr().out
    assert (
        run(tmp_path, ["rustdl"], [{"load": "a.ofn"}, "classify"]).measurements[1].answer_count == 3
    )
    assert len(asked) == 1


def test_counts_and_profiles_are_those_of_the_inventory(corpus):
    with (corpus / "inventory.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["classes"]]
    # One has broken RDF/XML, and the other is in OWL 2 DL once its odd IRIs are mended.
    rows = [row for row in rows if not row["file"].endswith(("tambis-full.owl", "pato.obo"))]
    assert len(rows) > 25
    with closing(Preparer(threading.Event())) as preparer:
        for row in rows:
            found = preparer.describe(str(corpus / row["file"]))
            assert (found.size, sum(found.axioms.values()), found.entities["class"]) == tuple(
                int(row[name]) for name in ("bytes", "logical_axioms", "classes")
            ), row["file"]
            assert [name in found.profiles for name in ("EL", "DL")] == [
                row[name] == "true" for name in ("owl2_el", "owl2_dl")
            ], row["file"]
