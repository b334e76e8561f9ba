"""Benchee's two-loop example, built by hand. The tutorial's pictures are taken along the way."""

import shutil

from benchdesk.paths import bundled
from tests.support import GARDENS


def make_files(folder):
    (folder / "data").mkdir()
    for size in (1, 2, 5):
        shutil.copy(GARDENS / f"garden-{size}.ttl", folder / "data")
    shutil.copytree(bundled("resources", "samples", "questions"), folder / "queries")


def build(user, folder, look=lambda name: None, rounds=("3", "5")):
    user.click("New benchmark")
    user.fill("Name", "Does checking first pay off?")
    user.fill("Warm-ups", rounds[0])
    user.fill("Repetitions", rounds[1])
    user.tick_engines("pellet")
    look("named")
    user.click("Add step")
    user.type("for")
    look("add")
    user.press("Return")
    user.name_file(folder / "data")
    user.choose("Choose Files", "Folder…")
    user.name_file(folder / "queries")
    user.choose("Choose Paired queries", "Folder…")
    user.settle()
    look("pairs")
    user.click_row("Add a step to this loop")
    user.type("fresh")
    user.press("Return")
    user.add("ask")
    user.settle()
    look("problem")
    user.click_row("Nothing is loaded yet")  # its button lies at the right
    user.click_row("Ask")
    user.fill("Label", "at once")
    user.click_row("For each")
    user.press("Ctrl+D")
    user.click_row("Load", 1)
    user.add("consistency")
    user.click_row("Ask", 1)
    user.fill("Label", "after checking")
    user.settle()
