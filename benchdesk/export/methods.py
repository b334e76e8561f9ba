"""The methods paragraph, as plain text."""

from pathlib import Path

from benchdesk.results.comparison import Comparison
from benchdesk.results.methods import methods


def render(comparison: Comparison, target: Path) -> str:
    return methods(comparison) + "\n"
