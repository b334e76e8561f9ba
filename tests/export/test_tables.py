import csv
import json
import shutil
import subprocess

import pytest
from lxml import html
from markdown_it import MarkdownIt

from benchdesk.cli.main import main
from benchdesk.export.formats import export
from tests.export.sample import HOSTILE, sample
from tests.results.made import made


def written(tmp_path, name, *words):
    path = tmp_path / "out"
    assert main(["export", str(sample(tmp_path).path), f"--{name}", str(path), *words]) == 0
    return path.read_text()


def test_the_summary_has_ratios_only_where_they_are_earned(tmp_path):
    rows = list(csv.DictReader(written(tmp_path, "summary", "--baseline", "new").splitlines()))
    by = {(r["engine"][:3], r["input"], r["task"], r["label"]): r for r in rows}
    old = by["old", "in0.ttl", "total", ""]
    assert float(old["ratio_low"]) < 2 < float(old["ratio_high"])
    assert (old["baseline"], old["difference"], old["launches"], old["p95_s"]) == (
        "new",
        "slower",
        "6",
        "",
    )
    failed, wrong = by["'=1", "in1.ttl", "optimise", ""], by["'=1", "in2.ttl", "query", "after"]
    assert (failed["status"], failed["median_s"], failed["ratio"]) == ("timeout", "", "")
    assert (wrong["verdict"], wrong["ratio"]) == ("wrong", "")
    assert float(by["old", "", "overall", ""]["ratio"]) == pytest.approx(2, rel=0.02)


def test_json_has_the_summary_and_the_verdict(tmp_path):
    content = json.loads(written(tmp_path, "json"))
    assert content["findings"]["verdicts"][0].startswith("new is ")
    assert len(content["summary"]) == 4 * 5 * 3 + 2


def test_markdown_is_a_table_in_which_names_stay_text(tmp_path):
    page = html.fromstring(MarkdownIt().enable("table").render(written(tmp_path, "markdown")))
    assert page.findtext("h1") == HOSTILE
    steps = page.xpath("h2[.='Steps']/following-sibling::table[1]/tbody/tr")
    assert [row[2].text for row in steps][:3] == ["old", "new", HOSTILE]
    assert not page.xpath("//b | //code | //script | //a")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_short_and_long_and_fits_the_page(tmp_path):
    export(sample(tmp_path), "latex", tmp_path / "long.tex")
    export(made(tmp_path, lambda *_: 1e-4, inputs=2), "latex", tmp_path / "short.tex")
    for name in ("long", "short"):
        document = (
            r"\documentclass{article}\usepackage{booktabs,longtable}"
            rf"\begin{{document}}\input{{{name}}}\end{{document}}"
        )
        words = ["pdflatex", "-halt-on-error", "-draftmode", document]
        done = subprocess.run(words, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode == 0, done.stdout[-800:]
    assert b"Overfull" not in done.stdout


def test_the_methods_name_the_machines_and_the_protocol(tmp_path):
    far = {
        "host": "lab",
        "cores": 64,
        "processor": "Z80",
        "memory_bytes": 1 << 40,
        "system": "BSD",
        "python": "3",
    }
    export(sample(tmp_path, hosts={"new": far}), "methods", tmp_path / "m.txt")
    text = (tmp_path / "m.txt").read_text()
    for expected in (
        "new on a machine with 64 logical cores (Z80)",
        "6 times in 6 launches",
        "2 of 4 inputs",
        "paired t",
        "60 s",
    ):
        assert expected in text
