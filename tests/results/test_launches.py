"""Launches, repeat-until, frozen baselines, the gate and running again, as a user meets them."""

import shutil
from collections import Counter
from itertools import pairwise

import pytest

from benchdesk.cli.main import main
from benchdesk.engines import catalogue
from benchdesk.plan.model import EngineRef
from benchdesk.results.run import open_run
from benchdesk.run.schedule import schedule
from tests.stand_in import python
from tests.support import SEEDLING, benchmark, run, write


def call(*words):
    return main(list(map(str, words)))


def test_five_repetitions_meet_three_processes_each_warmed_up(tmp_path, stand_in):
    count = "adapter.met = getattr(adapter, 'met', 0) + 1; answer = f'{os.getpid()} {adapter.met}'"
    steps = [python(count, "update"), "reset", python(count, "update")]
    found = run(tmp_path, [stand_in("a")], steps, warmup=1, repetitions=5).measurements
    assert Counter((m.action, m.warmup) for m in found) == {
        (0, 1): 1,
        (1, 1): 1,
        (0, 0): 5,
        (1, 0): 5,
    }
    timed = [(m.launch, *m.answer.split()) for m in found if m.action == 0 and not m.warmup]
    assert [(launch, met) for launch, _, met in timed] == [
        (1, "3"),
        (1, "5"),
        (2, "3"),
        (2, "5"),
        (3, "3"),
    ]
    assert len({pid for _, pid, _ in timed}) == 3


@pytest.mark.parametrize(
    ("until", "budget", "ending"), [("900%", "100 s", "precision"), ("0.001%", "2 s", "budget")]
)
def test_repeat_until_ends_at_the_precision_or_the_budget(tmp_path, until, budget, ending):
    engines = ["oxigraph", {"name": "twin", "preset": "oxigraph"}]
    done = run(tmp_path, engines, [{"load": SEEDLING}], repeat_until=until, time_budget=budget)
    assert (done.facts["until"], done.facts["state"]) == (ending, "finished")
    assert len(done.measurements) == done.facts["planned"] == 2 * done.facts["repetitions"]
    assert len({each.launch for each in done.measurements}) == done.facts["repetitions"]
    assert ending == "budget" or done.facts["repetitions"] >= 8


def test_the_summary_says_why_an_engine_that_failed_in_its_warm_up_was_skipped(
    tmp_path, stand_in, capsys
):
    lost = stand_in("lost", python="/bin/false")
    assert (
        call("run", benchmark(tmp_path, ["oxigraph", lost], [{"update": "CLEAR ALL"}], warmup=1))
        == 0
    )
    shown = capsys.readouterr().out
    assert "lost did not start" in shown
    assert "lost has no overall ratio to oxigraph" in shown


@pytest.mark.parametrize(
    ("warmups", "each", "engines"), [(1, 2, 2), (2, 1, 2), (1, 3, 2), (1, 2, 3)]
)
def test_over_the_launches_no_engine_has_a_better_neighbour(warmups, each, engines):
    after = Counter()
    for launch in range(engines):
        turns = list(schedule(warmups, each, 1, engines, launch))
        after.update(
            (b.engine, (a.engine - b.engine) % engines) for a, b in pairwise(turns) if not b.warmup
        )
    for (_, distance), count in after.items():
        assert [after[engine, distance] for engine in range(engines)] == [count] * engines


def test_the_gate_exits_with_1_for_a_slower_program_and_0_for_a_faster(tmp_path, capsys):
    quick, slow = tmp_path / "quick.benrun", tmp_path / "slow.benrun"
    for path, seconds in ((quick, 0.01), (slow, 0.2)):
        assert call("time", "--runs", 6, "--out", path, "--", "sleep", seconds) == 0
    capsys.readouterr()
    assert call("compare", slow, "--baseline", quick) == 0
    assert "program sleep 0.2 against program sleep 0.01" in capsys.readouterr().out
    assert call("compare", slow, "--baseline", quick, "--fail-on-regression") == 1
    assert "1 regression:" in capsys.readouterr().out
    assert call("compare", slow, quick, "--fail-on-regression", "--threshold", "9000%") == 0
    assert call("compare", quick, "--baseline", slow, "--fail-on-regression") == 0


def test_with_a_frozen_baseline_only_the_changed_engine_runs(tmp_path, stand_in, capsys):
    steps = [python("answer = 'false' if adapter.options['description'] else 'true'", "update")]
    old = run(tmp_path, [stand_in("release"), stand_in("dev")], steps).path
    file = benchmark(tmp_path, [stand_in("release"), stand_in("dev", description="broken")], steps)
    new = tmp_path / "new.benrun"
    assert call("run", file, "--baseline", old, "--out", new, "--fail-on-regression") == 1
    assert [engine.name for engine in open_run(new).engines] == ["dev"]
    assert "changed answer, false where" in capsys.readouterr().out
    assert call("compare", new, "--fail-on-regression") == 1  # it remembers its baseline


def test_a_run_file_runs_again_without_its_benchmark_or_its_engines(tmp_path, capsys):
    folder = tmp_path / "here"
    write(folder, {"data.ttl": SEEDLING.read_bytes(), "q.rq": "ASK {}"})
    catalogue.save([EngineRef("mine", {"preset": "oxigraph"})])
    first = run(folder, ["mine"], [{"load": "data.ttl"}, {"query": "q.rq"}])
    (folder / "test.ben").unlink()
    catalogue.save([])
    moved = shutil.move(folder, tmp_path / "there") / first.path.name
    assert call("run", moved, "--out", tmp_path / "again.benrun") == 0
    again = open_run(tmp_path / "again.benrun")
    assert (again.name, again.engines) == (first.name, first.engines)
    assert [m.answer for m in again.measurements] == [m.answer for m in first.measurements]
    for name, text, cause in (
        ("q.rq", "ASK { ?s ?p ?o }", "q.rq data.ttl has changed"),
        ("data.ttl", "<a:a> <a:b> <a:c> .", "data.ttl has changed"),
    ):
        write(moved.parent, {name: text})
        assert call("run", moved) == 2
        assert cause in capsys.readouterr().err


def test_the_gate_refuses_a_baseline_that_had_other_inputs(tmp_path, capsys):
    paths = []
    for text in ("<a:a> <a:b> <a:c> .", "<a:a> <a:b> <a:d> ."):
        write(tmp_path, {"data.ttl": text})
        paths.append(run(tmp_path, ["oxigraph"], [{"load": "data.ttl"}]).path)
    assert call("compare", *paths) == 0
    assert "The inputs differ between the runs: data.ttl." in capsys.readouterr().out
    assert call("compare", *paths, "--fail-on-regression") == 2


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--baseline nobody", "neither a .benrun file nor one of: oxigraph"),
        ("--baseline gone.benrun", "There is no run"),
        ("--repeat-until 0.05", "--repeat-until: Write a percentage"),
        ("--fail-on-regression", "needs a baseline"),
    ],
)
def test_a_bad_option_is_refused_before_anything_runs(tmp_path, capsys, words, advice):
    file, out = benchmark(tmp_path, ["oxigraph"], [{"load": SEEDLING}]), tmp_path / "out.benrun"
    assert call("run", file, "--out", out, *words.split()) == 2
    assert advice in capsys.readouterr().err
    assert not out.exists()
