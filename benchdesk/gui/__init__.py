"""The window. Only this package imports Qt."""

import os

# PySide makes each class on first use, and crashes if two threads do that at once, as when a
# background thread imports pyqtgraph. Making them all at the start takes a tenth of a second.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
