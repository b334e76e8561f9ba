import httpx
import pytest
from PySide6.QtCore import QPoint

from benchdesk.engines import catalogue
from benchdesk.plan import editing
from benchdesk.plan.model import EngineRef, Step
from benchdesk.run.console import understand
from tests.engines.servers import running_oxigraph
from tests.support import SEEDLING, pigeons, write


@pytest.fixture
def console(user):
    user.click("Console")
    return user.window.screens["console"]


def send(user, console, text):
    user.fill("Command", text)
    user.press("Ctrl+Return")
    user.wait(lambda: not console.background.busy)
    return console.entries[-1].trials[0] if console.entries else None


def test_state_persists_and_a_command_joins_the_benchmark_with_what_it_relied_on(user, console):
    send(user, console, "classify")
    assert console.note.text() == "Nothing is loaded yet. Load a file first."
    send(user, console, f"load {SEEDLING}")
    assert send(user, console, "instances Carnivore").answer_text == "2 instances"
    assert console.details.answer.table.items[0] == ["<http://example.org/seedling#sally>"]
    assert send(user, console, "classify").answer_text == "3 pairs"
    assert console.details.answer.tree.isVisible()
    send(user, console, "instances Carnivore")
    assert console._bench._drivers["hermit"].launches == 1
    user.click("Add to benchmark")
    asking = "List the instances of Carnivore"
    assert user.lines == ["Load seedling.ttl", asking, "Classify", asking]
    user.click("Console")
    send(user, console, "realise")
    user.click("Add to benchmark")
    assert user.lines[4:] == ["Realise"]


def test_repeating_and_trying_another_engine_stand_side_by_side_and_are_kept(
    open_window, user, console
):
    send(user, console, f"load {SEEDLING}")
    send(user, console, "classify")
    user.click("Repeat")
    user.wait(lambda: not console.background.busy)
    user.choose("Try on", "rustdl")
    user.wait(lambda: not console.background.busy)
    first, second = console.entries[-1].trials
    assert [(t.engine, len(t.times)) for t in (first, second)] == [("hermit", 10), ("rustdl", 10)]
    assert first.answer == second.answer
    user.click("Run again")
    user.wait(lambda: len(console.entries) == 3)

    later = open_window()
    later.click("Console")
    kept = later.window.screens["console"].entries
    assert [entry.step.kind for entry in kept] == ["load", "classify", "classify"]
    assert kept[1].trials[1].times == second.times


def test_cancel_ends_the_command_and_what_was_loaded_is_still_there(user, console, tmp_path):
    write(tmp_path, {"hard.ofn": pigeons()})
    send(user, console, f"load {tmp_path / 'hard.ofn'}")
    user.fill("Command", "consistency")
    user.press("Ctrl+Return")
    user.document.edit("Add", editing.insert((), (0,), [Step("load", {"load": str(SEEDLING)})]))
    user.click("Run")
    assert "at work" in user.wait(user.window.banner.text.text)
    user.click("Cancel", QPoint(20, 10))
    user.wait(lambda: not console.background.busy)
    assert console.note.text() == "Cancelled."
    user.fill("Time limit", "500 ms")
    assert send(user, console, "consistency").status == "timeout"


def test_a_running_server_is_asked_as_it_is_and_never_cleared_unasked(user, home):
    with running_oxigraph() as url:
        httpx.post(url.replace("query", "update"), data={"update": "INSERT DATA { <x:a> <x:b> 1 }"})
        catalogue.save([EngineRef("lab", {"kind": "sparql", "url": url})])
        user.click("Console")
        console = user.window.screens["console"]
        console.engine.setCurrentText("lab")
        send(user, console, f"load {SEEDLING}")
        assert "may-clear" in console.note.text()
        assert send(user, console, "SELECT * { ?s ?p ?o }").answer_text == "1 row"


def test_a_damaged_history_is_left_as_it_is(user, home):
    write(home, {"console.json": "{broken"})
    user.click("Console")
    console = user.window.screens["console"]
    assert "cannot be read" in console.note.text()
    assert send(user, console, f"load {SEEDLING}").status == "ok"
    assert (home / "console.json").read_text() == "{broken"


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Realize", Step("realise")),
        ("load my file.owl", Step("load", {"load": "my file.owl"})),
        ("ask { ?s ?p 'delete' }", Step("query", {"query": "ask { ?s ?p 'delete' }"})),
        ("CLEAR ALL", Step("update", {"update": "CLEAR ALL"})),
        ("dance", None),
    ],
)
def test_a_typed_line_is_understood(text, step):
    assert understand(text) == step
