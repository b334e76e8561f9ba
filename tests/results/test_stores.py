"""The figures of stores, from runs with known times."""

import csv

import pytest

from benchdesk.answers.answer import size
from benchdesk.errors import BenchdeskError
from benchdesk.export import stores
from benchdesk.export.formats import export
from benchdesk.results.cautions import cautions
from benchdesk.results.plots import catalogue
from benchdesk.results.records import Measurement
from benchdesk.results.run import open_run
from benchdesk.results.study import Study
from benchdesk.results.writer import RunWriter
from tests.results.made import FACTS, actions, compared, engines, made

MIB = 1 << 20


def stored(folder, happened, names="ab", inputs=2, tasks=("load", "query", "query")):
    """Two repetitions. `happened(name, action, repetition)` gives the fields that differ.

    Otherwise a load takes 2 s and adds 1,000 triples times the number of its input, and a query
    takes 1 s. The time limit is 60 s.
    """
    steps, path = actions(inputs, tasks), folder / "stores.benrun"
    writer = RunWriter(path, FACTS, engines(names), steps)
    for repetition in (1, 2):
        for action in steps:
            held = 1000 * (action.sequence + 1) * int(action.step)
            usual = {"wall_s": 1.0, "answer": "h1", "answer_count": 5}
            if action.task != "query":
                usual = {"wall_s": 2.0, "answer": size(held).value, "answer_count": held}
            usual |= {"cpu_s": 3.0, "base_bytes": 50 * MIB, "peak_bytes": 60 * MIB, "launch": 1}
            for engine, name in enumerate(names):
                own = happened(name, action, repetition) or {}
                fields = own if "status" in own else {"status": "ok", **usual, **own}
                writer.add_many([Measurement(engine, action.id, repetition, False, **fields)])
    writer.close({})
    return open_run(path)


def figures(result, *names):
    return {
        (each["input"], each["engine"]): tuple(each[name] for name in names)
        for each in stores.records(Study([result]))
    }


def test_throughput_is_of_the_triples_that_loads_added(tmp_path):
    result = stored(tmp_path, lambda *_: None, "a", 1, ("load", "update", "load"))
    assert figures(result, "triples", "load_s", "triples_per_s", "load_cpu_s") == {
        ("in0.ttl and 1 more", "a"): (2000, 4, 500, 6)
    }


def test_a_failure_or_a_wrong_answer_costs_a_mix_its_time_limit(tmp_path):
    def happened(name, action, repetition):
        if (name, action.id, repetition) == ("a", 1, 2):
            return {"status": "error"}
        if (name, action.id) == ("b", 5):
            return {"answer": "h2", "wall_s": 0.001}
        return None

    found = figures(stored(tmp_path, happened, "abc"), "mixes_per_hour", "failed", "wrong")
    assert found["in0.ttl", "a"] == (pytest.approx(3600 / ((1 + 60) / 2 + 1)), 1, 0)
    assert found["in1.ttl", "b"] == (pytest.approx(3600 / 61), 0, 1)
    assert found["in1.ttl", "a"] == found["in0.ttl", "b"] == (1800, 0, 0)


def test_a_store_that_failed_to_load_has_no_rates_and_is_marked_below_all_that_have(tmp_path):
    def happened(name, action, repetition):
        if (name, action.sequence) == ("b", 1):
            return {"status": "out-of-memory" if action.task == "load" else "skipped"}
        return None

    result = stored(tmp_path, happened)
    found = figures(result, "triples", "load_status", "triples_per_s", "mixes_per_hour")
    assert found["in1.ttl", "b"] == (2000, "out-of-memory", None, None)
    plot = catalogue.chosen(compared(result), "throughput")["throughput"]
    (mark,) = (series for series in plot.series if series.kind == "failures")
    assert (mark.look.name, mark.x.tolist()) == ("b", [2000])
    assert plot.y.low < mark.y[0] < 500


def test_memory_growth_is_from_a_new_process_and_is_left_out_where_earlier_work_hides_it(tmp_path):
    def happened(name, action, repetition):
        if repetition == 2:
            return {"base_bytes": 300 * MIB, "peak_bytes": 301 * MIB}
        if action.id == 3:
            return {"base_bytes": 60 * MIB, "peak_bytes": 90 * MIB}
        if (name, action.id) == ("b", 2):
            return {"peak_bytes": 200 * MIB}
        return None

    found = figures(stored(tmp_path, happened), "growth_bytes")
    assert list(found.values()) == [(10 * MIB,), (10 * MIB,), (40 * MIB,), (None,)]


def test_empty_results_are_warned_of_once_for_all_engines_that_share_them(tmp_path):
    nothing = {"answer": "h0", "answer_count": 0}
    result = stored(tmp_path, lambda name, action, _: action.step == "3" and nothing)
    (warning,) = (each for each in cautions(compared(result)) if "empty" in each)
    assert warning.startswith("1 query gave an empty result on a, b (step 3)")
    assert stores.lines(Study([result]))[0][-1] == "2 (1 empty)"


def test_two_sizes_are_plotted_over_triples(tmp_path):
    plots = catalogue.chosen(compared(stored(tmp_path, lambda *_: None)), "all")
    for name in ("throughput", "mixes", "load-cpu", "size-load", "size-total"):
        dots = next(each for each in plots[name].series if each.kind == "dots")
        assert (plots[name].x.title, dots.x.tolist()) == ("Triples", [1000, 2000])


def test_the_figures_are_exported_and_a_run_without_stores_has_none(tmp_path):
    result = stored(tmp_path, lambda *_: None)
    export(result, "stores", tmp_path / "out.csv")
    first = next(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert (first["triples"], float(first["mixes_per_hour"]), first["first_row_s"]) == (
        "1000",
        1800,
        "",
    )
    for name in ("markdown", "html"):
        export(result, name, tmp_path / "out")
        assert "1,800" in (tmp_path / "out").read_text()
    reasoned = made(tmp_path, lambda *_: 1.0, tasks=("load", "classify"), infers=True)
    with pytest.raises(BenchdeskError, match="holds no load or query of an RDF store"):
        export(reasoned, "stores", tmp_path / "none.csv")
