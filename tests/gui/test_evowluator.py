"""A study in the manner of evOWLuator, from the Home screen to its results."""

from benchdesk.engines import catalogue
from benchdesk.run import evowluator


def test_a_study_is_chosen_edited_and_run(user, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCHDESK_SYSFS", str(tmp_path))

    def choose(dialog):
        user.fill("Data set", str(tmp_path))
        user.click("Open")
        assert "no data set" in user.wait(dialog.failure.toPlainText)
        dialog.form.editors["data"].enter("")
        for name in ("hermit", "pellet", "rustdl"):
            user.click(name)
        user.click("Open")
        user.wait(lambda: "at least one" in dialog.failure.toPlainText())
        user.click("rustdl")
        user.fill("Repetitions", "1")
        user.click("Open")

    user.in_dialog(choose)
    user.click("evOWLuator study")
    user.activate(user.window)
    user.click_row("Match")
    user.fill("Label", "asked")
    user.click("Run")
    tabs = user.results().tabs
    place = tabs.indexOf(tabs.phases)
    assert (tabs.isTabVisible(place), tabs.tabText(place)) == (True, "Phases and energy")
    lines = list(tabs.phases.table.items)
    assert [line[1] for line in lines] == [
        f"{n}.owl (asked)" for n in ("seaside", "wellness", "office")
    ]
    assert {line[-2] for line in lines} == {"not measured"}


def test_the_reference_is_named_in_any_letter_case():
    made = evowluator.make_benchmark({"engine": "HermiT pellet", "reference": "HermiT"})
    assert "reference: hermit\n" in made.read_text()


def test_a_phone_is_set_up_from_its_preset(user):
    user.click("Engines")
    user.choose("Add an engine", "From a preset", "android")
    user.fill("Android package", "org.mini")
    user.fill("Android log tag", "Mini")
    user.press("Return")
    user.wait(
        lambda: "android-2" in (known := catalogue.own()) and known["android-2"].get("log-tag")
    )
    assert catalogue.own()["android-2"].get("package") == "org.mini"
