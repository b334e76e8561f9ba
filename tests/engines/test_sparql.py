"""SPARQL servers: Oxigraph and Virtuoso for real, and a stand-in for faults."""

import base64
import json
import shutil
import ssl
import subprocess
import sys
import threading
import time

import httpx
import keyring
import pytest

from benchdesk.engines import catalogue, passwords, serving
from benchdesk.process import network
from benchdesk.process.server import find_program
from benchdesk.run.job import open_job
from benchdesk.run.selftest import try_engine
from tests.engines.servers import PREFIX, answers, http_stand_in, needs, running_oxigraph
from tests.support import GARDENS, SEEDLING, benchmark, of, run, statuses, write

EVERYTHING = {"query": "SELECT * { ?s ?p ?o }"}
YES = 200, {}, '{"head": {}, "boolean": true}'
SECRET = "s3cret-word"
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows another's use")


def at(url, **values):
    return {"name": "far", "kind": "sparql", "url": url, **values}


def faulty(status, headers, content):
    return lambda request, body: YES if body == "query=ASK+%7B%7D" else (status, headers, content)


@needs("oxigraph")
def test_a_running_server_is_asked_as_it_is_and_cleared_only_with_consent(tmp_path):
    with running_oxigraph() as url:
        theirs = "INSERT DATA { <urn:a> <urn:b> 1 . GRAPH <urn:g> { <urn:a> <urn:b> 2 } }"
        httpx.post(url.replace("query", "update"), data={"update": theirs}).raise_for_status()
        (problem,) = open_job(benchmark(tmp_path, [at(url)], [{"load": SEEDLING}])).errors
        assert (problem.line, "may-clear: true" in problem.fix) == (2, True)

        willing = at(url, **{"may-clear": True})
        (engine,) = open_job(benchmark(tmp_path, [willing], [{"load": SEEDLING}])).engines
        assert try_engine(engine, threading.Event()).passed
        for entry in (at(url), willing):
            (asked,) = run(tmp_path, [entry], [EVERYTHING]).measurements
            assert (asked.answer_count, asked.cpu_s, asked.peak_bytes) == (1, None, None)

        result = run(tmp_path, [willing], [{"load": SEEDLING}, EVERYTHING], repetitions=2)
        assert answers(result.measurements) == [23] * 4


@needs("oxigraph")
@needs("virtuoso-t")
def test_servers_agree_with_a_library_on_literals_and_graphs(tmp_path):
    values = r':sam :v 1, 1.50, "zoë \"猫\"\n", "hi"@en, "x"^^<urn:type>, [ :v 2 ] .'
    write(tmp_path, {"v.ttl": SEEDLING.read_text() + values})
    queries = [
        "SELECT * { ?s :v ?o }",
        "CONSTRUCT WHERE { ?s :v ?o }",
        "CONSTRUCT WHERE { ?s :no ?o }",
    ]
    steps = [{"load": "v.ttl"}, {"query": [PREFIX + query for query in queries]}, EVERYTHING]
    inserting = {
        "name": "inserting",
        "preset": "oxigraph-server",
        "path": "/query?",
        "update-url": "update",
    }
    result = run(tmp_path, ["rdflib", "oxigraph-server", "virtuoso", inserting], steps)
    assert [
        (m.engine, m.action, m.message)
        for m in result.measurements
        if result.verdict(m) != "correct"
    ] == []


@needs("virtuoso-t")
def test_a_result_that_virtuoso_cuts_off_is_not_ok(tmp_path):
    config = catalogue.presets()["virtuoso"].get("config") + "[SPARQL]\nResultSetMaxRows = 100\n"
    steps = [{"load": GARDENS / "garden-10.ttl"}, EVERYTHING]
    steps += [{"update": "INSERT DATA { GRAPH <urn:g> { <urn:a> <urn:b> 1 } }"}]
    result = run(tmp_path, [{"preset": "virtuoso", "config": config}], steps)
    assert statuses(result, "virtuoso") == ["ok", "error", "unsupported"]
    assert "100 rows" in result.measurements[1].message


@pytest.mark.parametrize(
    ("query", "reply"),
    [
        ("SELECT", (200, {}, '{"head": {"vars": ["s"]}, "results": {"bindings": [{}, ')),
        ("SELECT", (200, {"X-SQL-State": "S1TAT"}, YES[2])),
        ("SELECT", (200, {}, "")),
        ("SELECT", (302, {"Location": "/elsewhere"}, YES[2])),
        ("CONSTRUCT", (200, {}, "<urn:a> <urn:b> <urn:c> .\n## Query cancelled due to timeout")),
    ],
)
def test_half_a_result_is_an_error(tmp_path, query, reply):
    with http_stand_in(faulty(*reply)) as url:
        result = run(tmp_path, [at(url)], [{"query": f"{query} {{ ?s ?p ?o }}"}])
    assert statuses(result, "far") == ["error"]


def test_a_server_that_ignores_the_order_to_clear_is_not_measured(tmp_path):
    count = json.dumps({"results": {"bindings": [{"n": {"value": "7"}}]}})
    with http_stand_in(faulty(200, {}, count)) as url:
        (load,) = run(tmp_path, [at(url, **{"may-clear": True})], [{"load": SEEDLING}]).measurements
    assert (load.status, "7 triples left" in load.message) == ("error", True)


@LINUX
def test_one_connection_serves_and_no_delayed_acknowledgement_is_timed(tmp_path):
    clients = set()
    with http_stand_in(lambda request, _: clients.add(request.client_address) or YES) as url:
        result = run(
            tmp_path, [at(url)], [{"query": "ASK { ?s ?p ?o }"}], repetitions=20, launches=1
        )
    assert len(clients) == 1
    # The stall is 40 ms or more, and strikes every request but the first few.
    assert min(each.wall_s for each in result.measurements[10:]) < 0.035


@pytest.mark.parametrize(("cancels", "after"), [(False, "skipped"), (True, "ok")])
def test_nothing_is_timed_on_a_server_that_may_still_be_busy(tmp_path, cancels, after):
    with http_stand_in(lambda _, body: time.sleep("slow" in body) or YES) as url:
        steps = [
            {"query": "ASK { ?slow ?p ?o }", "timeout": "0.2 s"},
            {"query": "ASK { ?s ?p ?o }"},
        ]
        result = run(tmp_path, [at(url, cancels=cancels)], steps)
    assert statuses(result, "far") == ["timeout", after]


@LINUX
@needs("oxigraph")
def test_cpu_and_memory_are_those_of_the_server_behind_its_script(tmp_path):
    script = ["sh", "-c", f'"{find_program("oxigraph", tmp_path)}" serve -b 127.0.0.1:$port; :']
    sort = "SELECT (COUNT(*) AS ?n) { SELECT DISTINCT * "
    sort += "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l } }"
    steps = [{"load": SEEDLING}, {"query": "ASK {}"}, {"query": sort}]
    result = run(tmp_path, [{"preset": "oxigraph-server", "command": script}], steps)
    _, light, heavy = result.measurements
    assert heavy.cpu_s > 20 * light.cpu_s  # the client's work is the same for both
    assert heavy.peak_bytes > light.peak_bytes + (20 << 20)


@needs("oxigraph")
def test_a_taken_port_does_not_lead_to_its_owner(tmp_path):
    with http_stand_in(lambda *_: YES) as url:
        engine = {"preset": "oxigraph-server", "port": url.rpartition(":")[2]}
        (load,) = run(tmp_path, [engine], [{"load": SEEDLING}]).measurements
    assert (load.status, "is taken" in load.message) == ("error", True)


@LINUX
def test_a_server_that_was_said_to_keep_to_loopback_and_does_not_is_ended(tmp_path):
    (port,) = network.free_ports(1)
    listen = f"import socket, time; s = socket.create_server(('', {port})); time.sleep(60)"
    engine = {"preset": "oxigraph-server", "command": [sys.executable, "-c", listen], "port": port}
    (load,) = run(tmp_path, [engine], [{"load": SEEDLING}]).measurements
    assert (load.status, "beyond loopback" in load.message) == ("error", True)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is missing")
def test_a_password_goes_over_checked_tls_and_into_no_file(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    token = base64.b64encode(f"ann:{SECRET}".encode()).decode()

    def respond(request, body):
        if request.headers["Authorization"] != f"Basic {token}":
            return 401, {}, ""
        return (500, {}, f"{SECRET} in {token}") if "echo" in body else YES

    steps = [{"query": ["ASK { ?s ?p ?o }", "ASK { ?echo ?p ?o }"]}]
    with http_stand_in(respond, tls) as url:
        trusting = at(url, user="ann", **{"ca-file": "ca.pem"})
        assert passwords.variable(url) in run(tmp_path, [trusting], steps).measurements[0].message
        monkeypatch.setenv(passwords.variable(url), SECRET)
        assert statuses(run(tmp_path, [trusting], steps), "far") == ["ok", "error"]
        wary = run(tmp_path, [at(url, user="ann")], steps)
    assert "CERTIFICATE_VERIFY_FAILED" in of(wary, "far")[0].message
    for file in tmp_path.glob("*.ben*"):
        assert SECRET.encode() not in file.read_bytes()
        assert token.encode() not in file.read_bytes()


@pytest.mark.parametrize(
    "engine",
    [
        at(f"http://ann:{SECRET}@127.0.0.1:1/query"),
        at(f"http://127.0.0.1:1/query?access-token={SECRET}"),
        at("http://127.0.0.1:1/query", password=SECRET),
    ],
)
@pytest.mark.parametrize("chosen", [[], ["oxigraph"]])
def test_a_benchmark_with_a_password_in_it_does_not_run(tmp_path, engine, chosen):
    job = open_job(benchmark(tmp_path, [engine], [{"load": SEEDLING}]), chosen)
    assert any("keyring" in problem.fix for problem in job.errors)
    assert SECRET not in str(job.problems)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"url": "http://example.org/query", "user": "ann"}, "in the clear"),
        ({"url": "https://example.org/query", "update-url": "//example.com/"}, "another server"),
        ({"url": "example.org"}, "no HTTP URL"),
        ({"url": "http://[::1/query"}, "no HTTP URL"),
        ({"url": "", "command": "no-such-server"}, "no program"),
        ({"url": ""}, "no server"),
    ],
)
def test_the_check_finds_bad_settings(tmp_path, values, complaint):
    job = open_job(benchmark(tmp_path, [at("") | values], [EVERYTHING]))
    assert any(complaint in problem.message for problem in job.errors)


def test_a_stored_password_belongs_to_one_user_on_one_server(tmp_path, monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda *key: kept.update({key[:2]: key[2]}))
    monkeypatch.setattr(keyring, "get_password", lambda *key: kept.get(key))
    monkeypatch.setattr(keyring, "delete_password", lambda *key: kept.pop(key))
    places = [("a", "ann"), ("b", "ann"), ("a", "bob")]
    entries = [at(f"https://{h}.example/", name=h + user, user=user) for h, user in places]
    engines = open_job(benchmark(tmp_path, entries, [EVERYTHING])).engines
    serving.store_password(engines[0], SECRET)
    assert list(map(serving.has_password, engines)) == [True, False, False]
    serving.store_password(engines[0], "")
    assert not kept
