"""The whole run, for other programs."""

import json
from pathlib import Path

from benchdesk.export import stores, summary
from benchdesk.export.csv import columns, rows
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.methods import methods


def render(comparison: Comparison, target: Path) -> str:
    run = comparison.study.run
    names = columns(run)
    content = {
        **{name: value for name, value in run.facts.items() if name != "owner"},
        "engines": [
            {"name": e.name, "kind": e.kind, "version": e.version, "options": json.loads(e.options)}
            for e in run.engines
        ],
        "inputs": [each._asdict() for each in run.inputs],
        "untimed": [each._asdict() for each in run.events],
        "findings": findings(comparison)._asdict(),
        "methods": methods(comparison),
        "summary": list(summary.records(comparison)),
        "stores": stores.plain(comparison.study),
        "measurements": [dict(zip(names, row, strict=True)) for row in rows(run, names)],
    }
    return json.dumps(content, ensure_ascii=False) + "\n"
