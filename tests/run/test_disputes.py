"""Expected answers, a reference, rulings and explanations, on real engines."""

import shutil
import threading

import pytest

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import explain
from benchdesk.run.disputes import Question, open_questions
from tests.stand_in import START, python
from tests.support import SEEDLING, of, run, write

# Pellet misses what follows from reflexivity here; HermiT and rustdl do not.
MIRROR = """Prefix(:=<http://e/>) Ontology(
AnnotationAssertion(rdfs:label :A "first class")
ReflexiveObjectProperty(:r) SubClassOf(:A :B) SubClassOf(ObjectSomeValuesFrom(:r :B) :C)
SubClassOf(:X :Y) SubClassOf(:Y :B) SubClassOf(:Z ObjectSomeValuesFrom(:s :Y)))"""


def verdicts(result, task=None):
    return [result.verdict(of(result, engine.name, task)[-1]) for engine in result.engines]


def test_entailment_is_asked_in_a_few_words_or_by_a_file(tmp_path):
    write(
        tmp_path, {"c.ttl": "@prefix : <http://example.org/seedling#> . :sam :eats [ a :Animal ] ."}
    )
    asked = [
        "sun dew SubClassOf Carnivore",
        "Fly subclassof Plant",
        "sam Type Carnivore",
        "Fly DisjointWith Sundew",
        "c.ttl",
        "Fli SubClassOf Plant",
    ]
    result = run(tmp_path, ["hermit", "pellet", "rustdl"], [{"load": SEEDLING}, {"entails": asked}])
    said = {
        e.name: [m.answer or m.status for m in of(result, e.name, "entails")]
        for e in result.engines
    }
    assert said["hermit"] == said["pellet"] == ["true", "false", "true", "true", "true", "error"]
    assert said["rustdl"] == ["true", "false", "true", "unsupported", "unsupported", "error"]


@pytest.mark.parametrize(
    ("step", "expect", "verdict"),
    [
        ({"consistency": ""}, "TRUE", "correct"),
        ({"consistency": ""}, "false", "wrong"),
        ({"classify": ""}, "3", "correct"),
        ({"classify": ""}, "inconsistent", "wrong"),
        ({"instances": "Plant"}, "both.csv", "correct"),
        ({"instances": "Plant"}, "one.tsv", "wrong"),
    ],
)
def test_an_expected_answer_needs_no_second_engine(tmp_path, step, expect, verdict):
    names = [f"http://example.org/seedling#{name}" for name in ("sam", "sally")]
    write(
        tmp_path, {"both.csv": "\ufeffx\r\n" + "\r\n".join(names), "one.tsv": f"?x\n<{names[0]}>"}
    )
    assert verdicts(run(tmp_path, ["rustdl"], [{"load": SEEDLING}, step | {"expect": expect}])) == [
        verdict
    ]


def test_an_unreadable_expected_answer_stops_the_run_before_it_begins(tmp_path):
    write(tmp_path, {"cut.ofn": "Ontology(SubClassOf(<x:a> <x:b>)"})
    with pytest.raises(BenchdeskError, match=r"cut\.ofn cannot be read"):
        run(tmp_path, ["rustdl"], [{"load": SEEDLING}, {"classify": "", "expect": "cut.ofn"}])
    assert list(tmp_path.glob("*.benrun")) == []


def test_a_tie_is_settled_by_a_reference_a_ruling_or_a_saved_answer(tmp_path, capsys):
    write(tmp_path, {"m.ofn": MIRROR})
    engines, steps = ["hermit", "pellet"], [{"load": "m.ofn"}, "classify"]
    tied = run(tmp_path, engines, steps)
    assert verdicts(tied) == ["disputed", "disputed"]
    assert verdicts(run(tmp_path, engines, steps, reference="hermit")) == ["correct", "wrong"]

    assert main(["answers", str(tied.path)]) == 0
    assert "1. B ⊑ C   (by hermit; not by pellet)" in capsys.readouterr().out
    assert main(["answers", str(tied.path), "--right", "1", "--engine", "hermit"]) == 0
    assert verdicts(open_run(tied.path)) == ["correct", "wrong"]

    assert main(["answers", str(tied.path), "--save", "hermit"]) == 0
    assert verdicts(run(tmp_path, ["pellet"], ["reset", *steps])) == ["wrong"]
    write(tmp_path, {"m.ofn": MIRROR.replace(":Z", ":W")})
    assert verdicts(run(tmp_path, ["pellet"], steps)) == ["unchecked"]


def test_a_saved_answer_lapses_when_an_import_changes(tmp_path):
    write(tmp_path, {"a.ofn": "Ontology(Import(<http://e/b>) SubClassOf(<x:A> <x:B>))"})
    write(tmp_path, {"b.ofn": "Ontology(<http://e/b> SubClassOf(<x:B> <x:C>))"})
    steps = [{"load": "a.ofn"}, "classify"]
    main(["answers", str(run(tmp_path, ["rustdl"], steps).path), "--save", "rustdl"])
    assert verdicts(run(tmp_path, ["rustdl"], steps)) == ["correct"]
    write(tmp_path, {"b.ofn": "Ontology(<http://e/b> SubClassOf(<x:B> <x:D>))"})
    assert verdicts(run(tmp_path, ["rustdl"], steps)) == ["unchecked"]


def test_an_answer_that_changes_between_repetitions_is_flagged(tmp_path, stand_in):
    result = run(
        tmp_path, [stand_in("a")], [START, python("answer = adapter.resets")], repetitions=2
    )
    assert open_questions(result) == [(1, False)]
    assert Question(result, 1, False).unsteady == ["a"]


def explained(result, wanted):
    ((action, infers),) = open_questions(result)
    question = Question(result, action, infers)
    found = question.differences(*question.sides.values())
    chosen = next(each for each in found if each.statement.text(question.name) == wanted)
    return explain.explain(question, chosen, explain.job_of(result), threading.Event())


def test_a_dispute_shrinks_to_its_axioms_and_becomes_a_bug_report(tmp_path, capsys):
    write(tmp_path, {"m.ofn": MIRROR})
    result = run(tmp_path, ["hermit", "pellet"], [{"load": "m.ofn"}, "classify"])
    found = explained(result, "B ⊑ C")
    assert sorted(found.lines(found.reason)) == ["Reflexive: r", "r some B SubClassOf C"]
    assert found.replies == {"hermit": "yes", "pellet": "no"}
    assert main(["answers", str(result.path), "--explain", "1"]) == 0
    assert "pellet 2.3.1: does not derive it" in capsys.readouterr().out
    write(tmp_path, {"m.ofn": MIRROR + "\n"})
    with pytest.raises(BenchdeskError, match="has changed since the run"):
        explained(result, "B ⊑ C")


@pytest.mark.skipif(not shutil.which("Konclude"), reason="Konclude is not installed")
def test_konclude_is_outvoted_on_negation_and_existentials(tmp_path, corpus):
    file = corpus / "elk" / "classification" / "NegationExistential.owl"
    result = run(tmp_path, ["hermit", "pellet", "konclude"], [{"load": file}, "classify"])
    assert verdicts(result) == ["correct", "correct", "wrong"]
    found = explained(result, "A is unsatisfiable")
    assert found.replies == {"hermit": "yes", "pellet": "yes", "konclude": "no"}
    assert sorted(found.lines(found.reason)) == [
        "A SubClassOf R some B",
        "A SubClassOf not (S some C)",
        "B SubClassOf C",
        "R SubPropertyOf S",
    ]


def test_jfact_is_outvoted_on_the_giraffe(tmp_path, corpus, installed):
    file = corpus / "ontologies" / "people-pets.owl"
    result = run(tmp_path, ["hermit", "pellet", *installed("jfact")], [{"load": file}, "classify"])
    assert verdicts(result) == ["correct", "correct", "wrong"]
    found = explained(result, "giraffe ⊑ vegetarian")
    assert len(found.reason) == 6
    assert "giraffe SubClassOf eats only leaf" in found.lines(found.reason)
    assert found.replies == {"hermit": "yes", "pellet": "yes", "jfact": "no"}
