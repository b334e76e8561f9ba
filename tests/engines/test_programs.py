"""Engines of the kind `program`: real wrappers first, then scripts that misbehave."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from benchdesk.engines import reasoner_dat
from benchdesk.errors import BenchdeskError
from benchdesk.run.job import open_job
from tests.support import SEEDLING, benchmark, of, pigeons, run, statuses, write

WRAPPERS = Path(__file__).with_name("wrappers")
ORE = WRAPPERS / "ore-konclude.sh"
HERMIT_JAR = Path(importlib.util.find_spec("owlready2").origin).parent / "hermit" / "HermiT.jar"
TRIFFID = """
:Triffid a owl:Class ; rdfs:subClassOf :Fly, :Plant .
:Weed a owl:Class ; owl:equivalentClass :Plant .
"""
DAT = (
    "# Konclude\nReasonerName\tKonclude 0.7\nOutputPathName\tkonclude\n"
    "StarterScript\tRELATIVETOSOURCEDIRECTORY\texecReasoner.sh\n"
    "WorkingDirectory\tRELATIVETOSOURCEDIRECTORY\nInterfaceType\tOREv2\n"
    "OntologyFormatType\tOWL2XML\nProfileSupport\tDL\tEL\n"
)
needs_konclude = pytest.mark.skipif(not shutil.which("Konclude"), reason="Konclude is not here")


def program(name, command, **values):
    values = {key.replace("_", "-"): value for key, value in values.items()}
    return {"name": name, "kind": "program", "command": command, "family": name, **values}


def evowluator(style, **values):
    command = [sys.executable, WRAPPERS / "evowluator_konclude.py", style]
    return program(style, [*command, "$task", "$input", "$output"], protocol="evowluator", **values)


def script(text, protocol="ore", name="x", **values):
    """A shell script with the task in $1, the input in $2 and the output in $3."""
    command = ["sh", "-c", text, "sh", "$task", "$input", "$output"]
    return program(name, command, protocol=protocol, **values)


def answers(result, engine):
    return [m.answer or m.status for m in of(result, engine)][1:]


@needs_konclude
def test_wrappers_give_the_answers_of_a_reasoner_inside_the_worker(tmp_path):
    write(tmp_path, {"in.ttl": SEEDLING.read_text() + TRIFFID, "a b/reasoner.dat": DAT})
    shutil.copy(ORE, tmp_path / "a b" / "execReasoner.sh")
    engines = [
        "hermit",
        program("five", [ORE], protocol="ore"),
        program("three", [ORE], protocol="ore", arguments=3),
        {"name": "dat", "kind": "program", "reasoner-dat": "a b/reasoner.dat"},
        program("2013", [ORE], protocol="ore", dialect=2013),
        evowluator("master"),
        evowluator("dev"),
        evowluator("text", taxonomy="text"),
    ]
    steps = [{"load": "in.ttl"}, "consistency", "classify", {"satisfiable": "Triffid"}]
    result = run(tmp_path, engines, [*steps, {"satisfiable": "Fly"}, "realise"])
    right = answers(result, "hermit")
    assert right[2:4] == ["false", "true"]
    for engine, able in zip(result.engines[1:], (5, 5, 5, 4, 2, 2, 2), strict=True):
        assert answers(result, engine.name) == right[:able] + ["unsupported"] * (5 - able), engine
        load, *timed = of(result, engine.name)[: able + 1]
        assert load.wall_s is None
        assert all(0 <= each.reported_s < each.wall_s for each in timed)


@needs_konclude
def test_an_inconsistent_ontology_is_an_answer(tmp_path):
    write(tmp_path, {"bad.ttl": SEEDLING.read_text() + ":sam a :Fly ."})
    engines = [program("ore", [ORE], protocol="ore"), evowluator("master"), evowluator("dev")]
    result = run(tmp_path, engines, [{"load": "bad.ttl"}, "consistency", "classify", "realise"])
    assert answers(result, "ore") == ["false", "inconsistent", "inconsistent"]
    assert answers(result, "master") == answers(result, "dev")
    assert answers(result, "dev") == ["false", "inconsistent", "unsupported"]


@needs_konclude
def test_an_ore_wrapper_gives_the_answers_that_ore_published(tmp_path, corpus):
    name = "00a1118a-5420-46f0-b4b2-a2585165b28a_ePizza.owl"
    published = script(f'cp "{corpus}/published/ore/{name}.$1" "$3"', name="published")
    steps = [{"load": corpus / "ontologies/ore" / name}, "consistency", "classify", "realise"]
    result = run(tmp_path, [program("ore", [ORE], protocol="ore"), published], steps)
    assert statuses(result, "ore") == ["ok"] * 4
    assert answers(result, "ore") == answers(result, "published")


def test_a_jar_runs_with_no_java_installed_and_patterns_read_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    write(tmp_path, {"in.ttl": SEEDLING.read_text() + TRIFFID})
    jar = program(
        "jar",
        [HERMIT_JAR, "$task", "file:$input"],
        java_options="-Xss8m -showversion",
        consistency_as="-k",
        classify_as="-c -P -o $output",
        yes_pattern="is satisfiable",
        no_pattern="is not satisfiable",
    )
    result = run(tmp_path, ["hermit", jar], [{"load": "in.ttl"}, "consistency", "classify"])
    assert answers(result, "jar") == answers(result, "hermit")
    assert "Runtime Environment" in result.logs(1, 1)[0]
    assert result.engines[1].version.startswith("sha256:")


@needs_konclude
def test_a_wrapper_is_stopped_at_the_limit(tmp_path):
    write(tmp_path, {"hard.ofn": pigeons(14)})
    steps = [{"load": "hard.ofn"}, {"consistency": "", "timeout": "500 ms"}]
    result = run(tmp_path, [program("ore", [ORE], protocol="ore")], steps)
    assert statuses(result, "ore") == ["ok", "timeout"]
    assert result.logs(0, 1)[0].startswith("Started consistency")


def test_what_is_not_an_answer_is_never_taken_for_one(tmp_path):
    whole = "Ontology(SubClassOf(<urn:a> <urn:b>) ClassAssertion(<urn:a> <urn:x>))"
    good = f'if [ $1 = consistency ]; then echo true; else echo "{whole}"; fi > $3'
    faults = {
        "missing": ("true", "error"),
        "empty": (": > $3", "error"),
        "junk": ("echo maybe > $3", "error"),
        "cut": (f'echo "{whole[:-1]}" > $3', "error"),
        "hollow": ('echo "Ontology(SubClassOf(owl:Nothing owl:Thing))" > $3', "error"),
        "failed": (f"{good}; exit 1", "error"),
        "unfinished": (f"echo Started; {good}", "error"),
        "gave-up": (f"{good}; echo timeout > $3_err", "timeout"),
        "full": ("echo java.lang.OutOfMemoryError > $3_err", "out-of-memory"),
        "killed": (f"{good}; kill -9 $$", "crashed"),
        "late": (f"(sleep 1; {good}) &", "error"),
        "good": (good, "ok"),
    }
    engines = [script(text, name=name) for name, (text, _) in faults.items()]
    engines.append(script(f"{good}; echo parse failed >&2", name="said", error_pattern="failed"))
    result = run(tmp_path, engines, [{"load": SEEDLING}, "consistency", "classify", "realise"])
    for name, (_, status) in (faults | {"said": ("", "error")}).items():
        assert statuses(result, name) == ["ok", *[status] * 3], name
        assert status == "ok" or not any(m.answer or m.wall_s for m in of(result, name))


def test_an_empty_text_hierarchy_does_not_mean_that_every_class_is_unsatisfiable(tmp_path):
    texts = {"empty": ": > $3", "bare": "echo http://www.w3.org/2002/07/owl#Thing > $3"}
    engines = [script(text, "evowluator", name, taxonomy="text") for name, text in texts.items()]
    result = run(tmp_path, engines, [{"load": SEEDLING}, "classify"])
    assert answers(result, "empty") == answers(result, "bare") == ["error"]


def test_no_call_meets_the_result_or_the_changed_input_of_another(tmp_path):
    once = "[ -s $2 ] || exit 1; : > $2; [ -e done ] || echo true > $3; touch done"
    result = run(tmp_path, [script(once)], [{"load": SEEDLING}, "consistency", "consistency"])
    assert statuses(result, "x") == ["ok", "ok", "error"]
    assert "no result" in of(result, "x")[2].message


def test_a_claimed_time_stands_beside_the_measured_one(tmp_path):
    text = "sleep 0.2; echo true > $3; echo Operation time: 1; echo dropped a rule > $3_err"
    patterned = script(
        "echo true; echo took 2 s",
        "plain",
        "p",
        time_pattern=r"took (\d+)",
        time_unit="s",
        version_command="echo 1.2",
    )
    result = run(tmp_path, [script(text), patterned], [{"load": SEEDLING}, "consistency"])
    checked = of(result, "x")[1]
    assert (checked.answer, checked.reported_s) == ("true", 0.001)
    assert checked.wall_s >= 0.2
    assert "dropped a rule" in checked.message
    assert (of(result, "p")[1].reported_s, result.engines[1].version) == (2, "1.2")


def test_a_wrapper_of_five_arguments_is_told_the_limits(tmp_path):
    engine = program("x", ["sh", "-c", 'echo "$1 $2 $3"; echo true > $5', "sh"], protocol="ore")
    result = run(
        tmp_path, [engine], [{"load": SEEDLING}, "consistency"], timeout="20 s", memory="1 GiB"
    )
    assert result.logs(0, 1) == [f"21000 {1 << 30} consistency\n"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"command": ""}, "Command is not filled in"),
        ({"command": "x $input $output"}, "does not tell"),
        ({"command": "x $input $output", "tasks": "classify realize"}, "does not tell"),
        ({"command": "x $task $input", "tasks": "classify"}, "has no $output"),
        ({"tasks": "clasify"}, "no task 'clasify'"),
        ({"syntaxes": "krs"}, "no syntax 'krs'"),
        ({"dialect": "2013"}, "no dialect of plain"),
        ({"yes-pattern": "yes"}, "Silence"),
        ({"time-pattern": "took"}, "no group"),
        ({"error-pattern": "("}, "no regular expression"),
        ({"java-options": "-Xss8m"}, "only a jar"),
        ({"reasoner-dat": "absent.dat"}, "cannot be read"),
    ],
)
def test_an_engine_that_could_not_work_is_refused_before_the_run(tmp_path, values, message):
    engine = program("x", "x $task $input $output") | values
    job = open_job(benchmark(tmp_path, [engine], [{"load": SEEDLING}, "classify"]))
    assert any(message in problem.message for problem in job.errors)


@pytest.mark.parametrize(
    "text",
    [
        DAT,
        "\ufeff" + DAT.replace("\n", "\t\r\n\r\n"),
        DAT.replace("InterfaceType\tOREv2", "interfacetype\t\torev2\t# 2014"),
    ],
)
def test_a_reasoner_dat_becomes_an_engine(tmp_path, text):
    write(tmp_path, {"reasoner.dat": text})
    ref = reasoner_dat.read(tmp_path)
    assert ref.name == "Konclude 0.7"
    assert ref.values == {
        "kind": "program",
        "protocol": "ore",
        "command": (str(tmp_path / "execReasoner.sh"),),
        "directory": str(tmp_path),
        "dialect": "2015",
        "syntaxes": ("owlxml",),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DAT.replace("\t", " "), "a tab"),
        (DAT.replace("OREv2", "OREv3"), "line 6"),
        (DAT + "InterfaceType\tOREv1", "twice"),
    ],
)
def test_a_bad_reasoner_dat_is_refused_with_the_cause(tmp_path, text, message):
    write(tmp_path, {"reasoner.dat": text})
    with pytest.raises(BenchdeskError, match=message):
        reasoner_dat.read(tmp_path / "reasoner.dat")
