import pytest

from benchdesk.cli.main import main
from benchdesk.errors import BenchdeskError
from benchdesk.plan import editing, reader
from benchdesk.run.job import make_job, open_job
from tests.support import SEEDLING, benchmark, write


def test_every_problem_is_reported_at_once_with_its_line_and_a_fix(tmp_path):
    write(tmp_path, {"zoo.ttl": SEEDLING.read_text()})
    (tmp_path / "b.ben").write_text(
        "benchdesk: 1\n"
        "engines: [oxigraph]\n"
        "repetitons: 3\n"
        "timeout: soon\n"
        "steps:\n"
        "  - query: ASK {}\n"
        "  - load: zo.ttl\n"
        "  - clasify\n"
        "  - realise\n"
        "  - load: $file\n"
        "  - for-each: nowhere/*.owl\n"
        "    steps: [load: $file, query: lost.rq]\n"
    )
    found = [(p.line, p.message, p.fix) for p in open_job(tmp_path / "b.ben").errors]
    expected = [
        (3, "repetitons", "'repetitions'"),
        (4, "soon", "60 s"),
        (6, "Nothing is loaded", "load step"),
        (7, "no file zo.ttl", "zoo.ttl?"),
        (8, "clasify", "'classify'"),
        (9, "oxigraph cannot do 'realise'", "hermit"),
        (10, "$file", "for-each"),
        (11, "no files in nowhere", "Paths start"),
        (12, "lost.rq", "Correct the path"),
    ]
    assert [line for line, _, _ in found] == [line for line, _, _ in expected]
    for (_, message, fix), (_, fault, advice) in zip(found, expected, strict=True):
        assert fault in message
        assert advice in fix


def test_a_step_that_only_some_engines_can_do_is_a_warning(tmp_path):
    job = open_job(benchmark(tmp_path, ["hermit", "rdflib"], [{"load": SEEDLING}, "classify"]))
    assert [(p.error, p.message) for p in job.problems] == [(False, "rdflib cannot do 'classify'.")]


def test_a_mistake_in_a_query_file_and_a_version_that_is_not_installed_are_named(tmp_path):
    write(tmp_path, {"q.rq": "SELECT * {\n ?s ex:p ?o }"})
    job = open_job(
        benchmark(tmp_path, ["oxigraph-0.4.11"], [{"load": SEEDLING}, {"query": "q.rq"}])
    )
    missing, mistake = job.problems
    assert missing.fix.endswith("benchdesk engines install oxigraph==0.4.11")
    assert (mistake.error, mistake.message) == (
        False,
        "q.rq, line 2: The prefix ex: is not declared.",
    )


def test_the_command_also_reads_the_files(tmp_path, capsys):
    write(
        tmp_path,
        {
            "a.ofn": "Ontology(Import(<http://e/gone>) SubClassOf(<x:A> <x:B>))",
            "a.txt": "NO ANSWERS.",
        },
    )
    steps = [
        {"load": SEEDLING},
        {"instances": "Sundwe", "expect": "a.txt"},
        "reset",
        {"load": "a.ofn"},
    ]
    assert main(["check", str(benchmark(tmp_path, ["hermit", "pellet"], steps))]) == 2
    said = capsys.readouterr().out
    for words in ("Did you mean Sundew?", "a.txt is not an answer", "imports http://e/gone"):
        assert said.count(words) == 1


def test_a_reset_at_the_end_of_a_loop_leaves_its_second_round_without_data(tmp_path):
    steps = [{"load": SEEDLING}, {"repeat": 2, "steps": ["classify", "reset"]}]
    (problem,) = open_job(benchmark(tmp_path, ["hermit"], steps)).problems
    assert (problem.path, problem.message) == ((1, 0), "Nothing is loaded yet.")


@pytest.mark.parametrize(
    "steps",
    [
        [{"load": "a.tl"}],
        [{"load": "a.ttl"}, "clasify"],
        ["load a.ttl"],
        [{"load": "a.ttl", "classify": None}],
        [
            {"load": "a.ttl"},
            {"for-each": "a.ttl", "steps": ["reset", {"load": "$file"}, "classify"]},
        ],
        [{"load": "a.ttl", "lable": "x"}],
        [{"for-each": "a.ttl", "steps": [{"load": "$fil"}]}],
        [{"for-each": "a.ttl", "steps": ["reset", "classify"]}],
        [{"for-each": "a.ttl", "steps": [{"load": "$file"}, "classify"]}],
    ],
)
def test_a_remedy_cures_its_problem(tmp_path, steps):
    write(tmp_path, {"a.ttl": SEEDLING.read_text()})
    job = open_job(benchmark(tmp_path, ["hermit"], steps))
    (problem,) = job.problems
    cured = editing.cure(job.benchmark.steps, problem).steps
    plan = type(job.benchmark)({}, job.benchmark.engines, cured, job.benchmark.path)
    assert make_job(plan).problems == []


@pytest.mark.parametrize(
    ("engines", "settings"),
    [(["Pelet"], {}), ([], {}), (["hermit"], {"timout": 3}), (["hermit"], {"mode": "hot"})],
)
def test_a_remedy_cures_a_problem_of_the_whole_benchmark(tmp_path, engines, settings):
    job = open_job(benchmark(tmp_path, engines, [{"load": SEEDLING}], **settings))
    (problem,) = job.problems
    assert make_job(problem.remedy.whole(job.benchmark)).problems == []


CLEAN = (
    "benchdesk: 1\nengines: [hermit]\nsteps:\n  - load: a.ttl\n  - realise\n  - set-timeout: 5 s\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("[hermit]", "hermit").replace("steps", "Steps").replace("load", "LOAD"),
        CLEAN.replace("realise", "Realize:").replace("set-timeout", "set_timeout"),
        f"---\n# a comment\n{CLEAN.rstrip()}",
    ],
)
def test_a_file_as_people_type_it_is_the_same_benchmark(tmp_path, text):
    write(tmp_path, {"b.ben": text})
    assert reader.read(tmp_path / "b.ben") == (reader.parse(CLEAN)[0], [])


BOMB = "benchdesk: 1\na0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("hello", 1, "not a benchmark"),
        ("benchdesk: 2\n", 1, "newer"),
        ("benchdesk: 1\nsteps:\n\t- reset\n", 3, "not tabs"),
        ("benchdesk: 1\nsteps:\n - for-each: *.owl\n", 3, "in quotes"),
        ("benchdesk: 1\nengines: [a, b\nsteps:\n - reset\n", 2, "brackets"),
        ("benchdesk: 1\nname: a\nname: b\n", 3, "twice"),
        ("benchdesk: 1\nsteps: " + "[" * 100 + "]" * 100, 2, "Use fewer loops"),
        (BOMB, 19, "values"),
    ],
    ids=range(9),
)
def test_unreadable_text_is_refused_with_its_line(text, line, words):
    (problem,) = reader.parse(text)[1]
    assert problem.line == line
    assert words in f"{problem.message} {problem.fix}"


def test_text_in_another_encoding_is_refused_with_its_line(tmp_path):
    write(tmp_path, {"b.ben": "benchdesk: 1\nname: café\n".encode("latin-1")})
    with pytest.raises(BenchdeskError, match="line 2: not UTF-8"):
        reader.read(tmp_path / "b.ben")


def test_endless_loops_are_refused_without_being_unrolled(tmp_path):
    inner = {"repeat": 10**9, "steps": [{"load": SEEDLING}]}
    job = open_job(benchmark(tmp_path, ["hermit"], [{"repeat": 10**9, "steps": [inner]}]))
    assert "over 1,000,000 steps" in job.errors[0].message
