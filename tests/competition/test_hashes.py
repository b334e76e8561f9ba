"""Against ORE's rule written out plainly: normalise a result, and hash the text of each axiom."""

import threading
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from benchdesk.answers import ore_hash, rows
from benchdesk.answers.taxonomy import NOTHING, THING, taxonomy
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.preparer import Preparer
from benchdesk.run import answer_files
from benchdesk.run.ore_expectations import Stored
from tests.competition.made import hashed
from tests.support import write

NAMES = [f"http://example.org/{name}" for name in ("A", "Bb", "Cé", "D4", "E\U0001d49c")]


def short(name):
    return {THING: "owl:Thing", NOTHING: "owl:Nothing"}.get(name, f"<{name}>")


def normalised(edges):
    every = [*NAMES, THING, NOTHING]
    above = {n: {n, THING, *(b for a, b in edges if a == n)} for n in every} | {NOTHING: {*every}}
    for _ in every:
        above = {n: set().union(*(above[each] for each in above[n])) for n in every}
    groups = {n: sorted(m for m in above[n] if n in above[m]) for n in every}
    leaders = {n: group[-1] for n, group in groups.items()}
    same = {"".join(f"{short(n)} " for n in group) for group in groups.values() if group[1:]}
    inner = set(leaders.values()) - {NOTHING}
    strict = {n: (above[n] & inner) - {n} for n in inner}
    direct = [
        (a, b) for a in inner for b in strict[a] if not any(b in strict[c] for c in strict[a])
    ]
    return [
        *(f"EquivalentClasses({each})" for each in same),
        *(f"SubClassOf({short(a)} {short(b)})" for a, b in direct or [(NOTHING, THING)]),
    ]


def test_the_published_values():
    assert hashed([]) == ore_hash.EMPTY == -1271608333
    assert hashed(["SubClassOf(owl:Nothing owl:Thing)"]) == ore_hash.CONSISTENT == 544085478
    assert hashed(["SubClassOf(owl:Thing owl:Nothing)"]) == ore_hash.INCONSISTENT == 627700006


_EDGES = st.tuples(st.sampled_from([*NAMES, THING]), st.sampled_from([*NAMES, NOTHING]))


@given(st.lists(_EDGES, max_size=6), st.booleans())
def test_a_hierarchy_fits_its_hash_whether_or_not_it_lists_lone_classes(edges, listed):
    parents = {name: [] for name in NAMES} if listed or THING in dict(edges) else {}
    for name, parent in edges:
        parents.setdefault(name, []).append(parent)
    assume(body := taxonomy(parents).body)
    axioms = normalised(edges)
    assert ore_hash.excess(hashed(axioms), "classify", NAMES) in ore_hash.excesses(body)
    more = hashed([*axioms, f"SubClassOf(<{NAMES[0]}> <urn:other>)"])
    assert ore_hash.excess(more, "classify", NAMES) not in ore_hash.excesses(body)


@given(st.fixed_dictionaries({f"urn:i{n}": st.sets(st.sampled_from(NAMES)) for n in range(3)}))
def test_a_realisation_fits_its_hash(types):
    stated = [f"ClassAssertion({short(c)} <{i}>)" for i in types for c in {*types[i], THING}]
    found = ore_hash.excesses(rows.realisation(types).body)
    assert found == {ore_hash.excess(hashed(stated), "realise", types)}


def consistency(folder, files, *names):
    write(folder, files)
    entries = [Entry(Path("/corpus", name), name) for name in names or ["a.owl"]]
    stored = Stored(folder, entries)
    answers = (stored.answer(e, "consistency", Preparer(threading.Event())) for e in entries)
    return [each and each.value for each in answers]


@pytest.mark.parametrize(
    ("files", "answer"),
    [
        ({"a.owl.consistency": "TRUE\r\n"}, "true"),
        ({"a.owl.consistency.hash": "\ufeff 627700006\r\n\r\n"}, "false"),
        ({"x/a.owl-cons.dat/query-result-data.owl.hash": "544085478"}, "true"),
        ({"a.owl-cons.dat/query-result-data.owl.hash": "-1271608333"}, None),
        ({"a.owl.consistency": "false", "a.owl.consistency.hash": "544085478"}, "false"),
    ],
)
def test_stored_consistency(tmp_path, files, answer):
    assert consistency(tmp_path, files) == [answer]


def test_namesakes_are_told_apart_by_their_folders(tmp_path):
    files = {"dl/a.owl.consistency": "true", "el/a.owl.consistency": "false"}
    names = "el/a.owl", "dl/a.owl", "rl/a.owl"
    assert consistency(tmp_path, files, *names) == ["false", "true", None]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.owl.consistency.hash": "5.4e8"}, "one 32-bit integer"),
        ({"a.owl.consistency.hash": "12"}, "neither true nor false"),
        ({"a.owl.consistency": "12"}, "a.owl.consistency"),
        ({"a.owl.consistency": "maybe"}, "a.owl.consistency"),
        ({"b.owl.consistency": "true"}, "no expected answer for these"),
        ({"1/a.owl.consistency": "true", "2/a.owl.consistency": "false"}, "two expected answers"),
    ],
)
def test_a_bad_expectation_is_refused(tmp_path, files, cause):
    with pytest.raises(BenchdeskError, match=cause):
        consistency(tmp_path, files)


def test_a_hash_is_never_taken_for_a_count(tmp_path):
    write(tmp_path, {"result.owl.hash": "544085478"})
    with pytest.raises(BenchdeskError, match="is a hash"):
        answer_files.read(tmp_path / "result.owl.hash", "classify")
