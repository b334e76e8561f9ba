"""Differences, explanations, rulings, input facts and the conformance tests, in the window."""

from PySide6.QtWidgets import QApplication, QMenu

from benchdesk.export.formats import export
from benchdesk.gui.conformance import PassTable
from benchdesk.results import summary
from benchdesk.results.run import open_run
from tests.run.test_disputes import MIRROR, verdicts
from tests.support import SEEDLING, benchmark, run, write

CASES = """@prefix t: <http://www.w3.org/2007/OWL/testOntology#> .
[] a t:TestCase, t:ConsistencyTest, t:PositiveEntailmentTest ; t:identifier "mirror" ;
   t:status t:Approved ; t:species t:DL ; t:semantics t:DIRECT ;
   t:fsPremiseOntology '''{premise}''' ;
   t:fsConclusionOntology "Ontology(SubClassOf(<http://e/X> <http://e/B>))" .
[] a t:TestCase, t:InconsistencyTest ; t:identifier "mistaken" ;
   t:status t:Approved ; t:species t:DL ; t:semantics t:DIRECT ; t:fsPremiseOntology "Ontology()" .
[] a t:TestCase, t:ConsistencyTest ; t:identifier "proposed" ;
   t:status t:Proposed ; t:species t:DL ; t:semantics t:DIRECT ; t:fsPremiseOntology "Ontology()" .
"""


def test_a_dispute_is_listed_explained_reported_and_settled(open_window, tmp_path):
    write(tmp_path, {"m.ofn": MIRROR.replace(':A "first', ':B "second')})
    done = run(tmp_path, ["hermit", "pellet"], [{"load": "m.ofn"}, "classify"])
    user = open_window(done.path)
    details = user.results().details
    details.display(done, summary.cells(done)[2])
    panel = details.differences
    user.wait(lambda: panel.table.items)
    assert panel.isVisible()
    assert panel.table.model().index(0, 0).data() == "'second class' ⊑ C"

    def read_and_save(dialog):
        user.wait(lambda: dialog.explanation)
        assert "Reflexive: r" in dialog.axioms.toPlainText()

        def name(chooser):
            chooser.selectFile(str(tmp_path / "report.md"))
            chooser.accept()

        user.upon(lambda: (front := QApplication.activeModalWidget()) is not dialog and front, name)
        user.click("Save as a bug report…")
        user.click("Close")

    user.in_dialog(read_and_save)
    user.click(panel.explain)
    assert "ReflexiveObjectProperty(<http://e/r>)" in (tmp_path / "report.md").read_text()
    user.click(panel.rule)
    assert verdicts(open_run(done.path)) == ["correct", "wrong"]
    user.click(panel.keep)
    assert user.wait(lambda: list(tmp_path.glob("expected/[!.]*.json")))
    user.click(panel.rule)
    assert verdicts(open_run(done.path)) == ["disputed", "disputed"]


def test_a_selected_input_shows_its_axioms_and_profiles(open_window, tmp_path):
    user = open_window(benchmark(tmp_path, ["hermit"], [{"load": SEEDLING}]))
    user.click_row("Load")
    facts = user.window.screens["design"].inspector.facts
    user.wait(lambda: "Logical axioms: 7" in facts.text.text())
    assert "OWL 2 profiles: DL, EL" in facts.text.text()


def test_conformance_tests_are_chosen_run_and_tabled(user, tmp_path):
    write(tmp_path, {"all.ttl": CASES.format(premise=MIRROR)})

    def choose(dialog):
        user.fill("Test file", str(tmp_path / "all.ttl"))
        user.click("Open")

    user.in_dialog(choose)
    user.click("OWL 2 conformance")
    user.activate(user.window)
    user.click("Run")
    user.results()
    user.click("Pass table")
    table = user.wait(
        lambda: [each for each in user.window.findChildren(PassTable) if each.isVisible()]
    )[0]
    assert [row[:6] for row in table.engines.items] == [
        [name, "1/2", "1/1", "0/1", "1/1", "0/0"] for name in ("hermit", "pellet")
    ]
    assert [(each.test, each.result) for each in table.tests.items] == [("mistaken", "TRUE")] * 2
    assert table.tests.items[0].cells[3:5] == ["FALSE", "TRUE\xa0✗"]
    assert table.tests.items[0].cells[-1] == "Wrong: in fact the ontology is inconsistent."
    save = table.findChild(QMenu).actions()[0]
    user.name_file(tmp_path / "passes.csv")
    save.trigger()
    user.wait(table.status.text)
    assert "hermit,1 of 2,1 of 1,0 of 1" in (tmp_path / "passes.csv").read_text()
    export(user.results().reading.run, "markdown", tmp_path / "a.md")
    passes, misses = (tmp_path / "a.md").read_text().split("\n## ")[1:3]
    assert "| hermit | 1/2 |" in passes
    assert "| mistaken | inconsistency | pellet | FALSE | TRUE ✗ |" in misses
