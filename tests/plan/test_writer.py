import difflib
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchdesk.paths import bundled
from benchdesk.plan import editing, reader, writer
from benchdesk.plan.model import Benchmark, EngineRef, Step, walk
from benchdesk.plan.rebasing import Rebaser
from tests.plan.edits import random_edit

TEXT = """\
# About café 🌱
benchdesk: 1
name:   'Odd   spacing'   # the name
engines:
  - hermit   # first
  # the store
  - {name: disk, preset: oxigraph, storage: disk}

steps:
    # a loop
    -   for-each: "data/*.owl"   # all of them
        steps:
        - reset # fresh
        - load: $file
          label: x   # labelled

        # asking
        - {query: queries/, label: before}
        - query: |
            ASK {
              ?s ?p ?o
            }
    - classify
    - {repeat: 2, steps: [realise, consistency]}
timeout: 5 s   # last
# the end
"""


def changed_lines(before, after):
    lines = difflib.ndiff(before.splitlines(True), after.splitlines(True))
    return [line.rstrip() for line in lines if line[0] in "+-"]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.rstrip(),
        *(file.read_text() for file in bundled("benchmarks").glob("*.ben")),
    ],
)
def test_no_edit_changes_no_byte(text):
    assert writer.apply(reader.parse(text)[0]).text == text


def edited(path, name, value):
    plan = reader.parse(TEXT)[0]
    step = editing.with_value(editing.at(plan.steps, path), name, value)
    return writer.apply(replace(plan, steps=editing.put(plan.steps, path, step).steps)).text


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (
            ((0, 1), "label", "y"),
            ["-           label: x   # labelled", "+           label: y   # labelled"],
        ),
        (((0,), "as", "data"), ["+         as: data"]),
        (((0, 1), "timeout", "1 s"), ["+           timeout: 1 s"]),
        (
            ((0, 2), "label", ""),
            ["-         - {query: queries/, label: before}", "+         - {query: queries/}"],
        ),
        (
            ((1,), "label", "a: b"),
            ["-     - classify", "+     - classify:", '+       label: "a: b"'],
        ),
    ],
)
def test_one_edit_changes_one_place(edit, lines):
    assert changed_lines(TEXT, edited(*edit)) == lines


def test_settings_and_engines_change_in_place():
    plan = reader.parse(TEXT)[0]
    plan = replace(
        plan,
        settings={**plan.settings, "name": "New"},
        engines=(*plan.engines, EngineRef("pellet")),
    )
    assert changed_lines(TEXT, writer.apply(plan).text) == [
        "- name:   'Odd   spacing'   # the name",
        "+ name: New   # the name",
        "+   - pellet",
    ]


def comments(text):
    return set(re.findall(r"# [a-z ]+", text))


@settings(max_examples=300)
@given(st.randoms(use_true_random=False), st.sampled_from(["\n", "\r\n"]))
def test_any_edits_keep_the_meaning_the_comments_and_the_line_ends(pick, newline):
    plan = reader.parse(TEXT.replace("\n", newline))[0]
    for _ in range(6):
        name, edit = random_edit(pick, plan.steps)
        wanted = replace(plan, steps=edit.steps)
        result = writer.apply(wanted)
        assert result == wanted
        assert set(edit.selection) <= {path for path, _ in walk(result.steps)}
        kept = (
            {"# the name", "# first", "# the end"}
            if name in ("delete", "unwrap")
            else comments(plan.text)
        )
        assert kept <= comments(result.text)
        assert result.text.count("\n") == result.text.count(newline)
        plan = result


texts = st.text(st.characters(exclude_categories=["Cs"]), min_size=1)


@settings(max_examples=300)
@given(texts, texts | st.text(" \n#:-a'\"|", min_size=1), st.lists(texts, min_size=1))
def test_any_text_is_read_back_as_it_was_written(name, query, files):
    steps = (Step("query", {"query": query, "label": name}), Step("load", {"load": tuple(files)}))
    plan = Benchmark({"name": name}, (EngineRef(name),), steps)
    assert reader.parse(writer.render(plan)) == (plan, [])


def test_an_aliased_step_can_be_edited_alone():
    plan = reader.parse("benchdesk: 1\nsteps:\n- &a {load: a}\n- *a\n")[0]
    steps = editing.put(plan.steps, (1,), Step("load", {"load": "b"})).steps
    assert writer.apply(replace(plan, steps=steps)).steps == steps


def test_paths_follow_a_benchmark_to_another_folder(tmp_path):
    steps = (
        Step("for-each", {"for-each": "data/*.owl"}, (Step("load", {"load": "$file"}),)),
        Step("query", {"query": ("q/", "ASK { ?s <a/b> ?o }")}),
        Step("program", {"program": "./run --fast"}),
    )
    moved = Rebaser(tmp_path / "old", tmp_path / "new").steps(steps)
    assert [value for _, step in walk(moved) for value in step.values.values()] == [
        "../old/data/*.owl",
        "$file",
        ("../old/q/", "ASK { ?s <a/b> ?o }"),
        ("../old/run", "--fast"),
    ]
