"""Our canonical answers against those that others have published."""

import csv
import hashlib
import re

import pytest

from benchdesk.answers.taxonomy import closure
from benchdesk.cli.main import main
from benchdesk.results.run import open_run
from benchdesk.run import conformance
from tests.support import of, run


def checks(folder, engines, cases, **settings):
    """Run (input, step) pairs, and give the verdicts on each step."""
    steps = [each for file, step in cases for each in ("reset", {"load": file}, step)]
    result = run(folder, engines, steps, **settings)
    asked = [m for m in result.measurements if result.actions[m.action].task != "load"]
    found = {}
    for each in asked:
        found.setdefault(result.actions[each.action].label, {})[
            result.engines[each.engine].name
        ] = result.verdict(each) if each.status == "ok" else each.message
    return found


def test_every_row_of_expected_csv_is_reproduced(tmp_path, corpus):
    with (corpus / "expected.csv").open() as stream:
        expected = list(csv.DictReader(stream))
    loop = {
        "for-each": [corpus / row["file"] for row in expected],
        "steps": ["reset", {"load": "$file"}, "classify"],
    }
    result = run(tmp_path, ["hermit"], [loop], timeout="120 s")
    for row, each in zip(expected, of(result, "hermit", "classify"), strict=True):
        assert each.status == "ok", (row["file"], each.message)
        assert (each.answer != "inconsistent") == (row["consistent"] == "true"), row["file"]
        if body := result.answer(each.answer):
            lines = sorted(f"{a}\t{b}\n" for a, above in closure(body).items() for b in above - {a})
            assert each.answer_count == len(lines) == int(row["subsumption_pairs"]), row["file"]
            assert len(body["unsatisfiable"]) == int(row["unsatisfiable_classes"]), row["file"]
            assert row["pairs_sha256"] in ("", hashlib.sha256("".join(lines).encode()).hexdigest())


def test_elks_and_ores_results_compare_equal_and_corrupted_copies_do_not(tmp_path, corpus):
    tasks = {".taxonomy": "classify", ".classification": "classify", ".consistency": "consistency"}
    tasks |= {".instancetaxonomy": "realise", ".realisation": "realise"}
    cases, wanted = [], {}
    for file in sorted([*corpus.glob("elk/*/*"), *corpus.glob("published/ore/*")]):
        if file.suffix not in tasks or file.stem == "DisjointSelf":  # HermiT refuses that input
            continue
        elk = file.parent.name != "ore"
        source = file.with_suffix(".owl") if elk else corpus / "ontologies" / "ore" / file.stem
        name, text = f"{file.parent.name}-{file.name}", file.read_text()
        (tmp_path / name).write_text(corrupted(text))
        for label, expect, verdict in (
            (name, file, "correct"),
            (f"bad {name}", tmp_path / name, "wrong"),
        ):
            cases.append((source, {tasks[file.suffix]: "", "expect": expect, "label": label}))
            wanted[label] = {"hermit": verdict}
    assert len(wanted) > 110
    assert checks(tmp_path, ["hermit"], cases) == wanted


def corrupted(text):
    if text.strip() in ("true", "false"):
        return str(text.strip() == "false").lower()
    if re.search(
        r"Classes\(owl:(Nothing owl:Thing|Thing owl:Nothing)|Of\(owl:Thing owl:Nothing", text
    ):
        return "Ontology(SubClassOf(<x:a> <x:b>))"
    return text.rpartition(")")[0] + "SubClassOf(<x:a> <x:b>) ClassAssertion(<x:a> <x:c>))"


def test_the_w3c_sparql_results_compare_equal_and_corrupted_copies_do_not(tmp_path, corpus):
    folder = corpus / "w3c-sparql"
    with (folder / "index.csv").open() as stream:
        tests = list(csv.DictReader(stream))
    cases = []
    for test in tests:
        text = (folder / test["result"]).read_text()
        bad = tmp_path / test["result"].replace("/", "-")
        bad.write_text(corrupted_result(text))
        assert bad.read_text() != text, test["id"]
        for label, expect in ((test["id"], folder / test["result"]), (f"bad {test['id']}", bad)):
            step = {"query": folder / test["query"], "expect": expect, "label": label}
            cases.append((folder / test["data"], step))
    found = checks(tmp_path, ["oxigraph", "rdflib"], cases)
    assert [
        name for name, each in found.items() if name[:4] == "bad " and "correct" in each.values()
    ] == []
    missed = {
        name
        for name, each in found.items()
        if name[:4] != "bad " and "correct" not in each.values()
    }
    # Both stores take 1 and 01 for one term, and give BNODE("x") the same node in every row.
    assert missed == {"distinct-1", "bnode01"}


def corrupted_result(text):
    for pattern, replacement in (
        (r"(<boolean>|\"boolean\" *: *)true", r"\1false"),
        (r"(<boolean>|\"boolean\" *: *)false", r"\1true"),
        (r"(?s)<result>.*?</result>(?!.*<result>)", "<result/>"),
        (r"(<rs:value[^>/]*>)(?=\w)", r"\1x"),
        (r'(<rs:value rdf:resource=")', r"\1x"),
        (r"(rs:value\s+)_:\w+", r"\1_:other"),
        (r"example\.org/s", "example.org/x"),
        (r"rdf:subject", "rdf:value"),
    ):
        if re.search(pattern, text):
            return re.sub(pattern, replacement, text, count=1)
    return text


@pytest.mark.timeout(900)
def test_all_approved_dl_conformance_tests_run_and_fail_only_where_the_engine_does(
    tmp_path, corpus
):
    out = tmp_path / "w3c.benrun"
    file = str(corpus / "w3c-owl2" / "all.rdf")
    assert (
        main(
            [
                "conformance",
                file,
                "--engine",
                "hermit",
                "pellet",
                "--timeout",
                "3 s",
                "--out",
                str(out),
            ]
        )
        == 0
    )
    found = conformance.outcomes(open_run(out))
    assert len({each.test for each in found}) == 266
    failures = {(each.engine, each.test, each.result) for each in found if not each.passed}
    # Pellet gives these two answers without benchdesk too.
    assert {each for each in failures if each[2] != "UNKNOWN"} == {
        ("pellet", "New-Feature-DisjointDataProperties-002", "FALSE"),
        ("pellet", "WebOnt-miscellaneous-202", "FALSE"),
    }
    unknown = [each for each in found if each.result == "UNKNOWN"]
    assert all("Stopped at the limit" in each.message for each in unknown)
    assert len({each.test for each in unknown}) < 10
