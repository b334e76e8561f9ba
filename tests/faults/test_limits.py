"""Past a stated limit the refusal is quick, and nothing short of one is slow."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchdesk.inputs import axioms, krss_owl, preparer
from benchdesk.inputs.sparql_syntax import first_mistake
from benchdesk.plan import expand
from benchdesk.run import trust
from benchdesk.run.job import open_job
from tests.engines.servers import http_stand_in
from tests.faults.oversized import CASES, nested
from tests.support import SEEDLING, benchmark, run, statuses, write


def test_under_a_cap_on_memory_and_time_each_input_is_read_or_refused(tmp_path):
    command = [sys.executable, "-m", "tests.faults.oversized", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    said = json.loads(done.stdout)
    assert said.keys() == CASES.keys()
    assert not {
        name: text for name, text in said.items() if CASES[name][0] not in text or "Failed" in text
    }


def test_an_axiom_at_the_limit_of_nesting_can_be_used():
    concept = nested("(not ", "b", ")", axioms.MAX_DEPTH - 1)
    axiom = axioms.read(krss_owl.to_functional(f"(implies a {concept})", ""), "")[-1]
    assert axioms.signature(axiom) == {"urn:krss:a", "urn:krss:b"}
    assert axioms.readable(axiom, str).count("not") == axioms.MAX_DEPTH - 1


def test_an_input_that_would_take_all_memory_to_prepare_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(preparer, "_most_memory", lambda: 100 << 20)
    write(tmp_path, {"large.xml": '<a b="">' + "<a/>" * 5_000_000 + "</a>"})
    result = run(tmp_path, ["oxigraph"], [{"load": "large.xml"}, "reset", {"load": SEEDLING}])
    assert statuses(result, "oxigraph") == ["error", "ok"]
    assert "takes over 100 MiB" in result.measurements[0].message


def test_loops_that_do_nothing_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(expand, "MAX_ACTIONS", 1000)
    write(tmp_path, {f"many/{number}": "" for number in range(10)})
    idle = nested("{for-each: many/, steps: [", "{reset: '', disabled: true}", "]}", 12)
    (problem,) = open_job(benchmark(tmp_path, ["oxigraph"], f"- {idle}")).errors
    assert "over 1,000 steps" in problem.message


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("query", "ASK { SERVICE <URL> { ?s ?p ?o } }"),
        ("query", "ASK { SERVICESILENT <URL> { ?s ?p ?o } }"),
        ("query", "PREFIX : <URL/> ASK { SERVICE:x { ?s ?p ?o } }"),
        ("query", r"ASK { \u0053ERVICE <URL> { ?s ?p ?o } }"),
        ("update", "LOADSILENT <URL>\n;"),
    ],
)
def test_checking_a_query_asks_no_server_and_running_it_needs_trust(tmp_path, task, text):
    asked = []
    with http_stand_in(lambda *_: (asked.append(1) or 500, {}, "")) as url:
        write(tmp_path, {"q.rq": text.replace("URL", url)})
        job = open_job(benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}, {task: "q.rq"}]))
    assert not asked
    assert "Reach outside" in trust.risks(job)[0]


def test_a_mistake_is_found_on_its_line_in_a_long_update():
    text = "INSERT DATA {\n" + "<a:a> <a:b> 1 .\n" * 5000 + "<a:a> 2 .\n}"
    assert first_mistake(text, update=True).line == 5002
