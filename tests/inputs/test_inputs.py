import gzip
import http.server
import threading

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Entity, find_entity
from tests.support import SEEDLING, of, run, statuses, write

ENGINES = ["hermit", "pellet", "rustdl", "oxigraph", "rdflib"]
OWL = "http://www.w3.org/2002/07/owl#"
TURTLE = (
    f"@prefix : <http://e/> . @prefix owl: <{OWL}> . @prefix rdfs: "
    "<http://www.w3.org/2000/01/rdf-schema#> .\n"
)
RDFXML = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="{OWL}"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<owl:Class rdf:about="http://e/Crème"><rdfs:subClassOf><owl:Class rdf:about="http://e/B"/></rdfs:subClassOf></owl:Class>
</rdf:RDF>"""
OWLXML = f"""<Ontology xmlns="{OWL}" xml:base="http://e/">
<SubClassOf><Class IRI="Crème"/><Class IRI="B"/></SubClassOf></Ontology>"""
FUNCTIONAL = "Prefix(:=<http://e/>)\nOntology(\n# a comment (\nSubClassOf(<http://e/Crème> :B)\n)\n"


def each_file(folder, engines, *steps):
    return run(folder, engines, [{"for-each": "in", "steps": ["reset", {"load": "$file"}, *steps]}])


def test_junk_truncated_and_empty_files_are_errors_on_every_engine(tmp_path):
    bad = {
        "empty.owl": "",
        "blank.ttl": "\n# nothing\n",
        "junk.owl": "hello: world\n",
        "binary.owl": bytes(range(256)),
        "page.owl": "<!DOCTYPE html><html><body>Not found</body></html>",
        "prefixes.ttl": TURTLE,
        "hollow.ofn": "Ontology()",
        "cut.rdf": RDFXML[:-12],
        "cut.owx": OWLXML[:-12],
        "cut.ofn": FUNCTIONAL[:-3],
        "cut.ttl": SEEDLING.read_text()[:-30],
        "cut.gz": gzip.compress(RDFXML.encode())[:-20],
        "typo.owx": OWLXML.replace("SubClassOf", "SubclassOf"),
        "typo.ofn": FUNCTIONAL.replace("SubClassOf", "SubclassOf"),
        "bomb.gz": gzip.compress(TURTLE.encode() + b" " * (64 << 20)),
    }
    write(tmp_path / "in", bad)
    result = each_file(tmp_path, ENGINES, "consistency")
    for engine in ENGINES:
        assert {each.status for each in of(result, engine, "load")} == {"error"}, engine
        for each in of(result, engine, "load"):
            assert result.actions[each.action].input in each.message
        assert not any(each.answer for each in of(result, engine))
    assert len(of(result, "hermit", "load")) == len(bad)


def test_any_syntax_saved_any_way_gives_the_same_answer(tmp_path):
    turtle = TURTLE + ":Crème a owl:Class ; rdfs:subClassOf :B . :B a owl:Class ."
    write(
        tmp_path / "in",
        {
            "plain.rdf": RDFXML,
            "bom crlf.ttl": "\ufeff" + RDFXML.replace("\n", "\r\n"),
            "légacy.owl": f'<?xml version="1.0" encoding="ISO-8859-1"?>{RDFXML}'.encode("latin-1"),
            "wide.owl": f'<?xml version="1.0" encoding="UTF-16"?>{RDFXML}'.encode("utf-16"),
            "blank-first.owl": f'\n\n<?xml version="1.0"?>{RDFXML}',
            "entities.owl": '<!DOCTYPE r [<!ENTITY e "http://e/">]>'
            + RDFXML.replace("http://e/", "&e;"),
            "packed.owl": gzip.compress(RDFXML.encode()),
            "relative.owl": OWLXML,
            "comments.owl": "\ufeff" + FUNCTIONAL,
            "turtle.owl": "\ufeff" + turtle.replace("\n", "\r\n"),
            "triples.nt": (
                "<http://e/Crème> <http://www.w3.org/2000/01/rdf-schema#subClassOf> "
                "<http://e/B> .\n"
            ),
            "frames.omn": (
                "Prefix: : <http://e/>\nOntology: <http://e/o>\nClass: B\nClass: "
                "<http://e/Crème>\n SubClassOf: B\n"
            ),
        },
    )
    ask = {"query": "ASK { <http://e/Crème> <http://www.w3.org/2000/01/rdf-schema#subClassOf> ?x }"}
    result = each_file(tmp_path, ENGINES, "classify", ask)
    assert {each.message for each in result.measurements if each.status == "error"} == set()
    answers = {(m.answer, m.answer_count) for e in ENGINES[:3] for m in of(result, e, "classify")}
    assert [count for _, count in answers] == [1]
    assert {each.answer for engine in ENGINES[3:] for each in of(result, engine, "query")} == {
        "true"
    }


@pytest.mark.parametrize("order", [("schema.ttl", "data.ttl"), ("data.ttl", "schema.ttl")])
def test_data_is_read_with_the_declarations_of_the_files_loaded_with_it(tmp_path, order):
    schema = ":owns a owl:ObjectProperty ; rdfs:domain :Owner . :Owner a owl:Class ."
    write(
        tmp_path, {"schema.ttl": TURTLE + schema, "data.ttl": TURTLE + ":tom a :Cat ; :owns :rex ."}
    )
    result = run(tmp_path, ENGINES[:3], [{"load": order}, {"instances": "Owner"}])
    assert [of(result, engine, "instances")[0].answer_count for engine in ENGINES[:3]] == [1, 1, 1]


def test_imports_come_from_the_catalog_and_from_files_nearby(tmp_path):
    write(
        tmp_path,
        {
            "a.ofn": "Ontology(Import(<http://e/b>) SubClassOf(<http://e/A> <http://e/B>))",
            "catalog-v001.xml": '<c><uri name="http://e/b" uri="far/off/x%20y.ttl"/></c>',
            "far/off/x y.ttl": TURTLE
            + ":b a owl:Ontology ; owl:imports :c . :B rdfs:subClassOf :C .",
            "far/off/other.ttl": TURTLE
            + ":c a owl:Ontology ; owl:imports :b . :C rdfs:subClassOf :D .",
        },
    )
    result = run(tmp_path, ["hermit", "rustdl"], [{"load": "a.ofn"}, "classify"])
    assert [of(result, name, "classify")[0].answer_count for name in ("hermit", "rustdl")] == [6, 6]
    assert len(result.inputs) == 3


def test_nothing_is_fetched_and_no_external_entity_is_read(tmp_path):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/far"
        secret = (tmp_path / "secret").as_uri()
        write(
            tmp_path,
            {
                "secret": "hush",
                "in/1.ofn": f"Ontology(Import(<{url}>) Declaration(Class(<x:A>)))",
                "in/2.ofn": f"Prefix(p:=<{url}>) Ontology(Import(p:x) Declaration(Class(<x:A>)))",
                "in/3.owl": f'<!DOCTYPE r [<!ENTITY s SYSTEM "{secret}">]>'
                + RDFXML.replace("</owl:Class>", "<rdfs:label>&s;</rdfs:label></owl:Class>"),
                "in/4.owl": f'<!DOCTYPE r SYSTEM "{url}">' + RDFXML,
            },
        )
        result = each_file(tmp_path, ENGINES, {"query": f"ASK FROM <{url}> {{ ?s ?p ?o }}"})
        server.shutdown()
    assert asked == []
    for engine in ("hermit", "rustdl"):
        assert [m.status for m in of(result, engine, "load")] == ["error", "error", "error", "ok"]
    assert url in of(result, "hermit")[0].message
    assert statuses(result, "oxigraph")[4] == "error"


def test_a_class_is_found_by_iri_name_or_label_and_a_slip_is_refused():
    classes = [Entity("http://e/a#Cat", "class", "house cat"), Entity("http://e/GO_1", "class", "")]
    for text in ("http://e/a#Cat", "<http://e/a#Cat>", "Cat", ":Cat", "cat", "house cat"):
        assert find_entity(text, classes) == "http://e/a#Cat"
    assert find_entity("GO:1", classes) == "http://e/GO_1"
    with pytest.raises(BenchdeskError, match="Did you mean Cat"):
        find_entity("Catt", classes)
    with pytest.raises(BenchdeskError, match="More than one"):
        find_entity("Cat", [*classes, Entity("http://e/b#Cat", "class", "")])
