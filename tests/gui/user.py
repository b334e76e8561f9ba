"""Someone at the window, with a mouse and a keyboard and nothing else."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QWidget

from benchdesk.gui.app import make_window
from benchdesk.gui.design.rows import describe

LEFT = Qt.MouseButton.LeftButton


def pause(seconds=0.01):
    """Unlike QTest.qWait, this lets Python's other threads run."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(seconds)


class User:
    def __init__(self, file=None):
        self.window = make_window(file)
        self.document = self.window.document
        self.activate(self.window)
        self.settle()

    def leave(self):
        self.window.shut_down()
        self.window.hide()
        self.window.deleteLater()
        pause()

    def activate(self, widget):
        widget.activateWindow()
        self.wait(widget.isActiveWindow)

    def wait(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"waited in vain. {self.window.banner.text.text()}"
            pause()
        return result

    def settle(self):
        pause()
        self.wait(lambda: self.document.settled)
        pause()

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def find(self, name, kind=QWidget):
        """What is in sight under that text or accessible name."""
        pause()
        for widget in self.front.findChildren(kind):
            text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (text, widget.accessibleName()):
                return widget
        raise AssertionError(f"there is no {name} in sight")

    def click(self, target, point=None, modifier=Qt.KeyboardModifier.NoModifier):
        widget = self.find(target, QAbstractButton) if isinstance(target, str) else target
        assert widget.isEnabled()
        if point is None:
            point = QPoint(min(10, widget.width() // 2), widget.height() // 2)
        QTest.mouseClick(widget, LEFT, modifier, point)
        pause()

    def choose(self, button, *items):
        """Open a button's menu and click through it."""
        self.upon(QApplication.activePopupWidget, lambda menu: self.pick(menu, *items))
        self.click(button)
        self.wait(lambda: not QApplication.activePopupWidget())
        self.activate(self.window)

    def pick(self, menu, first, *rest):
        assert isinstance(menu, QMenu)
        item = next(each for each in menu.actions() if each.text() == first)
        self.click(menu, menu.actionGeometry(item).center())
        if rest:
            self.pick(self.wait(lambda: item.menu().isVisible() and item.menu()), *rest)

    def upon(self, appearing, respond):
        """Respond to a dialog or a menu, which will block whatever opens it."""

        def look():
            if not (widget := appearing()):
                QTimer.singleShot(10, self.window, look)
                return
            try:
                respond(widget)
            except BaseException:
                widget.close()
                raise

        QTimer.singleShot(10, self.window, look)

    def in_dialog(self, respond):
        def respond_and_return(dialog):
            self.activate(dialog)
            respond(dialog)
            self.window.activateWindow()

        self.upon(QApplication.activeModalWidget, respond_and_return)

    def answer(self, button):
        self.in_dialog(lambda dialog: self.click(button))

    def name_file(self, path):
        def respond(dialog):
            self.press("Ctrl+A")
            self.type(str(path))
            QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

        self.in_dialog(respond)

    @property
    def focus(self):
        return self.front.focusWidget() or self.front

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focus, combination.key(), combination.keyboardModifiers())
            pause()
            if self.front is self.window:
                self.activate(self.window)

    def type(self, text):
        QTest.keyClicks(self.focus, text)
        pause()

    def fill(self, name, text):
        field = self.find(name)
        self.click(field)
        field.setFocus()
        self.press("Ctrl+A")
        self.type(text)

    # The Design screen

    @property
    def view(self):
        return self.window.screens["design"].view

    @property
    def lines(self):
        """The steps as they read, indented by their loops."""
        return ["  " * len(row.tints) + describe(row) for row in self.view.rows if row.step]

    def row_point(self, text, nth=0):
        number = [n for n, row in enumerate(self.view.rows) if text in describe(row)][nth]
        self.view.scrollTo(self.view.model().index(number))
        place = self.view.place_of(number)
        return QPoint(place.right() - 45, place.center().y() - 3)

    def click_row(self, text, nth=0, **options):
        self.settle()
        self.view.setFocus()
        self.click(self.view.viewport(), self.row_point(text, nth), **options)

    def drag(self, start, end):
        port = self.view.viewport()
        QTest.mousePress(port, LEFT, pos=start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(port, point)
        QTest.mouseRelease(port, LEFT, pos=end)
        pause()

    def add(self, search):
        self.press("Ctrl+K")
        self.type(search)
        self.press("Return")

    def tick_engines(self, *names):
        def tick(menu):
            for name in names:
                self.pick(menu, name)
            self.press("Esc")

        self.upon(QApplication.activePopupWidget, tick)
        self.click("Engines of this benchmark")
        self.wait(lambda: not QApplication.activePopupWidget())
        self.activate(self.window)

    def results(self):
        """The Results screen, once it shows a run that has ended."""
        self.wait(lambda: "results" in self.window.screens and not self.window.running.active)
        screen = self.window.screens["results"]
        self.wait(lambda: screen.reading and screen.reading.run.facts["state"] != "running")
        return screen
