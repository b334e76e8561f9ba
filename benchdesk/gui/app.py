"""Start the window."""

import gc
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from benchdesk.gui import dialogs, theme
from benchdesk.gui.window import Window
from benchdesk.paths import bundled


def make_window(file: Path | None = None) -> Window:
    # Painting takes the interpreter's lock hundreds of times. While a background thread computes,
    # each of those would wait 5 ms, the default.
    sys.setswitchinterval(0.0001)
    # A collection stops every thread, and reading a large ontology would set off hundreds.
    gc.set_threshold(100_000, 20, 100)
    theme.apply(str(dialogs.settings().value("theme", "system")))
    window = Window()
    window.show()
    window.begin(file)
    return window


def start(file: Path | None) -> int:
    app = QApplication(["benchdesk"])
    app.setApplicationName("benchdesk")
    app.setWindowIcon(QIcon(str(bundled("resources", "icons", "benchdesk.svg"))))
    app.styleHints().colorSchemeChanged.connect(
        lambda: theme.apply(str(dialogs.settings().value("theme", "system")))
    )
    window = make_window(file)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(error)
        window.banner.announce(f"benchdesk has a fault: {error!r}. Saving still works.")

    sys.excepthook = report
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is recovered at the next start
    gc.freeze()  # or every full collection walks all of Qt's wrappers
    return app.exec()
