"""The match step, on real reasoners and on programs."""

import itertools
import random
import shutil
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.answers import matches
from benchdesk.errors import BenchdeskError
from benchdesk.results import summary
from benchdesk.run.disputes import Question
from benchdesk.run.job import open_job
from benchdesk.run.selftest import try_engine
from tests.evowluator.made import (
    AT_THE_SEASIDE,
    HOTELS,
    MATCHMAKER,
    SEASIDE,
    degrees,
    figures,
    ontology,
    program,
    table_text,
    writing,
)
from tests.sshd import THERE
from tests.support import benchmark, of, run, write

KONCLUDE = ["konclude"] * bool(shutil.which("Konclude"))
STEPS = [{"load": HOTELS}, {"match": SEASIDE}]
WORLDS = list(itertools.product((False, True), repeat=3))


def degree_of(request, resource):
    if not request & resource:
        return "partial"
    return "exact" if request == resource else "full" if resource < request else "potential"


@given(st.lists(st.frozensets(st.integers(0, 3), min_size=1), min_size=2, max_size=6))
def test_degrees_are_those_of_the_sets_that_classes_stand_for(sets):
    named = {str(number): each for number, each in enumerate(sets)}
    pairs = list(itertools.permutations(named, 2))

    def ask(questions):
        assert set(questions) <= set(matches.questions(pairs))
        return [
            bool(named[a] - named[b] if out else named[a] & named[b]) for a, b, out in questions
        ]

    assert matches.degrees(pairs, ask) == {(a, b): degree_of(named[a], named[b]) for a, b in pairs}


def formula(chance, depth=2):
    """A class, and the worlds in which it holds."""
    if not depth or chance.random() < 0.3:
        number = chance.randrange(3)
        return f":C{number}", {world for world in WORLDS if world[number]}
    (one, ours), (other, theirs) = formula(chance, depth - 1), formula(chance, depth - 1)
    return chance.choice(
        [
            (f"ObjectIntersectionOf({one} ObjectComplementOf({other}))", ours - theirs),
            (f"ObjectUnionOf({one} ObjectComplementOf({other}))", ours | set(WORLDS) - theirs),
        ]
    )


def test_every_reasoner_agrees_with_truth_tables_and_is_timed_in_four_phases(tmp_path):
    chance, allowed = random.Random(7), {w for w in WORLDS if w[1] or not w[0]}
    drawn = [(text, worlds & allowed) for text, worlds in (formula(chance) for _ in range(20))]
    resources = {f"i{n}": each for n, each in enumerate(drawn[:14]) if each[1]}
    requests = {f"r{n}": each for n, each in enumerate(drawn[12:])}
    told = [[f"ClassAssertion({c} :{n})" for n, (c, _) in x.items()] for x in (resources, requests)]
    # Asked this as a class expression, Konclude says that two may be fewer than one.
    two, one = (f"ClassAssertion(ObjectMinCardinality({n} :p) :n{n})" for n in (2, 1))
    write(
        tmp_path,
        {
            "a.ofn": ontology("SubClassOf(:C0 :C1)", *told[0]),
            "b.ofn": ontology(*told[1]),
            "two.ofn": ontology(two),
            "one.ofn": ontology(one),
            "clash.ofn": ontology("ClassAssertion(ObjectMaxCardinality(0 :p) :n2)"),
        },
    )
    right = {
        (a, b): degree_of(requests[a][1], resources[b][1]) for a in requests for b in resources
    }
    assert set(right.values()) == set(matches.DEGREES)
    engines = ["hermit", "pellet", "rustdl", *KONCLUDE]
    steps = [{"load": "a.ofn"}, {"match": "b.ofn"}, "reset", {"load": "two.ofn"}, "consistency"]
    steps += [{"match": "one.ofn"}, "realise", {"load": "clash.ofn"}, {"match": "one.ofn"}]
    result = run(tmp_path, engines, steps)
    for engine in engines:
        first, second, third = of(result, engine, "match")
        assert degrees(result, first) == right, engine
        assert degrees(result, second) == {("n1", "n2"): "full"}, engine
        assert third.answer == "inconsistent"
        assert of(result, engine, "realise")[0].answer_count == 0  # nothing of a match is left
        staged, loaded, _ = of(result, engine, "load")
        assert staged.wall_s is None
        if engine != "rustdl":
            phases = figures(result, first)
            assert loaded.wall_s and set(phases) == set(matches.PHASES)
            assert 0.5 * first.wall_s < sum(phases.values()) <= first.wall_s


@pytest.mark.skipif(not KONCLUDE, reason="Konclude is not installed")
def test_a_program_is_judged_with_reasoners_and_its_printed_phases_are_kept(tmp_path):
    engines = ["rustdl", "konclude", program("mine", MATCHMAKER, "table")]
    result = run(tmp_path, engines, STEPS, mode="cold", reference="rustdl")
    for engine in ("rustdl", "konclude", "mine"):
        (match,) = of(result, engine, "match")
        assert degrees(result, match) == {("seaside", n): d for n, d in AT_THE_SEASIDE.items()}
        assert result.verdict(match) == "correct"
    phases = figures(result, match)
    assert set(phases) == set(matches.PHASES)
    assert match.reported_s == pytest.approx(phases["initialisation_s"] + phases["reasoning_s"])


def test_a_text_of_its_own_is_held_against_texts_only_and_differences_are_readable(tmp_path):
    wrong = table_text({"alpenrose": "potential", "dunes": "full", "harbour": "exact"})
    engines = ["rustdl", writing("wrong", wrong), writing("a", "x 0.5\ny 1\n")]
    engines += [writing("b", "x 0.5\r\ny 1 \r\n\r\n"), writing("c", "y 1\nx 0.5\n")]
    write(tmp_path, {"right.txt": table_text(AT_THE_SEASIDE)})
    result = run(tmp_path, engines, [STEPS[0], STEPS[1] | {"expect": "right.txt"}])
    verdicts = [cell.verdict for cell in summary.cells(result) if cell.action.task == "match"]
    assert verdicts == ["correct", "wrong", "correct", "correct", "wrong"]
    question = Question(result, 1, True)

    def between(*names):
        found = question.differences(*map(question.side_of, names))
        return [each.statement.text(question.name) for each in found]

    assert between("rustdl", "wrong") == [
        "alpenrose is a partial match for seaside, not potential",
        "station is a potential match for seaside",
    ]
    assert between("a", "c")[0] == "line 1 is: x 0.5"
    assert between("rustdl", "a") == []


def test_a_result_that_is_empty_or_cut_short_is_an_error(tmp_path):
    engines = [writing("empty", ""), writing("cut", table_text(AT_THE_SEASIDE)[:-5])]
    result = run(tmp_path, engines, STEPS)
    empty, cut = (of(result, name, "match")[0] for name in ("empty", "cut"))
    assert (empty.status, cut.status) == ("error", "error")
    assert "empty" in empty.message and "line 4" in cut.message


@pytest.mark.parametrize(
    "text",
    [
        "<urn:r> <urn:s> full",
        "Request,Resource,Degree\r\nurn:r,urn:s,FULL\r\n,,\r\n",
        '# by hand\n\n"urn:r";"urn:s";"full"\n',
        "  urn:r\turn:s\tfull\nurn:r, urn:s, full",
    ],
)
def test_a_table_of_matches_may_be_written_in_many_ways(text):
    assert matches.from_text(text) == matches.table([("urn:r", "urn:s", "full")])


def test_expected_matches_with_short_names_are_refused(tmp_path):
    write(tmp_path, {"right.txt": "seaside dunes full\n"})
    with pytest.raises(BenchdeskError, match=r"right\.txt.*IRIs"):
        run(tmp_path, ["rustdl"], [STEPS[0], STEPS[1] | {"expect": "right.txt"}])


def test_requests_as_people_write_them(tmp_path):
    prefixes = (
        "@prefix : <http://example.org/hotels#> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
    )
    write(
        tmp_path,
        {
            "1-anonymous.ttl": f"{prefixes} :r a :Hotel ; :offers [ a :Sauna ] .",
            "2-imports.ttl": f"{prefixes} <urn:r> a owl:Ontology ; "
            "owl:imports <http://example.org/hotels> . :r a :Hotel .",
            "3-class.ttl": f"{prefixes} :R a owl:Class ; owl:equivalentClass "
            "[ a owl:Restriction ; owl:onProperty :offers ; owl:someValuesFrom :Pool ] .",
            "4-foreign.ofn": ontology("ClassAssertion(:Hotel :r)"),
            "5-none.ofn": ontology("SubClassOf(:A :B)"),
        },
    )
    counting = (
        "import sys; open(sys.argv[3], 'w').write(str(open(sys.argv[4]).read().count('Assertion')))"
    )
    result = run(tmp_path, ["rustdl", program("p", "-c", counting)], [STEPS[0], {"match": "?-*"}])
    *good, foreign, none = of(result, "rustdl", "match")
    fitting = [{b: d for (_, b), d in degrees(result, m).items() if d != "potential"} for m in good]
    assert fitting == [
        {"alpenrose": "full"},
        {"alpenrose": "full", "dunes": "full", "harbour": "full", "station": "exact"},
        {"dunes": "full", "harbour": "full"},
    ]
    assert len(degrees(result, good[1])) == 4
    assert result.answer(of(result, "p", "match")[1].answer)["text"] == "1"
    assert "no name in common" in foreign.message and "holds no request" in none.message


def test_a_program_can_match_only_if_it_is_given_the_request(tmp_path):
    told = program("told", "-V")
    engines = [told, told | {"name": "untold", "command": told["command"][:-1]}]
    job = open_job(benchmark(tmp_path, engines, [*STEPS, "classify"]))
    assert [each.message for each in job.problems] == ["untold cannot do 'match'."]


def test_a_match_runs_over_ssh(tmp_path, lab):
    copying = "import sys; open(sys.argv[3], 'w').write(open(sys.argv[4]).read())"
    engines = [{"name": "far", "preset": "rustdl", **THERE}, program("p", "-c", copying, **THERE)]
    result = run(tmp_path, engines, STEPS)
    assert degrees(result, of(result, "far", "match")[0])["seaside", "harbour"] == "exact"
    assert result.answer(of(result, "p", "match")[0].answer)["text"] == SEASIDE.read_text().strip()
    assert len(list(lab.home.glob(".benchdesk/remote/inputs/*.ofn"))) >= 2


def test_a_program_that_only_matches_can_be_tested(tmp_path):
    texts = (table_text(AT_THE_SEASIDE), table_text(AT_THE_SEASIDE | {"dunes": "exact"}), "0.5")
    engines = [writing(f"p{n}", text, tasks=["match"]) for n, text in enumerate(texts)]
    job = open_job(benchmark(tmp_path, engines, STEPS))
    reports = [try_engine(engine, threading.Event()) for engine in job.engines]
    assert [each.passed for each in reports] == [True, False, True]
    assert "no form that can be checked" in reports[2].text


def test_an_expected_text_that_no_reasoner_could_give_is_refused(tmp_path):
    write(tmp_path, {"right.csv": "degree,resource,request\nfull,urn:s,urn:r\n"})
    with pytest.raises(BenchdeskError, match=r"right\.csv.*a reasoner could give"):
        run(tmp_path, ["rustdl"], [STEPS[0], STEPS[1] | {"expect": "right.csv"}])


def test_pellet_matches_individuals_that_have_values(tmp_path, corpus):
    pet = "ClassAssertion(<http://cohse.semanticweb.org/ontologies/people#pet> :r)"
    write(tmp_path, {"r.ofn": ontology(pet)})
    steps = [{"load": corpus / "ontologies" / "people-pets.owl"}, {"match": "r.ofn"}]
    result = run(tmp_path, ["hermit", "pellet"], steps)
    assert result.verdict(of(result, "pellet", "match")[0]) == "correct"
