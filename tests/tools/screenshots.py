"""Take the pictures of the README and the tutorial: `make screenshots`."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from benchdesk.gui import theme
from tests.gui import two_loops
from tests.gui.user import User, pause
from tests.support import GARDENS

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def take_all(folder, target):
    user = User()
    window = user.window

    def look(name):
        for _ in range(30):
            pause()
        picture = window.grab()
        if user.front is not window:
            with QPainter(picture) as painter:
                corner = window.mapFromGlobal(user.front.mapToGlobal(QPoint()))
                painter.drawPixmap(corner, user.front.grab())
        picture.save(str(target / f"{name}.png"))

    look("home")
    user.click("Run the example")
    user.results()
    look("example")

    user.click("Home")
    two_loops.make_files(folder)

    def look_or_save(name):
        if name == "named":  # from then on, paths are relative
            user.name_file(folder / "two-loops.ben")
            user.press("Ctrl+S")
        else:
            look(name)

    two_loops.build(user, folder, look_or_save)
    user.press("Ctrl+S")
    user.settle()
    user.click("Try up to here")
    user.wait(lambda: window.screens["design"].try_box.table.items)
    look("design")
    user.click("Run")
    user.wait(lambda: window.running.active)
    user.wait(lambda: not window.running.active, 300)
    results = user.results()
    user.wait(lambda: results.reading.run.path == window.running.out)
    look("results")
    results.panel.choice.setFocus()
    user.press("Down")
    user.wait(lambda: results.plot_view.plot.title.startswith("Before and after"))
    look("before-after")

    theme.apply("dark")
    user.click("Console")
    console = window.screens["console"]
    for command in (f"load {GARDENS / 'garden-5.ttl'}", "instances MeadowPlant", "classify"):
        user.fill("Command", command)
        user.press("Ctrl+Return")
        user.wait(lambda: not console.background.busy)
    for step in (lambda: user.click("Repeat"), lambda: user.choose("Try on", "pellet")):
        step()
        user.wait(lambda: not console.background.busy)
    look("console")

    theme.apply("light")
    user.click("Engines")
    engines = window.screens["engines"]
    user.click("Test")
    user.wait(lambda: not any(each.busy for each in engines.findChildren(type(console.background))))
    look("engines")
    user.leave()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCHDESK_HOME"] = f"{scratch}/home"
        take_all(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
