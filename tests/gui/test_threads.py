"""Qt beside background threads."""

import subprocess
import sys

FIRST_USE = """
import os, sys, threading
import benchdesk.gui
from PySide6 import QtCore, QtGui, QtWidgets
sys.setswitchinterval(0.00001)
names = [(module, name) for module in (QtCore, QtGui, QtWidgets) for name in dir(module)]
def use():
    for module, name in names:
        getattr(module, name)
thread = threading.Thread(target=use)
thread.start()
use()
thread.join()
"""


def test_two_threads_may_use_a_class_for_the_first_time_at_once(monkeypatch):
    monkeypatch.delenv("PYSIDE6_OPTION_LAZY")
    for _ in range(4):
        assert subprocess.run([sys.executable, "-c", FIRST_USE], timeout=20).returncode == 0
