import re
import shutil
import subprocess

import numpy as np
import pytest
from lxml import etree

from benchdesk.cli.main import main
from benchdesk.export.formats import export, export_pictures
from benchdesk.results.plots import catalogue
from tests.export.sample import HOSTILE, sample
from tests.results.made import compared, made
from tests.support import command

EVERY = {"steps", "before-after", "stacked", "size-total", "cactus", "versus", "memory", "cpu"}


def texts(file):
    return {"".join(each.itertext()).strip() for each in etree.parse(file).iter("{*}text")}


def points(plot, name, kind):
    own = [s for s in plot.series if s.look.name.startswith(name) and s.kind == kind]
    return [point for s in own for point in zip(s.x.tolist(), s.y.tolist(), strict=True)]


@pytest.fixture
def comparison(tmp_path):
    return compared(sample(tmp_path, noise=0))


def test_each_plot_shows_what_was_measured(comparison):
    plots = catalogue.chosen(comparison, "all")
    assert plots.keys() >= EVERY
    assert len(points(plots["steps"], "old", "dots")) == 16 * 6
    assert [x for x, _ in points(plots["before-after"], "new", "ticks")] == [0.01, 0.02, 0.04, 0.08]
    assert points(plots["before-after"], "new", "dots")[0][0] == 0.001
    assert [points(plots["stacked"], "new", k)[0][0] for k in ("pale", "bars")] == pytest.approx(
        [0.01, 0.031]
    )
    assert plots["size-total"].legend[0].name == "old (slope 1.00)"
    assert [look.name[-8:] for look in plots["cactus"].legend] == ["(4 of 4)"] * 2 + ["(2 of 4)"]
    assert [x / y for x, y in points(plots["versus"], "new", "dots")] == pytest.approx([2] * 4)
    for name, plot in plots.items():
        failures = points(plot, HOSTILE, "failures")
        assert failures or name.startswith(("before", "size-load", "size-query")), name
        for series in plot.part().series:
            for axis, values in ((plot.x, series.x), (plot.y, series.y)):
                assert np.all(abs(axis.place(values) - 0.5) <= 0.5 + 1e-9), name


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")
def test_gnuplot_and_svg_draw_the_same_plots(comparison, tmp_path):
    plots = catalogue.chosen(comparison, "all") | catalogue.chosen(comparison, "history")
    ours = export_pictures(comparison, plots, tmp_path / "ours" / "a.svg")
    export(comparison, "gnuplot", tmp_path / "a.gp", plots)
    drawn = subprocess.run(["gnuplot", "a.gp"], cwd=tmp_path, capture_output=True, text=True)
    assert (drawn.returncode, drawn.stderr) == (0, "")
    for file, plot in zip(ours, plots.values(), strict=True):
        wanted = {plot.title, plot.x.caption, *(look.name for look in plot.legend)}
        assert wanted | {label for _, label in plot.y.ticks} <= texts(file) & texts(
            tmp_path / file.name
        )
    assert not (tmp_path / "pwned").exists()


def test_pdf_and_png_need_no_display(tmp_path):
    words = ["--pdf", tmp_path / "a.pdf", "--png", tmp_path / "a.png", "--plot", "cactus"]
    done = command("export", sample(tmp_path).path, *words, env={"BENCHDESK_HOME": str(tmp_path)})
    assert (done.returncode, done.stdout.count("Wrote")) == (0, 2)
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[0 0 540\b", pdf)
    assert b"/Font" in pdf
    assert b"/Subtype /Image" not in pdf
    assert int.from_bytes((tmp_path / "a.png").read_bytes()[16:20]) == 2250


def test_a_long_plot_takes_several_pages_and_a_crowded_one_keeps_its_outliers(tmp_path):
    long = compared(made(tmp_path, lambda *_: 1, "a", 90, launches=1))
    files = export_pictures(long, catalogue.chosen(long, "steps"), tmp_path / "a.svg")
    assert [file.name for file in files] == ["a.svg", "a-2.svg", "a-3.svg"]
    assert "in89.ttl · query" in texts(files[-1])
    crowded = compared(made(tmp_path, lambda _, __, n: 50 if n == 4321 else 1, "a", each=1500))
    drawn = points(catalogue.chosen(crowded, "steps")["steps"].part(), "a", "dots")
    assert len(drawn) < 500
    assert max(drawn)[0] > 40


def test_the_history_follows_a_step_across_the_runs_of_a_benchmark(home, tmp_path, capsys):
    def on(day, time, name="ours"):
        facts = {"started": f"2030-01-0{day}T00:00:00", "name": name}
        return made(home / "runs", lambda _, a, __: time if a.id else 1, "a", 2, noise=0, **facts)

    run, *_ = on(3, 30), on(1, 10), on(2, "timeout"), on(4, 40, "another")
    plot = catalogue.chosen(compared(run), "history", "in1.ttl")["history"]
    assert points(plot, "a", "line") == [(0, 10), (2, 30)]
    assert [x for x, _ in points(plot, "a", "failures")] == [1]
    for words, advice in (("--step query", "fits several rows"), ("--plot pie", "It has: steps, ")):
        assert (
            main(["export", str(run.path), "--svg", str(tmp_path / "a.svg"), *words.split()]) == 2
        )
        assert advice in capsys.readouterr().err
