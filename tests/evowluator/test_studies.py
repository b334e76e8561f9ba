"""Data sets, the study that is written of one, its tables, and results that are imported."""

import csv
import json
import shutil

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.export.formats import export
from benchdesk.results import phases
from benchdesk.results.comparison import compare
from benchdesk.results.imported.files import import_results
from benchdesk.results.plots.catalogue import chosen
from benchdesk.results.run import open_run
from benchdesk.results.summary import cells
from benchdesk.run import evowluator
from benchdesk.run.job import open_job
from tests.evowluator.made import ontology, program
from tests.support import benchmark, command, of, run, write

LOOP = ["reset", {"load": "$file"}, {"match": "$requests"}]
ANY = ontology("ClassAssertion(:A :a)")


def asked(job):
    return [(a.input, a.query) for each in job.sequences for a in each if a.task == "match"]


@pytest.mark.parametrize("requests", ["requests", "matchmaking"])
def test_a_data_set_has_each_ontology_once_with_its_requests(tmp_path, requests):
    names = ["Functional/b10.v1.owl", "Functional/b9.owl", "rdfxml/b9.owl", "rdfxml/c.owl"]
    names += ["rdfxml/.DS_Store", "info.json", f"{requests}/b9/owlxml/r.owl"]
    names += [f"{requests}/b9/turtle/{n}.owl" for n in "rs"] + [f"{requests}/b10.v1/t.owl"]
    write(tmp_path / "set", dict.fromkeys(names, ANY))
    job = open_job(benchmark(tmp_path, ["hermit"], [{"for-each": "set", "steps": LOOP}]))
    assert asked(job) == [("b9.owl", "r.owl"), ("b9.owl", "s.owl"), ("b10.v1.owl", "t.owl")]
    assert len(job.sequences) == 2
    assert [(p.message, p.error) for p in job.problems] == [
        ("There are no requests for c.owl.", False)
    ]


def test_an_engine_gets_the_sets_own_file_and_a_file_that_is_named_stays_itself(tmp_path):
    turtle = "@prefix : <http://e/> . :A a <http://www.w3.org/2002/07/owl#Class> . :{} a :A ."
    files = {}
    for folder, name in (("set", "a"), ("set/requests/a", "r")):
        files[f"{folder}/functional/{name}.owl"] = ontology(f"ClassAssertion(:A :{name}_ofn)")
        files[f"{folder}/turtle/{name}.owl"] = turtle.format(f"{name}_ttl")
        files[f"{folder}/dl/{name}.owl"] = f"A({name}_dl)"
    write(tmp_path, files)
    code = "import re, sys; a = sys.argv; text = open(a[2]).read() + open(a[4]).read(); "
    code += "open(a[3], 'w').write(' '.join(dict.fromkeys(re.findall('[ar]_[a-z]+', text))))"
    reads = {"ttl": ["owlxml", "turtle"], "dl": ["dl"], "converted": ["owlxml"]}
    engines = [program(name, "-c", code, syntaxes=each) for name, each in reads.items()]
    named = ["reset", {"load": "set/functional/a.owl"}, {"match": "set/requests/a/functional"}]
    result = run(tmp_path, engines, [{"for-each": "set", "steps": LOOP}, *named])
    got = {
        name: [m.answer and result.answer(m.answer)["text"] for m in of(result, name, "match")]
        for name in reads
    }
    assert got == {
        "ttl": ["a_ttl r_ttl", "a_ofn r_ofn"],
        "dl": ["a_dl r_dl", ""],
        "converted": ["a_ofn r_ofn"] * 2,
    }
    assert len(result.inputs) == len(files)


def test_a_study_gives_each_request_and_task_a_fresh_start_and_replaces_nothing(tmp_path):
    data = shutil.copytree(evowluator.SAMPLE, tmp_path / "my [set]")
    values = {"data": str(data), "task": "all", "folder": str(tmp_path)}
    job = open_job(first := evowluator.make_benchmark(values))
    assert not job.problems and str(tmp_path) not in first.read_text()
    tasks = ["match"] * 3 + ["classify"] * 2 + ["consistency"] * 2
    assert [[a.task for a in each] for each in job.sequences] == [["load", task] for task in tasks]
    assert all(len(each[0].editions) == 2 for each in job.sequences)
    forced = evowluator.make_benchmark(values | {"syntax": "turtle"})
    assert forced != first and asked(open_job(forced)) == asked(job)
    assert all("turtle" in s[0].argument and not s[0].editions for s in open_job(forced).sequences)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"data": "nowhere"}, "There is no folder"),
        ({"data": "."}, "no data set.*Did you mean .*set"),
        ({"data": "set/functional"}, "no data set.*Did you mean .*set"),
        ({"data": "set", "task": "matchmaking"}, "has no requests"),
        ({"syntax": "owlxml"}, "no files in owlxml. It has: functional, turtle"),
        ({"reference": "hermet"}, "Did you mean hermit"),
        ({"program": "./reason"}, "needs .task and .input"),
        ({"repetitions": "many"}, "Repetitions: Write a whole number"),
    ],
)
def test_a_study_that_cannot_be_is_refused_with_the_cause(tmp_path, monkeypatch, values, message):
    write(tmp_path, {"set/functional/a.owl": ANY})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BenchdeskError, match=message):
        evowluator.make_benchmark(values)


def test_a_study_runs_in_the_terminal_and_its_phases_are_exported(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCHDESK_SYSFS", str(tmp_path))
    out = tmp_path / "study.benrun"
    options = ["--engine", "hermit", "rustdl", "--mode", "warm", "--repetitions", 1, "--out", out]
    done = command("evowluator", *options)
    assert done.returncode == 0, done.stderr
    assert "agree on every answer" in done.stdout and "Energy was not measured" in done.stdout
    comparison = compare([out])
    table = phases.Table(comparison.study)
    hermit, rustdl = (dict(zip(table.headers, table[n], strict=True)) for n in (0, 1))
    assert len(table) == 6 and hermit["Energy"] == "not measured"
    assert hermit["Initialise"].endswith("s") and not rustdl["Initialise"]
    for name in ("csv", "html", "markdown"):
        export(comparison, name, tmp_path / name)
    assert all("Parse request" in (tmp_path / n).read_text() for n in ("html", "markdown"))
    rows = list(csv.DictReader((tmp_path / "csv").read_text("utf-8-sig").splitlines()))
    assert {(r["engine"], r["task"]) for r in rows if r["reasoning_s"]} == {("hermit", "match")}
    assert len(chosen(comparison, "phases")["phases"].y.ticks) == 12


def imported(tmp_path, name, text, **more):
    write(tmp_path / name, {"results.csv": text, **more})
    return open_run(import_results(tmp_path / name, tmp_path / f"{name}.benrun"))


def test_imported_matchmaking_keeps_its_phases(tmp_path):
    text = "Resource,Request,A: parsing,A: init,A: reasoning,A: memory\no.owl,r.owl,5,20,300,9000\n"
    table = phases.Table(cells(imported(tmp_path, "matchmaking_performance", text)))
    assert table[0][1:-1] == [
        "r.owl",
        "A",
        "",
        "",
        "20.0 ms",
        "300 ms",
        "320 ms",
        "not measured",
    ]


def test_imported_correctness_takes_its_reasoners_from_the_configuration(tmp_path):
    text = "Resource,Request,f{r.name}: match,f{r.name}: match\no.owl,r.owl,ok,incorrect\n"
    config = json.dumps({"reasoners": [{"name": name} for name in ("Reference", "A", "B")]})
    result = imported(tmp_path, "with", text, **{"config.json": config})
    assert [(c.engine.name, c.verdict) for c in cells(result)] == [("A", "correct"), ("B", "wrong")]
    with pytest.raises(BenchdeskError, match="does not name its reasoners"):
        imported(tmp_path, "without", text)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Ontology,A: energy\no.owl,12.5\n", "Energy score"),
        (
            "ontology,A: parsing,A: reasoning,A: memory,A: powertop\no.owl,1,2,3,12.5\n",
            "Powertop score",
        ),
    ],
)
def test_imported_energy_is_a_score_and_never_joules(tmp_path, text, header):
    result = imported(tmp_path, "classification_energy", text)
    table = phases.Table(cells(result))
    assert dict(zip(table.headers, table[0], strict=True))[header] == "12.5"
    assert "energy_j" not in result.figure_names and "not in joules" in table.key


def test_the_word_requests_is_still_free_for_shells_and_for_loops(tmp_path):
    write(tmp_path, {"data/a.owl": ANY, "asked/r.owl": ANY})
    shell = {"program": ["sh", "-c", "echo $requests"]}
    inner = {"for-each": "asked", "as": "requests", "steps": [{"match": "$requests"}]}
    steps = [{"for-each": "data", "steps": [*LOOP[:2], each]} for each in (shell, inner)]
    job = open_job(benchmark(tmp_path, ["hermit"], steps))
    assert not job.problems and asked(job) == [("a.owl", "r.owl")]
    assert "$requests" in job.sequences[0][1].argument


def test_requests_are_those_of_the_nearest_loop(tmp_path):
    write(tmp_path, {"other/x.owl": ANY})
    inner = {"for-each": evowluator.SAMPLE, "steps": LOOP}
    job = open_job(
        benchmark(tmp_path, ["hermit"], [{"for-each": "other", "as": "x", "steps": [inner]}])
    )
    assert not job.problems and len(asked(job)) == 3
