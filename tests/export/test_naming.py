"""What plots and reports call things, and what they put first."""

import random

from lxml import html

from benchdesk.export import text
from benchdesk.export.formats import export
from benchdesk.results import naming
from benchdesk.results.plots import catalogue, labels
from benchdesk.results.records import ActionRecord
from benchdesk.results.run import open_run
from benchdesk.results.writer import RunWriter
from tests.results.made import FACTS, compared, engines, made, measured


def run_of(folder, sequences, **facts):
    """Each step is its number, task, label, input and query. An input's size is its length."""
    steps = [(number, *step) for number, each in enumerate(sequences) for step in each]
    actions = [
        ActionRecord(n, *step, f"load /own/parts/{step[4]}" * ("load" in step), 60, len(step[4]))
        for n, step in enumerate(steps)
    ]
    writer = RunWriter(folder / "named.benrun", FACTS | facts, engines("ab"), actions)
    writer.add_many(measured(e, a.id, 1, 0, a.loaded_bytes / 10) for a in actions for e in (0, 1))
    writer.close({})
    return open_run(folder / "named.benrun")


def track(first, task, label, *inputs):
    return [
        [(str(first), "load", "", name, ""), (str(first + 1), task, label, name, "")]
        for name in inputs
    ]


def sizes(run):
    """The title of each plot against size, with how many points an engine has in it."""
    plots = catalogue.chosen(compared(run), "all")
    return {
        plot.title.partition(": ")[2]: next(len(s.x) for s in plot.series if s.kind == "dots")
        for name, plot in plots.items()
        if name.startswith("size-")
    }


def test_like_work_in_several_loops_is_one_plot_against_size(tmp_path):
    tracks = track(2, "classify", "DL", "a", "bb", "ccc") + track(5, "classify", "EL", "d", "eeee")
    assert sizes(run_of(tmp_path, tracks)) == {
        "total": 5,
        "load": 5,
        "classify (DL), 3 of 5 inputs": 3,
    }


def test_unlike_work_stays_apart_and_says_which_inputs_it_has(tmp_path):
    tracks = track(2, "classify", "C", "a", "bb", "ccc", "dddd")
    found = sizes(run_of(tmp_path, tracks + track(5, "realise", "R", "a", "bb", "ccc")))
    assert (found["total [C]"], found["total [R], 3 of 4 inputs"]) == (4, 3)
    assert (found["load [2]"], found["load [5], 3 of 4 inputs"]) == (4, 3)


def test_a_competitions_report_begins_with_its_ranking(tmp_path):
    run = run_of(tmp_path, track(2, "classify", "DL", "a", "bb"), competition=True)
    export(run, "html", tmp_path / "a.html")
    export(run, "markdown", tmp_path / "a.md")
    page = html.parse(tmp_path / "a.html")
    assert page.xpath("//table/@id") == ["ranking", "steps"]
    assert "really differ" not in page.find("body/main").text_content()
    headings = [line for line in (tmp_path / "a.md").read_text().split("\n") if line[:2] == "##"]
    assert headings == ["## Ranking", "## Steps", "## Methods"]


def test_the_rows_of_matchmaking_are_known_by_their_requests(tmp_path):
    sequences = [
        [(step, "load", "", "h.owl", ""), ("3", "match", "", "h.owl", request)]
        for step, request in (("2", "sea.owl"), ("2#2", "spa.owl"))
    ]
    comparison = compared(run_of(tmp_path, sequences))
    steps = [line.step for line in text.lines(comparison, comparison.study.shown) if line.step]
    assert steps[3:] == ["2 load (for spa.owl)", "3 match spa.owl", "2–3 total (for spa.owl)"]
    ticks = catalogue.chosen(comparison, "stacked")["stacked"].y.ticks
    assert [label for _, label in ticks] == ["h.owl · sea.owl", "h.owl · spa.owl"]


def test_files_of_one_folder_are_a_data_set_of_its_name(tmp_path):
    loads = [("2", "load", "", name, "") for name in ("a.ttl", "b.ttl")]
    rows = compared(run_of(tmp_path, [loads])).study.rows
    assert naming.data_set(rows, rows.totals[0]) == "parts (2 files)"


def test_a_lone_repetition_has_no_bar_over_it(tmp_path):
    plot = catalogue.chosen(compared(made(tmp_path, lambda *_: 1, launches=1)), "steps")["steps"]
    assert {series.kind for series in plot.series} == {"dots"}


def test_shortened_labels_fit_keep_their_tasks_and_stay_apart():
    chance = random.Random(0)
    for _ in range(200):
        name = "".join(chance.choices("abcdef-", k=chance.randrange(1, 120)))
        cut, room = chance.randrange(len(name)), chance.randrange(30, 80)
        given = [
            f"{name[:cut]}{number}{name[cut:]} · {task}"
            for number in (1, 2)
            for task in ("load", "consistency")
        ]
        short = labels.fitted(given, room, len)
        assert max(map(len, short)) <= room
        assert len(set(short)) == 4
        assert [each.split()[-1] for each in short] == ["load", "consistency"] * 2
