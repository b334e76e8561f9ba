import psutil
import pytest

from benchdesk.engines import catalogue
from benchdesk.engines.install.offers import OFFERS
from benchdesk.engines.kinds import registry
from benchdesk.engines.model import Abilities, EngineKind
from benchdesk.plan.fields import Field
from tests.support import SEEDLING, benchmark, write


@pytest.fixture
def screen(user):
    user.click("Engines")
    return user.window.screens["engines"]


def select(user, screen, name):
    index = screen.list.model().index([each.name for each in screen.list.items].index(name), 0)
    screen.list.scrollTo(index)
    user.click(screen.list.viewport(), screen.list.visualRect(index).center())


def result_of_test(user, screen):
    user.click("Test")
    user.wait(lambda: not screen.details.background.busy)
    return screen.details.result.text()


def test_an_engine_is_duplicated_edited_tested_and_deleted(user, screen):
    select(user, screen, "oxigraph")
    user.click("Duplicate")
    user.fill("Name", "hermit")
    user.press("Return")
    assert list(catalogue.own()) == ["oxigraph-2"]
    user.fill("Name", "on disk")
    user.click(user.find("Storage"))
    user.press("Down", "Return")
    assert catalogue.own()["on disk"].get("storage") == "disk"
    assert list(catalogue.own()) == ["on disk"]
    assert "works: query took" in result_of_test(user, screen)
    user.answer("Remove")
    user.click("Delete")
    assert catalogue.own() == {}


def test_a_failed_test_gives_its_cause(user, screen):
    user.choose("Add an engine", "From a preset", "hermit")
    user.fill("Factory class", "no.Such")
    assert "no class no.Such" in result_of_test(user, screen)


def test_versions_are_detected_in_the_background(user, screen):
    row = [each.name for each in screen.list.items].index("hermit")
    assert user.wait(lambda: screen.list.model().index(row, 1).data()) == "1.3.8.1099"


def test_a_new_kind_gets_its_form_and_is_stored_once_it_is_valid(user, monkeypatch):
    fields = (Field("depth", "count", "Depth", "How deep.", required=True),)
    kind = EngineKind("well", "Well", "", "", lambda _: Abilities(frozenset()), fields)
    monkeypatch.setitem(registry.KINDS, "well", kind)
    user.click("Engines")
    user.choose("Add an engine", "Well")
    user.fill("Depth", "deep")
    assert catalogue.own() == {}
    user.fill("Depth", "12")
    assert catalogue.own()["well"].get("depth") == 12


def test_damaged_settings_are_named_and_left_as_they_are(user, home):
    write(home, {"engines.yaml": "engines: ["})
    user.click("Engines")
    user.click("Duplicate")
    assert "engines.yaml" in user.window.screens["engines"].details.problem.text()
    assert (home / "engines.yaml").read_text() == "engines: ["


def test_a_server_is_started_watched_and_stopped(user, screen):
    select(user, screen, "oxigraph-server")
    user.click("Start server")
    box = screen.servers["oxigraph-server"]
    user.wait(lambda: "CPU" in box.status.text())
    assert "127.0.0.1" in box.status.text()
    servers = [p for p in psutil.Process().children(recursive=True) if "serve" in p.cmdline()]
    assert servers
    user.click("Stop server")
    user.wait(lambda: not any(p.is_running() and p.status() != "zombie" for p in servers), 5)


def test_other_versions_are_installed_from_the_window_and_run_side_by_side(
    installed, open_window, tmp_path
):
    steps = [
        {"load": SEEDLING},
        {"query": "SELECT ?x { ?x a <http://example.org/seedling#Sundew> }"},
    ]
    user = open_window(benchmark(tmp_path, ["hermit", "oxigraph"], steps))
    user.click("Engines")
    screen = user.window.screens["engines"]

    def install(dialog):
        if dialog.form.editors:
            user.fill("Version", "0.4.11")
        user.click("Install")
        user.wait(lambda: not dialog.isVisible() or dialog.failure.isVisible(), 240)
        assert dialog.failure.toPlainText() == ""

    select(user, screen, "oxigraph")
    user.in_dialog(install)
    user.click("Add another version…")
    select(user, screen, "hermit-1.4")
    if not OFFERS["hermit-1.4"].installed:
        user.in_dialog(install)
        user.click("Install…")
    user.activate(user.window)
    user.tick_engines("oxigraph-0.4.11", "hermit-1.4")
    user.click("Design")
    user.click("Run")
    done = user.results().reading.run
    assert [engine.version[:4] for engine in done.engines] == ["1.3.", "0.5.", "0.4.", "1.4."]
    assert [m.answer_count for m in done.measurements if m.action == 1] == [2] * 4
