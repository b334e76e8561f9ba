"""Stores with their inference on, and the time to a result's first row."""

import json
import time

import numpy as np
import pytest

from benchdesk.errors import BenchdeskError
from tests.engines.installed import mowl_jars
from tests.engines.servers import PREFIX, answers, http_stand_in, needs
from tests.engines.test_versions import rdf4j
from tests.support import GARDENS, of, run, write

HEAD = """@prefix : <http://example.org/seedling#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
FILES = {
    "schema.ttl": HEAD
    + """:Plant a owl:Class . :Herb a owl:Class ; rdfs:subClassOf :Plant . :Bed a owl:Class .
    :in a owl:ObjectProperty . :sage a :Herb ; :in :bed . :bed a :Bed .
    :Planted a owl:Class ; owl:equivalentClass
        [ a owl:Restriction ; owl:onProperty :in ; owl:someValuesFrom :Bed ] .""",
    "more.ttl": HEAD + ":mint a :Herb .",
    "bare.ttl": HEAD + ":rue a :Herb .",
}
PLANTS = {"query": PREFIX + "SELECT ?x { ?x a :Plant }"}
PLANTED = {"query": PREFIX + "SELECT ?x { ?x a :Planted }"}
VIRTUOSO = {"name": "virtuoso", "preset": "virtuoso", "inference": "on"}


def verdicts(result, engine):
    return [result.verdict(each) for each in of(result, engine, "query")]


def java_stores(tmp_path, inference):
    return [
        {"name": "corese", "preset": "corese", "inference": inference},
        {"name": "jena", "kind": "jena", "jars": mowl_jars(), "inference": inference},
        rdf4j(tmp_path) | {"inference": "rdfs"},
    ]


@needs("virtuoso-t")
def test_inferences_follow_every_change_and_are_not_counted_as_loaded(tmp_path, installed):
    installed("corese")
    write(tmp_path, FILES)
    steps = [{"load": "schema.ttl"}, PLANTS, {"load": "more.ttl"}, PLANTS]
    steps += [{"update": PREFIX + "DELETE DATA { :sage a :Herb }"}, PLANTS]
    steps += ["reset", {"load": "bare.ttl"}, PLANTS]
    result = run(tmp_path, [*java_stores(tmp_path, "rdfs"), VIRTUOSO, "oxigraph"], steps)
    assert answers(of(result, "oxigraph", "query")) == [0, 0, 0, 0]
    for name in ("corese", "jena", "rdf4j", "virtuoso"):
        # The second file is given the declaration of its class.
        assert answers(of(result, name)) == [13, 1, 14, 2, 13, 1, 1, 0], name
        assert set(verdicts(result, name)) == {"correct"}


@needs("virtuoso-t")
def test_weaker_rules_are_incomplete_and_outvote_no_reasoner(tmp_path, installed):
    installed("corese")
    write(tmp_path, FILES)
    corese, _, weak = java_stores(tmp_path, "owl")
    count = {"query": PREFIX + "SELECT (COUNT(?x) AS ?n) { ?x a :Planted }"}
    steps = [{"load": "schema.ttl"}, PLANTS, PLANTED, count]
    result = run(tmp_path, [weak, VIRTUOSO, "pellet"], steps)
    assert verdicts(result, "pellet") == ["correct", "unchecked", "unchecked"]
    assert verdicts(result, "virtuoso") == ["correct", "incomplete", "incomplete"]
    result = run(tmp_path, [weak, VIRTUOSO, corese], steps)
    assert verdicts(result, "corese") == ["correct", "unchecked", "disputed"]
    assert verdicts(result, "virtuoso")[:2] == ["correct", "incomplete"]


def test_the_first_row_comes_long_before_the_last_and_an_empty_result_has_none(tmp_path):
    many = "SELECT * { ?a ?b ?c . ?x a ?y } LIMIT 5000"
    texts = [many, "CONSTRUCT WHERE { ?s a ?o }", "SELECT * { ?s <urn:none> ?o }", "ASK {}"]
    steps = [{"load": GARDENS / "garden-1.ttl"}, *({"query": text} for text in texts)]
    result = run(tmp_path, ["oxigraph", "rdflib"], steps, repetitions=3)
    data, first = result.measurements.data, result.figure("first_row_s")
    assert np.array_equal(first > 0, np.isin(data["action"], (1, 2)))
    assert not (first > data["wall_s"]).any()
    for engine in (0, 1):
        assert (first / data["wall_s"])[
            (data["action"] == 1) & (data["engine"] == engine)
        ].min() < 0.5


def test_a_servers_first_row_is_neither_its_first_byte_nor_its_last(tmp_path):
    row = json.dumps({"x": {"type": "literal", "value": "é}"}}, ensure_ascii=False)
    blocks = ['{"head": {"vars": ["x"]}, "results": {"bindings": [', row, f", {row}]}}}}"]

    def respond(request, body):
        if "slow" not in body:
            return 200, {}, '{"boolean": true}'
        request.send_response(200)
        request.send_header("Content-Length", str(len("".join(blocks).encode())))
        request.end_headers()
        for block in blocks:
            request.wfile.write(block.encode())
            time.sleep(0.2)
        raise ConnectionAbortedError  # all has been sent

    with http_stand_in(respond) as url:
        engine = {"name": "far", "kind": "sparql", "url": url}
        result = run(tmp_path, [engine], [{"query": "SELECT ?x { ?x <urn:slow> ?y }"}])
    (measured,), (first,) = result.measurements, result.figure("first_row_s")
    assert measured.answer_count == 2
    assert 0.2 <= first < measured.wall_s - 0.1


def test_a_server_with_no_way_to_infer_is_not_judged_as_if_it_did(tmp_path):
    engine = {"name": "plain", "preset": "oxigraph-server", "inference": "on"}
    with pytest.raises(BenchdeskError, match="Nothing says how to switch its inference on"):
        run(tmp_path, [engine], [{"query": "ASK {}"}])
