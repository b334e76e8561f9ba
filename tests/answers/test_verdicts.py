import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT
from benchdesk.answers.difference import Claims, Statement
from benchdesk.answers.ordering import as_asked
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.answers.verdicts import Ballot, against, vote
from benchdesk.run.shrinking import shrink
from tests.answers.test_canonical import graphs


def verdicts(*ballots):
    judged = vote(set(ballots))
    return " ".join(judged[ballot] for ballot in ballots)


def test_the_majority_of_families_is_right_and_a_tie_is_disputed():
    assert verdicts(Ballot("a", "1"), Ballot("b", "1"), Ballot("c", "2")) == "correct correct wrong"
    assert verdicts(Ballot("a", "1"), Ballot("b", "2")) == "disputed disputed"


def test_nothing_is_correct_on_the_word_of_one_family():
    assert verdicts(Ballot("a", "1")) == "unchecked"
    assert verdicts(Ballot("a", "1"), Ballot("a", "2")) == "disputed disputed"
    assert (
        verdicts(Ballot("a", "1"), Ballot("a", "1"), Ballot("b", "2"))
        == "disputed disputed disputed"
    )


def test_an_engine_in_doubt_outvotes_nobody():
    doubters = Ballot("b", "2", doubted=True), Ballot("c", "2", doubted=True)
    assert verdicts(Ballot("a", "1"), *doubters) == "unchecked incomplete incomplete"
    assert verdicts(Ballot("a", "2"), doubters[0]) == "correct correct"


def test_an_engine_outside_its_profile_is_incomplete_and_confirms_nothing():
    assert verdicts(Ballot("a", "1"), Ballot("el", "1", True, True)) == "unchecked incomplete"


def table(*pairs):
    """Rows of a number `n` and a text `t`."""
    terms = [[rows.literal(str(n), rows.XSD + "integer", None), f'"{t}"'] for n, t in pairs]
    return rows.table(["n", "t"], terms)


A, B, C, D = (1, "a"), (2, "b"), (2, "c"), (10, "d")


@pytest.mark.parametrize(
    ("modifiers", "right", "other", "verdict"),
    [
        ("", [A, B], [B, A], "correct"),
        ("", [A, B], [A, B, B], "wrong"),
        ("ORDER BY ?n", [A, B, C, D], [A, C, B, D], "correct"),
        ("ORDER BY ?n", [A, B, D], [A, D, B], "wrong"),
        ("order by desc(?n) ?t", [D, B, C], [D, C, B], "wrong"),
        ("ORDER BY ?hidden", [A, B], [A, B], "correct"),
        ("ORDER BY STRLEN(?t)", [A, B], [B, A], "unchecked"),
        ("ORDER BY STRLEN(?t)", [A, B], [A, C], "wrong"),
        ("LIMIT 2", [A, B], [C, D], "unchecked"),
        ("LIMIT 2", [A, B], [A], "wrong"),
        ("LIMIT 9", [A, B], [C, D], "wrong"),
        ("ORDER BY ?n LIMIT 2", [A, B], [A, C], "unchecked"),
        ("ORDER BY ?n LIMIT 2", [A, B], [A, D], "wrong"),
        ("ORDER BY ?n LIMIT 2", [A, B], [(1, "x"), B], "wrong"),
        ("ORDER BY ?n ?t LIMIT 2", [A, B], [A, C], "wrong"),
        ("ORDER BY ?n OFFSET 2", [B, D], [C, D], "unchecked"),
        ("# LIMIT 2", [A, B], [C, D], "wrong"),
    ],
)
def test_order_and_limit_are_judged_as_sparql_defines_them(modifiers, right, other, verdict):
    query = f"SELECT ?n ?t {{ ?s ?n ?t }} {modifiers}"
    right, other = (as_asked(table(*each), query).value for each in (right, other))
    assert against(Ballot("x", other), right) == verdict


def test_reduced_allows_any_number_of_duplicates():
    one, other = (as_asked(table(*each), "SELECT REDUCED * {}") for each in ([A, A, B], [B, A]))
    assert one.value == other.value


@given(graphs, graphs)
def test_hierarchies_differ_exactly_when_a_difference_is_listed(one, other):
    first, second = taxonomy(one), taxonomy(other)
    claims = [Claims("classify", each) for each in (first, second)]
    listed = claims[0].beyond(claims[1]) + claims[1].beyond(claims[0])
    assert bool(listed) == (first.value != second.value)


def test_only_what_is_not_entailed_is_a_difference():
    more = Claims("classify", taxonomy({"A": "B", "B": "C", "U": [NOTHING]}))
    less = Claims("classify", taxonomy({"A": "C", "B": "C", "U": "A"}))
    assert more.beyond(less) == [
        Statement("unsatisfiable", ("U",)),
        Statement("subclass", ("A", "B")),
    ]
    assert less.beyond(more) == []
    assert Claims("classify", INCONSISTENT).beyond(more) == [Statement("inconsistent")]


@given(
    st.permutations(range(60)),
    st.lists(st.sets(st.integers(0, 59), max_size=5), min_size=1, max_size=3),
)
def test_shrinking_leaves_nothing_that_could_go(items, reasons):
    def holds(some):
        return any(reason <= set(some) for reason in reasons)

    kept = shrink(items, holds)
    assert holds(kept)
    assert not any(holds(kept[:n] + kept[n + 1 :]) for n in range(len(kept)))
