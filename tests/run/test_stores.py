"""The pattern for stores: what it writes, and a study from the terminal."""

import bz2
import threading

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.export import stores as exported
from benchdesk.results.run import open_run
from benchdesk.results.study import Study
from benchdesk.run import stores
from benchdesk.run.job import open_job
from tests.support import command, write

TINY = {"scales": "0.05", "engine": "oxigraph"}


def make(**values):
    return stores.make_benchmark(values, lambda line: None, threading.Event())


def test_each_scale_of_bsbm_is_asked_its_own_mix(tmp_path):
    job = open_job(make(suite="bsbm", scales="120 100", engine="oxigraph", folder=str(tmp_path)))
    assert not job.problems
    small, large = job.sequences
    assert (small[0].input, large[0].input, len(small)) == ("bsbm-100.nt", "bsbm-120.nt", 26)
    assert [each.query for each in small] == [each.query for each in large]
    assert small[1].argument != large[1].argument


@pytest.mark.parametrize(
    ("inference", "names"),
    [
        ("on", ["rdflib", "virtuoso-inference", "pellet"]),
        ("both", ["rdflib", "virtuoso", "virtuoso-inference", "pellet"]),
    ],
)
def test_inference_is_switched_where_a_store_has_it(inference, names):
    job = open_job(make(**TINY | {"engine": "rdflib, Virtuoso pellet", "inference": inference}))
    assert [engine.name for engine in job.engines] == names
    assert [engine.abilities.infers for engine in job.engines[-3:]] == [False, True, True]


def test_a_benchmark_that_was_edited_is_not_written_over():
    first = make(**TINY)
    assert make(**TINY) == first
    first.write_text(edited := first.read_text() + "# mine\n")
    assert make(**TINY) != first
    assert first.read_text() == edited


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"scales": "huge"}, "Scales: 'huge' is no scale"),
        ({"timeout": "soon"}, "Time limit: Write a number"),
        ({"engine": "oxigraf"}, "Did you mean 'oxigraph'"),
        ({"inference": "on"}, "none of oxigraph has any"),
        ({"suite": "bsbm", "scales": "100", "inference": "precomputed"}, "only LUBM"),
        ({"suite": "own"}, "choose the files"),
        ({"suite": "own", "data": "nowhere.nt"}, "There is no file nowhere.nt"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(home, values, message):
    with pytest.raises(BenchdeskError, match=message):
        make(**TINY | values)
    assert not (home / "stores").exists()


def test_own_dumps_are_run_from_the_smallest_up_and_a_folder_is_one_data_set(tmp_path):
    def triples(name, count):
        return "".join(f"<urn:{name}{n}> <urn:p> <urn:o> .\n" for n in range(count))

    files = {
        "parts/a.nt": triples("a", 30),
        "parts/b.nt.bz2": bz2.compress(triples("b", 20).encode()),
    }
    broken = "<urn:c> <urn:p> <http://example.org:80x/a#b#c> .\n"
    asked = "SELECT * { ?s ?p ?o }\nSELECT * { ?s <urn:q> ?o }\n"
    write(tmp_path, files | {"one.nt": triples("c", 4) + broken, "queries.txt": asked})
    words = "stores own --data parts one.nt --queries queries.txt --engine oxigraph rdflib"
    done = command(*words.split(), "--repetitions", 1, "--out", "own.benrun", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Mixes/h" in done.stdout
    assert "1 query gave an empty result" in done.stdout
    found = exported.plain(Study([open_run(tmp_path / "own.benrun")]))
    assert [(each["triples"], each["queries"]) for each in found] == [(5, 2)] * 2 + [(50, 2)] * 2
    assert all(each["first_row_s"] and each["mixes_per_hour"] for each in found)
