import json

import pytest

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.results import summary
from benchdesk.results.findings import findings
from benchdesk.results.imported.files import import_results
from benchdesk.results.run import open_run
from tests.results.made import compared
from tests.support import SEEDLING, run, write

FOLDER = "classification_performance_20220301_101112_x7"
EVOWLUATOR = """\
Ontology,Slow: parsing,Slow: reasoning,Slow: memory,Quick: parsing,Quick: reasoning,Quick: memory
seedling.ttl,100.0,900.0,4000000,10.0,90.5,2000000
seedling.ttl,102.0,910.0,4000000,11.0,91.5,2000000
seedling.ttl,101.0,905.0,4000000,12.0,89.5,2000000
hard.owl,timeout,timeout,timeout,20.0,80.0,2000000
hard.owl,skip,skip,skip,20.0,81.0,2000000
hard.owl,skip,skip,skip,20.0,82.0,2000000
"""
CORESE_CSV = """\
# LOAD BENCHMARK
engine,dataset,file,triples,loadingTimeMs,throughputTriplesPerSec,rep1Ms,rep2Ms,rep3Ms
corese.4.6.5,garden,seedling.ttl,23,50,460.0,40,50,70
jena.6.2.0,garden,seedling.ttl,23,20,1150.0,20,19,25

# QUERY BENCHMARK
engine,dataset,queryId,medianMs,rowCount,resultHash,status,rep1Ms,rep2Ms,rep3Ms
corese.4.6.5,garden,query_1,4,23,ab12,PASS,3,4,5
jena.6.2.0,garden,query_1,-1,-1,,TIMEOUT,-1,-1,-1
"""
LOAD, ASKED = (
    {"dataset": "garden", "file": "seedling.ttl", "triples": 23},
    {"dataset": "garden", "queryId": "query_1"},
)
CORESE_JSON = {
    "metadata": {"generatedAt": "2026-10-26T10:08:55.78Z"},
    "runs": [
        {"engine": "corese.4.6.5", **LOAD, "repetitionsMs": [40, 50, 70]},
        {"engine": "jena.6.2.0", **LOAD, "repetitionsMs": [20, 19, 25]},
    ],
    "queryRuns": [
        {"engine": "corese.4.6.5", **ASKED, "rowCount": 23, "repetitionsMs": [3, 4, 5]},
        {"engine": "jena.6.2.0", **ASKED, "status": "TIMEOUT", "medianMs": -1},
    ],
}


def imported(folder, name, text, **options):
    write(folder, {name: text})
    return open_run(import_results(folder / name, **options))


def table(result):
    return [(c.action.what, c.engine.name, c.time_text) for c in summary.cells(result)]


@pytest.mark.parametrize("text", [EVOWLUATOR, "\ufeffTitle\r\n" + EVOWLUATOR.replace(",", ";")])
def test_evowluators_times_failures_and_date(tmp_path, text):
    result = imported(tmp_path, f"{FOLDER}/results.csv", text)
    assert table(result)[2:4] == [("classify", "Slow", "905 ms"), ("classify", "Quick", "90.5 ms")]
    assert table(result)[6] == ("classify", "Slow", "timeout (1 of 3)")
    assert result.when == "2022-03-01 10:11"
    (verdict,) = findings(compared(result)).verdicts
    assert verdict.startswith("Quick is 9.9× faster than Slow (")
    assert verdict.endswith("on 1 of 2 inputs; it solved 2 against 1.")


def test_evowluators_verdicts_survive_a_failed_reference(tmp_path):
    text = "Ontology,A: match,B: match\none.owl,ok,incorrect\ntwo.owl,\"['unknown', 'unknown']\"\n"
    cells = summary.cells(imported(tmp_path, "results.csv", text, task="consistency"))
    assert [cell.check_text or cell.status for cell in cells] == [
        "correct",
        "wrong",
        *["skipped"] * 2,
    ]


@pytest.mark.parametrize(
    ("name", "text"), [("r.csv", CORESE_CSV), ("r.json", json.dumps(CORESE_JSON))]
)
def test_corese_benchmarks_reports(tmp_path, name, text):
    assert table(imported(tmp_path, name, text)) == [
        ("load", "corese.4.6.5", "50.0 ms"),
        ("load", "jena.6.2.0", "20.0 ms"),
        ("query query_1", "corese.4.6.5", "4.00 ms"),
        ("query query_1", "jena.6.2.0", "timeout"),
    ]


def test_the_running_totals_of_2025_become_times_of_each_file(tmp_path):
    text = "triplestoreName,file,loading_time_seconds,graph_size\nx.1,a.nt,5,10\nx.1,b.nt,7.5,30\n"
    assert [time for *_, time in table(imported(tmp_path, "r.csv", text))] == ["5.00 s", "2.50 s"]


def test_old_results_compare_with_new(tmp_path, capsys):
    write(tmp_path, {"r.csv": CORESE_CSV, "queries.txt": "SELECT * { ?s ?p ?o }\nASK {}\n"})
    assert main(["import", str(tmp_path / "r.csv"), "--out", str(tmp_path / "old.benrun")]) == 0
    new = run(tmp_path, ["oxigraph"], [{"load": SEEDLING}, {"query": "queries.txt"}])
    comparison = compared(new, open_run(tmp_path / "old.benrun"))
    (pair,) = comparison.pairs.values()
    assert [pair.ratio(row) is not None for row in range(3)] == [True, True, False]
    assert "measured by benchdesk against corese-benchmark" in findings(comparison).differences[0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("results.csv", EVOWLUATOR, "which task"),
        (
            f"{FOLDER}/results.csv",
            EVOWLUATOR.replace("910.0", "soon"),
            "line 3: Slow: reasoning is 'soon'",
        ),
        (f"{FOLDER}/results.csv", EVOWLUATOR.replace("910.0", "910,0"), "line 3 has 8 cells"),
        ("r.csv", CORESE_CSV + CORESE_CSV, "repeats an earlier result"),
        ("r.json", '{"runs": [{"engine": "x"}]}', "entry 1 of runs has no file"),
        ("r.json", '{"runs": [', "not valid JSON: .* line 1"),
        ("r.json", '{"runs": []}', "holds no results"),
        ("r.csv", "a,b\n1,2\n", "the header neither of"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, name, text, cause):
    with pytest.raises(BenchdeskError, match=cause):
        imported(tmp_path, name, text)
