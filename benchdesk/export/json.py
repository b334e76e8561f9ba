"""The whole run, for other programs."""

import json
from pathlib import Path

from benchdesk.export.csv import COLUMNS, rows
from benchdesk.results.run import Run


def render(run: Run, target: Path) -> str:
    content = {
        **{name: value for name, value in run.facts.items() if name != "owner"},
        "engines": [
            {"name": e.name, "kind": e.kind, "version": e.version, "options": json.loads(e.options)}
            for e in run.engines
        ],
        "inputs": [each._asdict() for each in run.inputs],
        "untimed": [each._asdict() for each in run.events],
        "measurements": [dict(zip(COLUMNS, row, strict=True)) for row in rows(run)],
    }
    return json.dumps(content, ensure_ascii=False) + "\n"
