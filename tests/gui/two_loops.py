"""Benchee's two-loop example, built by hand. The tutorial's pictures are taken along the way."""

import shutil

from tests.support import GARDENS, QUERIES


def make_files(folder):
    for name in ("data", "queries"):
        (folder / name).mkdir()
    for size, query in ((1, "1-plants-and-beds"), (2, "2-neighbours"), (5, "3-workload")):
        shutil.copy(GARDENS / f"garden-{size}.ttl", folder / "data")
        shutil.copy(QUERIES / f"{query}.rq", folder / "queries" / f"query-{size}.rq")


def build(user, folder, look=lambda name: None):
    user.click("New benchmark")
    user.fill("Name", "Does checking first pay off?")
    user.fill("Repetitions", "3")
    user.tick_engines("hermit", "pellet", "oxigraph")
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
