import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT
from benchdesk.answers.taxonomy import NOTHING, THING, closure, taxonomy

names = st.sampled_from([*"ABCDEFG", THING, NOTHING])
graphs = st.dictionaries(names, st.sets(names, max_size=3))


def entailed(graph):
    """Every superclass of every class, the slow and obvious way."""
    every = {THING, NOTHING, *graph}.union(*graph.values())
    above = {name: {name, THING} | graph.get(name, set()) for name in every}
    for middle in every:
        for name in every:
            if middle in above[name]:
                above[name] |= above[middle]
    return above


@given(graphs)
def test_a_taxonomy_has_the_pairs_that_its_edges_entail(graph):
    above, answer = entailed(graph), taxonomy(graph)
    if NOTHING in above[THING]:
        assert answer == INCONSISTENT
        return
    satisfiable = {name for name in above if NOTHING not in above[name]} - {THING}
    assert closure(answer.body) == {name: above[name] - {THING} for name in satisfiable}
    assert answer.count == sum(len(above[name] - {name, THING}) for name in satisfiable)
    assert set(answer.body["unsatisfiable"]) == set(above) - satisfiable - {THING, NOTHING}
    assert taxonomy(above).value == answer.value


def test_one_missing_edge_or_unsatisfiable_class_changes_the_digest():
    variants = [{"A": "B"}, {"A": "B", "B": "C"}, {"A": "B", "C": [NOTHING]}, {"A": "B", "B": "A"}]
    assert len({taxonomy(graph).value for graph in variants}) == len(variants)
    assert taxonomy({"A": "B", "Z": [THING]}).value == taxonomy({"A": "B"}).value


terms = st.sampled_from(["<a>", "<b>", '"a"', "", "_:1", "_:2", "_:3"])


@given(st.lists(st.tuples(terms, terms)), st.randoms())
def test_rows_ignore_order_column_order_and_blank_labels(table, pick):
    labels = dict(zip(["_:1", "_:2", "_:3"], pick.sample(["_:x", "_:y", "_:z"], 3), strict=True))
    other = [(labels.get(b, b), labels.get(a, a)) for a, b in pick.sample(table, len(table))]
    assert rows.table(["a", "b"], table) == rows.table(["b", "a"], other)


def test_duplicates_and_shared_blank_nodes_count():
    tables = [[["<a>"]], [["<a>"], ["<a>"]], [["_:1"], ["_:1"]], [["_:1"], ["_:2"]]]
    assert len({rows.table(["x"], table).value for table in tables}) == len(tables)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("01", "integer"), ("+1", "int"), True),
        (("1.50", "decimal"), ("1.5", "decimal"), True),
        (("0.333333333333333333", "decimal"), ("0.3333333333333333333333333333", "decimal"), True),
        (("1e2", "double"), ("100.0", "double"), True),
        (("1", "boolean"), ("true", "boolean"), True),
        (
            ("2020-01-01T10:00:00.50+00:00", "dateTime"),
            ("2020-01-01T10:00:00.5Z", "dateTime"),
            True,
        ),
        (("100", "decimal"), ("1", "decimal"), False),
        (("12345678901234567.1", "decimal"), ("12345678901234567.2", "decimal"), False),
        (("1", "integer"), ("1", "string"), False),
        (("x", "integer"), ("y", "integer"), False),
    ],
)
def test_literals_are_compared_by_value(one, other, same):
    first, second = (rows.literal(text, rows.XSD + name, None) for text, name in (one, other))
    assert (first == second) is same
