"""Every name of one real run is hostile, and stays text wherever it goes."""

import csv
import json
import shutil
import subprocess

import pytest
from lxml import etree, html
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from benchdesk.export.formats import FORMATS, export, export_pictures
from benchdesk.gui.background import Background
from benchdesk.results.comparison import compare
from benchdesk.results.plots.catalogue import chosen
from tests.gui.conftest import open_window  # noqa: F401
from tests.sshd import THERE
from tests.support import run, statuses, write

NAME = "=1+1'\"`touch planted`$(touch planted)<script><img src=x>\n!touch planted\r@x^^5c&amp;%s"
TEXT = NAME + " </script><!-- \\input{planted} \\"
STRONG = "<b>" + NAME  # Qt takes a text for HTML if it begins with a tag


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    data = {f"data/{name}.nt": "<a:s> <a:p> <a:o> ." for name in (NAME, STRONG)}
    write(folder, data | {f"queries/{NAME}.rq": "ASK {}", f"queries/{STRONG}.rq": "ASK { ("})
    body = ["reset", {"load": "$file", "label": TEXT}, {"query": "queries/", "label": STRONG}]
    engines = [{"name": name, "preset": "oxigraph"} for name in (TEXT, STRONG)]
    steps = [{"for-each": "data/", "steps": body}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHDESK_HOME", str(folder / "home"))
        result = run(folder, engines, steps, name=json.dumps(STRONG + TEXT), repetitions=2)
    assert set(statuses(result, TEXT)) == {"ok", "error"}
    return result


@pytest.mark.parametrize("name", [n for n, each in FORMATS.items() if each.suffix == ".csv"])
def test_no_cell_is_a_formula_and_no_row_is_split(hostile, tmp_path, name):
    export(hostile, name, tmp_path / "table")
    with (tmp_path / "table").open(newline="") as stream:
        header, *rows = csv.reader(stream)
    assert {len(row) for row in rows} == {len(header)}
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "@"))]
    assert any(cell.startswith(f"'{TEXT}") for row in rows for cell in row)


def test_the_report_and_the_pictures_gain_no_element(hostile, tmp_path):
    export(hostile, "html", tmp_path / "report")
    page = html.parse(tmp_path / "report")
    assert not page.xpath("//img | //b[contains(., '1+1')] | //comment()")
    assert len(page.xpath("//script")) == 2
    assert json.loads(page.xpath("string(//script[@id='data'])"))["engines"][0].startswith(TEXT)
    comparison = compare([hostile.path])
    for file in export_pictures(comparison, chosen(comparison, "all"), tmp_path / "plot.svg"):
        assert not etree.parse(file).xpath("//*[local-name() = 'script' or local-name() = 'img']")


@pytest.mark.parametrize(
    ("name", "command", "made"),
    [
        ("gnuplot", ["gnuplot", "part.tex"], "part.svg"),
        ("latex", ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"], "paper.pdf"),
    ],
)
def test_gnuplot_and_latex_run_nothing_of_a_name(hostile, tmp_path, name, command, made):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    export(hostile, name, tmp_path / "part.tex")
    paper = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}\input{part}"
    write(tmp_path, {"paper.tex": paper + r"\end{document}"})
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / made).stat().st_size
    assert not (tmp_path / "planted").exists()


def test_no_label_or_tip_takes_a_name_for_html(hostile, open_window):  # noqa: F811
    user = open_window(hostile.path.with_name("test.ben"))
    for row in range(len(user.view.rows)):
        user.view.setCurrentIndex(user.view.model().index(row))
        user.settle()
    user.window.open(hostile.path)
    screen = user.results()
    screen.details.display(hostile, screen.reading.comparison.study[1].step)
    user.wait(lambda: screen.plot_view and not any(b.busy for b in screen.findChildren(Background)))
    shown = [each for each in user.window.findChildren(QLabel) if "<img" in each.text()]
    assert len(shown) > 3
    assert {each.textFormat() for each in shown} == {Qt.TextFormat.PlainText}
    assert not [each for each in user.window.findChildren(QWidget) if "<img" in each.toolTip()]


def test_names_cross_ssh_as_they_are(tmp_path, lab):
    write(tmp_path, {f"data/{NAME}.nt": "<a:s> <a:p> <a:o> ."})
    body = [{"load": "$file"}, {"program": ["printf", "%s", TEXT]}, {"program": ["cat", "$file"]}]
    engine = {"name": TEXT, "preset": "oxigraph", **THERE}
    result = run(tmp_path, [engine], [{"for-each": "data/", "steps": body}])
    assert statuses(result, TEXT) == ["ok"] * 3
    assert (result.logs(0, 1), result.logs(0, 2)) == ([TEXT], ["<a:s> <a:p> <a:o> ."])
    assert not [*tmp_path.rglob("planted"), *lab.home.rglob("planted")]
