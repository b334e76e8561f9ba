"""Run a benchmark from the window, with its plot in sight: `in_window FILE BALLAST_MIB`."""

import json
import sys
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from benchdesk.gui.app import make_window
from benchdesk.gui.results.plot_panel import PlotPanel
from benchdesk.run import trust
from benchdesk.run.job import open_job


def main(file, ballast):
    trust.trust(open_job(file))  # or the window would ask before it runs a program
    application = QApplication([])
    held = b"x" * (ballast << 20)
    window, drawn, display = make_window(file), [], PlotPanel.display
    running = window.running

    def counted(panel, reading):
        drawn.append(running.active)
        display(panel, reading)

    def follow():
        if running.active and running.out.exists() and not drawn:
            window.go_to("results")

    PlotPanel.display = counted
    running.progressed.connect(follow)
    running.finished.connect(lambda _: application.exit())
    window.launcher.blocked.connect(lambda _: application.exit(1))
    window.launcher.run_or_stop()
    assert application.exec() == 0
    resident = psutil.Process().memory_info().rss
    assert resident > len(held)
    print(json.dumps({"run": str(running.out), "plots": sum(drawn), "resident": resident}))
    window.shut_down()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
