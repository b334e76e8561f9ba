"""The tab with the phases of matchmaking and the energy of steps."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from benchdesk.gui.table import Table
from benchdesk.gui.widgets import column, label

if TYPE_CHECKING:
    from benchdesk.results import phases


class PhasesPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.key = Table("Phases and energy"), label(role="muted", wrap=True)
        self.setLayout(column(self.table, self.key, spacing=4, grow=self.table))

    def display(self, lines: "phases.Table", tabs: QTabWidget) -> None:
        self.table.fill(lines.headers, lines)
        self.key.setText(lines.key)
        tabs.setTabText(tabs.indexOf(self), lines.title)
        tabs.setTabVisible(tabs.indexOf(self), bool(lines))
