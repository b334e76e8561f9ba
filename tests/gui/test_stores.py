def test_a_scaling_study_is_chosen_run_and_read(user):
    def choose(dialog):
        for name in set(dialog.form.editors["engine"].ticks.ticked) - {"oxigraph"}:
            user.click(name)
        for name, text in (("Scales", "0.05 0.1"), ("Repetitions", "1")):
            user.fill(name, text)
        user.click("Open")

    user.in_dialog(choose)
    user.click("Store suites")
    user.activate(user.window)
    user.settle()
    user.click("Run")
    screen = user.results()
    assert screen.tabs.isTabVisible(screen.tabs.indexOf(screen.tabs.stores))
    assert [line[0] for line in screen.tabs.stores.items] == ["lubm-0.05.nt", "lubm-0.1.nt"]
    assert screen.panel.choice.findText("Load throughput against size") >= 0
    assert "empty result" in screen.tabs.notes.toPlainText()


def test_own_dumps_are_asked_for_in_place_of_scales(user):
    asked = []

    def choose(dialog):
        user.find("Suite").setFocus()
        user.press("End")
        asked.extend(dialog.form.editors)
        user.click("Cancel")

    user.in_dialog(choose)
    user.click("Store suites")
    assert "data" in asked
    assert "scales" not in asked
