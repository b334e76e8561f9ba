from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.plan import checks, files, reader, sparql
from tests.support import benchmark, write


def expanded(folder, steps, names=(), **settings):
    write(folder, dict.fromkeys(names, "ASK {}"))
    return checks.check(reader.read(benchmark(folder, ["hermit"], steps, **settings))[0])


def pairs(expansion):
    return [(a.input, a.query) for a in expansion.actions if a.task == "query"]


PAIRED = [
    {"for-each": "d", "queries": "q", "steps": ["reset", {"load": "$file"}, {"query": "$query"}]}
]


def test_files_sort_naturally_and_clutter_is_left_out(tmp_path):
    names = ["d/a10.owl", "d/A2.owl", "d/a1.owl", "d/.hidden", "d/catalog-v001.xml", "d/README.md"]
    found = expanded(tmp_path, [{"for-each": "d", "steps": [{"load": "$file"}]}], names)
    assert [action.input for action in found.actions] == ["a1.owl", "A2.owl", "a10.owl"]


@given(st.sets(st.integers(0, 10**6)))
def test_natural_order_is_the_order_of_the_numbers(numbers):
    names = [f"file{number}.owl" for number in sorted(numbers)]
    assert sorted(set(names), key=files.natural_key) == names


def test_nested_loops_run_top_to_bottom_and_a_reset_starts_a_sequence(tmp_path):
    inner = {"for-each": "q", "as": "ask", "steps": [{"query": "$ask", "label": "$file_name"}]}
    steps = [
        {"for-each": "d", "steps": ["reset", {"load": "$file"}, {"repeat": 2, "steps": [inner]}]}
    ]
    first, second = expanded(tmp_path, steps, ["d/a.owl", "d/b.owl", "q/1.rq", "q/2.rq"]).sequences
    assert [(a.step, a.query) for a in first] == [
        ("2", ""),
        ("3", "1.rq"),
        ("3", "2.rq"),
        ("3#2", "1.rq"),
        ("3#2", "2.rq"),
    ]
    assert {(a.input, a.label) for a in second[1:]} == {("b.owl", "b")}


def test_files_pair_by_their_numbers_and_the_odd_one_is_named(tmp_path):
    found = expanded(
        tmp_path, PAIRED, ["d/kb1.owl", "d/kb2.owl", "d/kb10.owl", "q/q1.rq", "q/q10.rq"]
    )
    assert pairs(found) == [("kb1.owl", "q1.rq"), ("kb10.owl", "q10.rq")]
    assert [(p.error, p.message) for p in found.problems] == [(False, "No partner for kb2.owl.")]


def test_unrelated_names_pair_by_order_only_if_the_lists_are_as_long(tmp_path):
    found = expanded(tmp_path, PAIRED, ["d/big.owl", "d/small.owl", "q/x.rq", "q/y.rq"])
    assert pairs(found) == [("big.owl", "x.rq"), ("small.owl", "y.rq")]
    assert "paired by order: big.owl with x.rq" in found.problems[0].message
    assert expanded(tmp_path, PAIRED, ["q/z.rq"]).problems[0].error


def test_a_query_pairs_with_the_file_whose_name_it_holds(tmp_path):
    found = expanded(
        tmp_path, PAIRED, ["d/galen.owl", "d/pizza.owl", "q/ask_pizza.rq", "q/tbox-Galen.rq"]
    )
    assert pairs(found) == [("galen.owl", "tbox-Galen.rq"), ("pizza.owl", "ask_pizza.rq")]


def test_lists_as_long_whose_numbers_half_agree_are_not_paired_by_guess(tmp_path):
    names = ["d/kb1.owl", "d/kb2.owl", "d/kb4.owl", "q/q1.rq", "q/q3.rq", "q/q4.rq"]
    assert pairs(expanded(tmp_path, PAIRED, names)) == [("kb1.owl", "q1.rq"), ("kb4.owl", "q4.rq")]


def test_two_list_files_pair_line_by_line(tmp_path):
    write(
        tmp_path,
        {"d.txt": '\ufeff# data\r\nd\\2.owl\r\n\r\n"d/1.owl"\r\n', "q.txt": "q/1.rq\nq/2.rq"},
    )
    steps = [PAIRED[0] | {"for-each": "d.txt", "queries": "q.txt"}]
    found = expanded(tmp_path, steps, ["d/1.owl", "d/2.owl", "q/1.rq", "q/2.rq"])
    assert pairs(found) == [("2.owl", "1.rq"), ("1.owl", "2.rq")]


def test_namesakes_in_two_folders_stay_apart(tmp_path):
    found = expanded(tmp_path, [{"load": "*/a.owl"}], ["old/a.owl", "new/a.owl"])
    assert [action.input for action in found.actions] == ["new/a.owl", "old/a.owl"]


def test_odd_file_names_are_taken_as_they_are(tmp_path):
    names = ["d/a[1] $x.owl", "d/b.txt"]
    found = expanded(tmp_path, [{"for-each": "d", "steps": [{"load": "$file"}]}], names)
    assert [Path(action.argument) for action in found.actions] == [tmp_path / n for n in names]


def test_a_time_limit_holds_from_where_it_is_set(tmp_path):
    loop = {"repeat": 2, "steps": ["classify", {"set-timeout": "2 min"}]}
    steps = [{"load": "a.owl", "timeout": "500ms"}, loop, {"realise": "", "disabled": True}]
    found = expanded(tmp_path, steps, ["a.owl"], timeout="5")
    assert [action.timeout for action in found.actions] == [0.5, 5, 120]


def test_a_sparql_variable_is_not_a_loop_variable(tmp_path):
    text = "SELECT $file { $file ?p ?o }"
    steps = [{"for-each": "a.owl", "steps": [{"load": "$file"}, {"query": text}]}]
    assert expanded(tmp_path, steps, ["a.owl"]).actions[1].argument == text


QUERIES = [
    "PREFIX ask: <http://e/select#> SELECT * { { SELECT ?select { ?s ask:ask 'ASK }' } } }",
    'BASE <http://e/> ASK { ?s ?p """a\nSELECT""" FILTER (1 < 2) } # SELECT',
    "PREFIX : <http://e/> DESCRIBE :x",
    "prefix : <http://e/> construct { ?s ?p ?o } where { ?s ?p ?o } limit 1",
]


@given(st.lists(st.sampled_from(QUERIES), min_size=1), st.sampled_from(["\n", "\n\n", "\r\n"]))
def test_a_file_of_queries_splits_into_them(queries, separator):
    assert sparql.split(separator.join(queries)) == queries


def test_prefixes_at_the_top_serve_every_query():
    assert sparql.split("PREFIX : <x:>\nASK { :a ?p ?o }\nASK {}")[1] == "PREFIX : <x:>\nASK {}"


@pytest.mark.parametrize(
    "name", ["select.rq", "ask all.rq", "queries/", "load test/1.rq", "add*.ru"]
)
def test_a_file_name_is_not_taken_for_sparql(name):
    assert not sparql.is_text(name)
