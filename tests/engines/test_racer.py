"""The Racer client, against what a real Racer was recorded to say."""

import pytest

from benchdesk.answers import rows
from benchdesk.engines.adapters import racer_wire as wire
from benchdesk.engines.protocol import Status, StepError
from benchdesk.engines.translations import as_nrql
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs import krss
from benchdesk.run.job import open_job
from tests.engines.racer.replay import EXCHANGES, FOLDER, ZOO, Replay, reply_at
from tests.engines.servers import answers
from tests.support import benchmark, of, run, statuses, write

ZOO_NS = "http://example.org/zoo#"
LOAD = {"load": FOLDER / "zoo.racer"}


def numbers(send):
    return [number for number, each in EXCHANGES.items() if each["send"].startswith(send)]


def said(text):
    """The recorded reply that holds `text`."""
    return next(reply_at(n) for n, each in EXCHANGES.items() if text in each["reply"])


def replayed(folder, steps, replay=None, engine=None, **settings):
    with (replay or Replay()).serving() as entry:
        return run(folder, [entry | (engine or {})], steps, **settings)


def test_every_recorded_answer_is_read():
    lines = [line for each in EXCHANGES.values() for line in each["reply"].splitlines()]
    good = [
        line for line in lines if line.startswith((":answer", ":ok")) and 'TIMEOUT"' not in line
    ]
    assert len([wire.reply(line).value for line in good]) > 130
    names = [each.name for each in wire.reply(said("Mixed Case")).value]
    assert names == ["back\\slash", 'say"hi', "a|b", "zoë猫", "Mixed Case"]
    strings = [wire.reply(reply_at(n)).value for n in numbers('(evaluate "')[:6]]
    assert strings == ["plain", 'a"b', 'a"b', "one\ntwo", "a|b", "C:\\data\\zoo.owl"]


def test_names_and_paths_are_written_as_racer_took_them():
    sent = {each["send"] for each in EXCHANGES.values()}
    for name in ("Mixed Case", "a|b", 'say"hi', "back\\slash"):
        assert f"(instance {krss.symbol(name)} c)\n" in sent
    for text in ("C:\\data\\zoo.owl", 'a"b'):
        assert f"(evaluate {wire.string(text)})\n" in sent


@pytest.mark.parametrize("text", ['"TIMEOUT"', '":TIMEOUT"'])
def test_both_spellings_of_a_timeout_are_timeouts(text):
    with pytest.raises(StepError) as raised:
        wire.reply(said(text))
    assert raised.value.status == Status.TIMEOUT


def test_commands_go_one_form_to_a_line_and_unreadable_ones_never_go():
    text = '; first\n(concept-instances\n  c) #| not (this) |# (evaluate "a;\nb" \'(|x (y|))'
    assert wire.lines(text) == ["(concept-instances c)", '(evaluate "a;\\Nb" \'(|x (y|))']
    for fatal in ("(concept-instances c", "; only", "  ", '(evaluate "open', ")", "(c http://a#b)"):
        with pytest.raises(BenchdeskError):
            wire.lines(fatal)


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_a_krss_file_goes_through_every_step(tmp_path, end):
    fern = {"(individual-types FERN)": ':answer 1 "((PLANT) (*TOP* TOP))" ""'}
    replay = Replay(replies=fern, end=end)
    steps = [LOAD, "consistency", {"satisfiable": "Triffid"}, "classify", "realise", "optimise"]
    steps += [{"instances": "animal"}, {"command": "(concept-subsumes?\n grazer goat)"}]
    result = replayed(tmp_path, steps, replay)
    assert answers(result.measurements) == ["", "true", "false", 3, 4, "", 1, 1]
    assert set(statuses(result, "lab")) == {"ok"}
    assert result.answer(result.measurements[3].answer)["unsatisfiable"] == ["urn:krss:triffid"]
    assert {(m.cpu_s, m.peak_bytes) for m in result.measurements} == {(None, None)}
    assert result.engines[0].version == "3.0"
    for line in ("(delete-all-tboxes)", "(delete-all-aboxes)", "(prepare-racer-engine)"):
        assert line in replay.heard
    assert replay.heard[-1] == "(set-server-timeout nil)"


def test_a_sparql_query_goes_as_nrql_and_agrees_with_pellet(tmp_path):
    nrql = f"(retrieve (?x1 ?x2) (and (?x1 |{ZOO_NS}Grazer|) (?x1 ?x2 |{ZOO_NS}eats|)))"
    reply = f':answer 1 "(((?X1 |{ZOO_NS}gus|) (?X2 |{ZOO_NS}fern|)))" ""'
    replay = Replay((*ZOO, *numbers("(|OWLAPI-readOntology|")[:1]), {nrql: reply})
    query = f"PREFIX : <{ZOO_NS}> SELECT ?X {{ ?x a :Grazer ; :eats ?X }}"
    with replay.serving() as entry:
        result = run(tmp_path, [entry, "pellet"], [{"load": FOLDER / "zoo.ofn"}, {"query": query}])
    (asked,) = of(result, "lab", "query")
    assert asked.answer == rows.table(["X"], [[f"<{ZOO_NS}fern>"]]).value
    assert result.verdict(asked) == "correct"
    assert result.sent()[0, 1] == nrql
    # Flat RDF/XML would give it phantom individuals.
    assert [line[-6:] for line in replay.heard if "readOntology" in line] == ['.owx")']


def test_a_query_about_data_values_is_refused():
    with pytest.raises(UnsupportedError, match="data values"):
        as_nrql("SELECT * { ?x <urn:age> 3 }", None)


def test_an_inconsistent_abox_is_not_realised(tmp_path):
    result = replayed(
        tmp_path, [LOAD, "realise", {"instances": "animal"}], Replay((*ZOO, 67, 68, 70))
    )
    assert answers(result.measurements)[1:] == ["inconsistent"] * 2


def test_failures_that_racer_calls_ok_are_errors(tmp_path):
    replay = Replay((*ZOO, *numbers('(racer-read-file "broken')))
    steps = [{"load": FOLDER / "broken.racer"}, "reset", {"load": FOLDER / "unbalanced.racer"}]
    broken, unbalanced = replayed(tmp_path, steps, replay).measurements
    assert (broken.status, unbalanced.status) == ("error", "error")
    assert "FROBNICATE" in broken.message
    assert "never closed" in unbalanced.message


def test_an_ignored_axiom_casts_doubt_on_what_follows(tmp_path):
    replay = Replay(replies={'(racer-read-file "x")': ':ok 1 "\tIgnoring axiom K of type HasKey"'})
    load, classified = replayed(tmp_path, [LOAD, "classify"], replay).measurements
    assert (load.status, classified.doubted) == ("ok", True)


def test_a_misspelt_class_is_an_error_and_not_empty(tmp_path):
    steps = [LOAD, {"instances": "never-mentioned"}, {"instances": "eats"}]
    assert statuses(replayed(tmp_path, steps), "lab") == ["ok", "error", "error"]


def test_a_timeout_in_an_answer_is_no_answer(tmp_path):
    replay = Replay(replies={"(concept-satisfiable? goat)": said('"TIMEOUT"')})
    result = replayed(tmp_path, [LOAD, {"satisfiable": "goat"}, "consistency"], replay)
    assert statuses(result, "lab") == ["ok", "timeout", "ok"]
    assert "(set-server-timeout 60)" in replay.heard


@pytest.mark.parametrize("running", ["(CLASSIFY-TBOX)", "(realize-abox)"])
def test_what_ignores_racers_limit_is_aborted_if_it_is_ours(tmp_path, running):
    replay = Replay(replies={"(classify-tbox)": None})
    replay.current = lambda: running
    result = replayed(tmp_path, [LOAD, {"classify": "", "timeout": "0.3 s"}, "consistency"], replay)
    assert statuses(result, "lab") == ["ok", "timeout", "ok"]
    assert ("(abort)" in replay.controlled) == (running == "(CLASSIFY-TBOX)")


def test_a_second_reply_does_not_answer_the_next_step(tmp_path):
    (number,) = numbers("(with-unique")
    steps = [
        LOAD,
        {"command": EXCHANGES[number]["send"]},
        "reset",
        LOAD,
        {"satisfiable": "triffid"},
    ]
    result = replayed(tmp_path, steps, Replay((*ZOO, number)))
    assert statuses(result, "lab") == ["ok", "crashed", "ok", "ok"]
    assert result.measurements[-1].answer == "false"


def test_bare_replies_are_switched_off_and_never_taken_for_answers(tmp_path):
    replay = Replay((*ZOO, *numbers("(|OWLAPI-disable")), {"(get-racer-version)": '"3.0"'})
    assert statuses(replayed(tmp_path, [LOAD], replay), "lab") == ["error"]
    assert "(|OWLAPI-disableSimplifiedProtocol|)" in replay.heard


def test_a_file_is_uploaded_byte_for_byte(tmp_path):
    replay = Replay((*ZOO, *numbers("(transmit-file")))
    result = replayed(tmp_path, [LOAD], replay, {"upload": "always"})
    assert statuses(result, "lab") == ["ok"]
    assert replay.uploads == [LOAD["load"].read_bytes()]
    assert '(racer-read-file "/srv/tmp/temp-1.racer")' in replay.heard


def test_without_consent_the_check_names_the_line_and_the_fix(tmp_path):
    engine = {"name": "lab", "kind": "racer", "host": "127.0.0.1", "port": 8088}
    (problem,) = open_job(benchmark(tmp_path, [engine], [LOAD])).errors
    assert problem.line == 2
    assert "may-clear: true" in problem.fix


def test_commands_come_from_files_and_other_engines_say_why_not(tmp_path):
    write(tmp_path, {"ask.racer": "; two\n(current-tbox)\n(current-abox)"})
    with Replay().serving() as entry:
        result = run(tmp_path, [entry, "hermit"], [LOAD, {"command": "ask.racer"}])
    assert result.answer(of(result, "lab")[1].answer)["rows"] == [["1", "ZOO"], ["2", "ZOO-ABOX"]]
    assert statuses(result, "hermit") == ["ok", "unsupported"]


@pytest.mark.parametrize(
    ("file", "name"),
    [("ontologies/family.racer", "mother"), ("ontologies/people.tkb", "oldlady")],
)
def test_published_krss_files_are_read(corpus, file, name):
    assert name in krss.class_names((corpus / file).read_text(), file)
