import csv
import gzip
import threading
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import corpus, tracks
from benchdesk.inputs.description import Description
from benchdesk.inputs.preparer import Preparer
from benchdesk.inputs.tracks import TRACKS
from benchdesk.process.child import StoppedError
from tests.competition.made import HARD, ontology
from tests.support import command, write

RULE = (
    "DLSafeRule(Body(ClassAtom(:C1 Variable(<urn:v#x>))) Head(ClassAtom(:C2 Variable(<urn:v#x>))))"
)


def entry(number, tbox, abox=0, profiles=("DL",)):
    axioms, names = {"SubClassOf": tbox, "ClassAssertion": abox}, {"class": 1, "individual": 1}
    found = Description("", 1, 0, names, axioms, list(profiles), f"print {number}", {})
    return corpus.Entry(Path(str(number)), str(number), found)


def test_the_table_says_why_each_file_is_in_or_out(tmp_path):
    turtle = (
        "@prefix : <http://example.org/x#> . @prefix s: <http://www.w3.org/2000/01/rdf-schema#> ."
    )
    turtle += "".join(f"\n:C{n + 1} s:subClassOf :C{n // 2} ." for n in reversed(range(50)))
    files = {
        "a el.ofn": ontology(50),
        "b/same.ttl.gz": gzip.compress(turtle.encode()),
        "=dl.ofn": ontology(49, 100, HARD),
        "few.ofn": ontology(50, 99, HARD),
        "full.ofn": ontology(50, 0, "TransitiveObjectProperty(:r) FunctionalObjectProperty(:r)"),
        "ql.ofn": ontology(50, 0, "InverseObjectProperties(:r :s)"),
        "rules.ofn": ontology(50, 0, RULE),
        "tiny.ofn": ontology(49, 200),
        "cut.ofn": ontology(60)[:-9],
        "imports.ofn": ontology(0, 0, "Import(<http://example.org/gone>)"),
        "photo.png": b"\x89PNG\0\1",
        "README.md": "Not an ontology",
    }
    write(tmp_path / "in", files)
    done = command("corpus", tmp_path / "in", "--csv", tmp_path / "corpus.csv")
    assert "Files: 11. Drawn: 3. Duplicates: 1. Unreadable: 3." in done.stdout, done.stderr
    with (tmp_path / "corpus.csv").open() as stream:
        rows = {row["file"]: row for row in csv.DictReader(stream)}
    assert {name: row["drawn_for"] for name, row in rows.items() if row["drawn_for"]} == {
        "'=dl.ofn": "DL: all three",
        "a el.ofn": "EL: consistency, classification",
        "few.ofn": "DL: consistency, classification",
    }
    assert [rows["few.ofn"][n] for n in ("size", "axioms", "tbox", "abox", "profiles")] == [
        *("small", "150", "51", "99", "DL")
    ]
    for name, cause in {
        "b/same.ttl.gz": "same logical axioms as a el.ofn",
        "full.ofn": "Outside OWL 2 DL",
        "ql.ofn": "Within OWL 2 QL and RL",
        "rules.ofn": "SWRL",
        "tiny.ofn": "Under 50 TBox",
        "cut.ofn": "cut off",
        "imports.ofn": "example.org/gone",
        "photo.png": "none of the syntaxes",
    }.items():
        assert cause in rows[name]["note"]


def test_a_stopped_scan_goes_on_where_it_was_and_sees_changes(tmp_path, monkeypatch):
    write(tmp_path, {f"{n}.ofn": ontology(n) for n in (1, 2, 3)})
    read, describe, stop = [], Preparer.describe, threading.Event()
    monkeypatch.setattr(
        Preparer,
        "describe",
        lambda self, path: read.append(Path(path).stem) or describe(self, path),
    )
    with pytest.raises(StoppedError):
        corpus.scan(tmp_path, stop, lambda done, total, name: done == 2 and stop.set())
    read.clear()
    write(tmp_path, {"1.ofn": ontology(7)})
    entries = corpus.scan(tmp_path, threading.Event())
    assert [each.description.logical for each in entries] == [7, 2, 3]
    assert "2" not in read


@pytest.mark.parametrize("name", ["empty", "missing"])
def test_a_folder_without_files_is_named(tmp_path, name):
    (tmp_path / "empty").mkdir()
    with pytest.raises(BenchdeskError, match=name):
        corpus.scan(tmp_path / name, threading.Event())


def test_links_are_followed_once_and_too_many_files_are_refused(tmp_path, monkeypatch):
    write(tmp_path, {"in/a": "?", "in/.git/b": "?", "other/c": "?"})
    (tmp_path / "in/linked").symlink_to(tmp_path / "other")
    (tmp_path / "other/back").symlink_to(tmp_path / "in")
    assert [e.name for e in corpus.scan(tmp_path / "in", threading.Event())] == ["a", "linked/c"]
    monkeypatch.setattr(corpus, "MAX_FILES", 1)
    with pytest.raises(BenchdeskError, match="over 1 files"):
        corpus.scan(tmp_path / "in", threading.Event())


def test_the_bins_end_where_ore_ends_them():
    sizes = (50, 99, 100, 999, 1000, 9999, 10_000, 100_000, 100_001)
    found = [tracks.BINS.index(tracks.size_bin(entry(0, size).description)) for size in sizes]
    assert found == [0, 0, 1, 1, 2, 2, 3, 3, 4]


def test_lenient_rules_admit_what_is_small_or_outside_dl():
    assert tracks.admission(entry(0, 3, 1, ()), lenient=True) == (list(TRACKS[:3]), "")


_SHAPES = st.tuples(
    st.sampled_from([10, 60, 500, 5000, 200_000]),
    st.sampled_from([0, 100]),
    st.sampled_from([(), ("DL",), ("DL", "EL"), ("DL", "RL")]),
)


@given(st.lists(_SHAPES, max_size=40), st.integers(1, 3), st.integers(0, 9))
def test_a_sample_fills_each_bin_whatever_the_order_of_files(shapes, most, seed):
    entries = [entry(number, *shape) for number, shape in enumerate(shapes)]
    sample = tracks.draw(entries, TRACKS, most, seed, False)
    for track, drawn in sample.items():
        allowed = [each for each in entries if track in tracks.admission(each, False)[0]]
        sizes = [Counter(tracks.size_bin(e.description) for e in some) for some in (drawn, allowed)]
        assert sizes[0] == {name: min(count, most) for name, count in sizes[1].items()}
        assert all(each in allowed and drawn.count(each) == 1 for each in drawn)
        assert tracks.draw(entries[::-1], [track], most, seed, False)[track] == drawn
    assert sample[TRACKS[0]] == sample[TRACKS[1]]


def test_the_seed_decides_the_draw():
    entries = [entry(number, 60) for number in range(20)]
    drawn = Counter(
        each.name
        for seed in range(200)
        for each in tracks.draw(entries, TRACKS[:1], 5, seed, False)[TRACKS[0]]
    )
    assert len(drawn) == 20 and 30 < min(drawn.values()) <= max(drawn.values()) < 70


def test_the_least_sizes_admit_the_corpus_of_ore_2015(corpus):
    with (corpus / "ore-results/sintef/EvaluationResult/ORE2015_Statistics.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    sizes = [(int(row["TBox"]) + int(row["RBox"]), int(row["ABox"])) for row in rows]
    assert sum(bool(tracks.admission(entry(0, *size), False)[0]) for size in sizes) == 1920
