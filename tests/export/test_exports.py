import csv
import json
import shutil
import subprocess

import pytest
from lxml import etree

from benchdesk.export.formats import export
from benchdesk.results import summary
from tests.stand_in import START, python
from tests.support import GARDENS, SEEDLING, run

CONTRACT = (
    "engine,version,step,task,label,input,query,repetition,warmup,status,wall_s,cpu_s,peak_bytes,"
    "reported_s,answer,answer_count,verdict,message"
)
HOSTILE = "=1+1 `touch pwned` '\" <script> %n%s @x_y^2 \\"
needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")


def rows(result, folder):
    export(result, "csv", folder / "out.csv")
    with (folder / "out.csv").open(newline="") as stream:
        assert stream.readline().strip() == CONTRACT
        return list(csv.DictReader(stream, CONTRACT.split(",")))


def figures(result, folder):
    """The texts in each figure that real gnuplot draws."""
    export(result, "gnuplot", folder / "out.gp")
    drawn = subprocess.run(["gnuplot", "out.gp"], cwd=folder, capture_output=True, text=True)
    assert (drawn.returncode, drawn.stderr) == (0, "")
    files = sorted(
        folder.glob("out*.svg"), key=lambda file: (file.stem != "out", "size" not in file.stem)
    )
    return [
        ["".join(each.itertext()).strip() for each in etree.parse(f).iter("{*}text")] for f in files
    ]


def test_the_csv_is_as_in_the_contract(tmp_path):
    steps = [{"load": SEEDLING}, "consistency", {"classify": "", "label": "first"}]
    found = rows(run(tmp_path, ["hermit", "rustdl", "rdflib"], steps, warmup=1), tmp_path)
    assert len(found) == 18
    last = {(row["engine"], row["task"]): row for row in found}
    classified = last["hermit", "classify"]
    assert list(classified.values())[:10] == [
        *("hermit", "1.3.8.1099", "3", "classify", "first", "seedling.ttl", "", "1", "false", "ok")
    ]
    assert (classified["answer_count"], classified["verdict"]) == ("3", "correct")
    assert float(classified["wall_s"]) > 0
    assert last["rustdl", "consistency"]["answer"] == "true"
    assert found[0]["warmup"] == "true"
    unmeasured = ("wall_s", "cpu_s", "peak_bytes", "reported_s", "answer", "answer_count")
    assert [last["rdflib", "classify"][name] for name in unmeasured] == [""] * 6


def test_json_holds_the_engines_the_inputs_and_the_machine(tmp_path):
    export(run(tmp_path, ["oxigraph"], [{"load": SEEDLING}]), "json", tmp_path / "out.json")
    content = json.loads((tmp_path / "out.json").read_text())
    assert [len(each["sha256"]) for each in content["inputs"]] == [64]
    assert content["measurements"][0]["answer_count"] == 23
    assert content["machine"]["cores"] >= 1


@needs_gnuplot
def test_gnuplot_draws_every_step_and_the_growth_and_the_script_holds_the_log(tmp_path):
    loop = {"for-each": GARDENS, "steps": ["reset", {"load": "$file"}, {"query": "ASK {\n}"}]}
    per_step, *others = figures(
        run(tmp_path, ["oxigraph", "rdflib"], [loop], repetitions=2), tmp_path
    )
    assert {"garden-1.ttl · load", "garden-10.ttl · query"} <= set(per_step)
    assert any(text.startswith("rdflib 7") for text in per_step)
    growth = next(each for each in others if "Time against size: load" in each)
    assert {"Triples (log scale)", "5 k"} <= set(growth)
    log = (tmp_path / "out.gp").read_text().partition("# Log of operations")[2].splitlines()[1:]
    assert len(log) == 32
    assert "oxigraph | repetition 1 | step 3 | query ASK { } | ok" in log[1]


@needs_gnuplot
def test_users_text_stays_text(tmp_path):
    engine = {"name": HOSTILE, "preset": "oxigraph"}
    steps = [
        {"load": SEEDLING, "label": f"{HOSTILE}\nsystem 'touch pwned'"},
        {"query": f"ASK {{}} # {HOSTILE}"},
    ]
    result = run(tmp_path, [engine], steps, name=json.dumps(HOSTILE))
    assert rows(result, tmp_path)[0]["engine"] == f"'{HOSTILE}"
    assert f"{HOSTILE} {result.engines[0].version}" in figures(result, tmp_path)[0]
    assert not (tmp_path / "pwned").exists()


@needs_gnuplot
def test_a_timeout_is_a_mark_and_is_never_averaged(tmp_path, stand_in):
    slow_the_second_time = python(
        "import time; time.sleep(9 * (adapter.resets > 1))", timeout="1 s"
    )
    result = run(tmp_path, [stand_in("a")], [START, slow_the_second_time], repetitions=2)
    cell = summary.cells(result)[1]
    assert (cell.time_text, cell.median_s) == ("timeout (1 of 2)", None)
    assert "failed" in figures(result, tmp_path)[0]
