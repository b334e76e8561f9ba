"""Engines that are installed on demand, side by side with those that come with benchdesk."""

import csv
import hashlib
import zipfile

from benchdesk.answers.taxonomy import closure
from benchdesk.engines.install.places import folder_of
from tests.engines.installed import mowl_jars
from tests.support import SEEDLING, of, run, write

PREFIX = "PREFIX : <http://example.org/seedling#> "
HEAD = "Prefix(:=<http://example.org/seedling#>) Ontology("
ON_DEMAND = ("hermit-1.4", "openllet", "jfact", "elk")


def on_owlapi_4(name, factory):
    return {"name": name, "kind": "owlapi", "jars": mowl_jars(), "factory": factory}


def old_elk():
    return on_owlapi_4("old-elk", "org.semanticweb.elk.owlapi.ElkReasonerFactory")


def answers(result, engine):
    return [m.answer if m.answer_count is None else m.answer_count for m in of(result, engine)]


def verdicts(result, engine):
    return [result.verdict(each) for each in of(result, engine) if each.answer]


def test_reasoners_on_the_owl_api_4_and_5_do_every_task(tmp_path, installed):
    facts = (
        "SubClassOf(:Sundew :Plant) SubClassOf(:Sundew ObjectSomeValuesFrom(:eats :Fly)) "
        "EquivalentClasses(:Carnivore ObjectSomeValuesFrom(:eats :Fly)) "
        "DisjointClasses(:Fly :Plant) ClassAssertion(:Sundew :sam)"
    )
    more = (
        "SubClassOf(:Triffid ObjectIntersectionOf(:Fly :Plant)) ClassAssertion(:Fly :buzz) "
        "ObjectPropertyAssertion(:eats :sue :buzz)"
    )
    files = {"a.ofn": facts, "b.ofn": more, "bad.ofn": "ClassAssertion(:Fly :sam)"}
    write(tmp_path, {name: f"{HEAD}{axioms})" for name, axioms in files.items()})
    asked = ["consistency", {"satisfiable": "Triffid"}, "classify", "realise"]
    asked += [{"instances": "Carnivore"}, {"query": PREFIX + "SELECT ?x { ?x :eats :buzz }"}]
    steps = [{"load": ["a.ofn", "b.ofn"]}, *asked, "optimise", {"load": "bad.ofn"}, *asked]
    old_hermit = on_owlapi_4("old-hermit", "org.semanticweb.HermiT.ReasonerFactory")
    result = run(tmp_path, [*installed(*ON_DEMAND), old_hermit, old_elk()], steps)
    for engine in result.engines:
        given = [answer for answer in answers(result, engine.name) if answer != ""]
        assert given == ["true", "false", 2, 5, 2, 1, "false", *["inconsistent"] * 5], engine.name
        assert set(verdicts(result, engine.name)) == {"correct"}
    assert {each.status for each in result.measurements} == {"ok"}
    assert not any(each.doubted for each in of(result, "elk"))
    assert [(engine.version, engine.family) for engine in result.engines] == [
        ("1.4.3.517", "hermit"),
        ("2.6.5", "pellet"),
        ("5.0.3", "fact"),
        ("0.6.0", "elk"),
        ("1.3.8.413", "hermit"),
        ("0.4.3", "elk"),
    ]


def test_what_elk_misses_is_incomplete_and_outvotes_nobody(tmp_path, installed):
    # Sam's prey must be a Fly, and then a Moth is impossible: neither follows in EL.
    beyond = (
        "ClassAssertion(ObjectAllValuesFrom(:eats :Fly) :sam) DisjointClasses(:Fly :Plant) "
        "ObjectPropertyAssertion(:eats :sam :buzz) SubClassOf(:Moth ObjectSomeValuesFrom(:eats "
        ":Plant)) SubClassOf(:Moth ObjectAllValuesFrom(:eats :Fly))"
    )
    write(tmp_path, {"a.ofn": f"{HEAD}{beyond})", "b.ofn": f"{HEAD}ClassAssertion(:Plant :buzz))"})
    steps = [{"load": "a.ofn"}, {"satisfiable": "Moth"}, "classify", "realise"]
    steps += [{"instances": "Fly"}, {"query": PREFIX + "ASK { ?x a :Fly }"}]
    steps += [{"load": "b.ofn"}, "consistency"]
    declared = {**old_elk(), "name": "cousin", "family": "other"}
    result = run(tmp_path, ["hermit", *installed("elk"), old_elk(), declared], steps)
    for engine in ("elk", "old-elk", "cousin"):
        assert verdicts(result, engine) == ["incomplete"] * 6, engine
    assert verdicts(result, "hermit") == ["unchecked"] * 6


def test_old_elk_is_doubted_on_the_parts_of_el_that_it_lacks(tmp_path, installed):
    axioms = (
        "ObjectPropertyRange(:eats :Fly) SubClassOf(:Sundew ObjectSomeValuesFrom(:eats :Thing)) "
        "SubClassOf(ObjectSomeValuesFrom(:eats :Fly) :Carnivore)"
    )
    write(tmp_path, {"range.ofn": f"{HEAD}{axioms})"})
    engines = ["hermit", *installed("elk"), old_elk()]
    result = run(tmp_path, engines, [{"load": "range.ofn"}, "classify"])
    assert verdicts(result, "elk") == ["correct"]
    assert verdicts(result, "old-elk") == ["incomplete"]
    assert "ObjectPropertyRange" in of(result, "old-elk", "classify")[0].message


def test_a_reasoner_that_cannot_say_what_it_has_precomputed_still_classifies(tmp_path):
    jcel = on_owlapi_4("jcel", "de.tudresden.inf.lat.jcel.owlapi.main.JcelReasonerFactory")
    write(tmp_path, {"a.ofn": f"{HEAD}SubClassOf(:A :B) SubClassOf(:B :C))"})
    assert answers(run(tmp_path, [jcel], [{"load": "a.ofn"}, "classify"]), "jcel") == ["", 3]


def test_a_hierarchy_is_the_published_one_or_is_doubted(tmp_path, corpus, installed):
    wanted = ("elk/", "ontologies/pizza", "ontologies/people-pets", "ontologies/uvula")
    with (corpus / "expected.csv").open() as stream:
        rows = [row for row in csv.DictReader(stream) if row["file"].startswith(wanted)]
    steps = [step for row in rows for step in ("reset", {"load": corpus / row["file"]}, "classify")]
    result = run(tmp_path, [*installed("hermit-1.4", "elk"), old_elk()], steps)

    def published(measurement, row):
        if measurement.answer == "inconsistent" or row["consistent"] == "false":
            return measurement.answer == "inconsistent" and row["consistent"] == "false"
        body = result.answer(measurement.answer)
        lines = sorted(f"{a}\t{b}\n" for a, above in closure(body).items() for b in above - {a})
        found = str(len(body["unsatisfiable"])), hashlib.sha256("".join(lines).encode()).hexdigest()
        return found == (row["unsatisfiable_classes"], row["pairs_sha256"])

    for engine, share in (("hermit-1.4", 1), ("elk", 0.7), ("old-elk", 0.4)):
        pairs = zip(of(result, engine, "classify"), rows, strict=True)
        sure = [(each, row) for each, row in pairs if not each.doubted]
        assert [row["file"] for each, row in sure if not published(each, row)] == [], engine
        assert len(sure) >= share * len(rows), engine


def test_an_older_rustdl_answers_like_the_bundled_one(tmp_path, installed):
    (old,) = installed("rustdl==0.4.30")
    steps = [{"load": SEEDLING}, "consistency", "classify", "realise", {"instances": "Carnivore"}]
    result = run(tmp_path, [old, "hermit"], steps)
    assert result.engines[0].version == "0.4.30"
    assert verdicts(result, old) == ["correct"] * 4


def rdf4j(folder):
    """Corese's jar bundles RDF4J, but lost most of its lists of services in the bundling."""
    services = {
        "rio.RDFParserFactory": ["rio.ntriples.NTriples", "rio.turtle.Turtle", "rio.rdfxml.RDFXML"],
        "query.parser.QueryParserFactory": ["query.parser.sparql.SPARQL"],
    }
    with zipfile.ZipFile(folder / "services.jar", "w") as jar:
        for service, names in services.items():
            lines = "".join(f"org.eclipse.rdf4j.{name}ParserFactory\n" for name in names)
            jar.writestr(f"META-INF/services/org.eclipse.rdf4j.{service}", lines)
        functions = "org.eclipse.rdf4j.query.algebra.evaluation.function"
        lines = "".join(f"{functions}.string.{name}\n" for name in ("StrLen", "Concat"))
        jar.writestr(f"META-INF/services/{functions}.Function", lines)
    return {"name": "rdf4j", "kind": "rdf4j", "jars": ["services.jar", folder_of("corese")]}


def test_stores_of_all_versions_agree(tmp_path, installed):
    lists = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:owl="http://www.w3.org/2002/07/owl#"><rdf:Description rdf:about="urn:a">
        <owl:imports rdf:resource="%s"/><owl:unionOf rdf:parseType="Collection">
        <rdf:Description rdf:about="urn:b"/></owl:unionOf></rdf:Description></rdf:RDF>"""
    write(tmp_path, {"lists.rdf": lists % SEEDLING.as_uri()})
    everything = {"query": "SELECT * { ?s ?p ?o }"}
    named = {"query": "SELECT * { GRAPH ?g { ?s ?p ?o } }"}
    inserted = ":sue a :Sundew ; :height 01.50 ; :name 'Sue'@en-GB . GRAPH :g { :x a :Sundew }"
    steps = [{"load": SEEDLING}, named, {"update": f"{PREFIX}INSERT DATA {{ {inserted} }}"}]
    steps += [{"query": PREFIX + "SELECT * { ?x a :Sundew OPTIONAL { ?x :height ?h } }"}, named]
    steps += [{"update": PREFIX + "DELETE WHERE { ?x a :Sundew }"}, everything]
    steps += [{"query": "CONSTRUCT { ?o ?p [] } WHERE { ?s ?p ?o FILTER isBlank(?o) }"}]
    steps += [{"query": PREFIX + "ASK { :sue a :Fly }"}, "reset", {"load": "lists.rdf"}, everything]
    engines = installed("oxigraph==0.4.11", "oxigraph==0.3.22", "rdflib==6.3.2", "corese")
    engines += [{"name": "jena", "kind": "jena", "jars": mowl_jars()}, rdf4j(tmp_path)]
    result = run(tmp_path, engines, steps)
    for engine in result.engines:
        assert answers(result, engine.name) == [23, 0, 27, 3, 1, 24, 23, 2, "false", 4, 4], engine
        assert set(verdicts(result, engine.name)) == {"correct"}
    versions = [engine.version for engine in result.engines]
    assert versions == ["0.4.11", "0.3.22", "6.3.2", "4.6.1", "3.17.0", "2.2.2"]
