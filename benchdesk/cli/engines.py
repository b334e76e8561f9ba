"""`benchdesk engines`."""

import sys
import threading
from argparse import Namespace
from pathlib import Path

from benchdesk.cli.main import BAD_INPUT
from benchdesk.cli.tables import show_table
from benchdesk.engines import catalogue
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import EngineRef
from benchdesk.run.selftest import try_engine


def main(arguments: Namespace) -> int:
    engines = catalogue.known()
    if arguments.action == "list":
        rows = (
            (
                engine.name,
                engine.get("description") or engine.kind.title,
                ", ".join(task for task in KINDS if task in engine.abilities.tasks),
            )
            for engine in engines.values()
        )
        show_table(("Name", "What it is", "What it can do"), rows)
        return 0
    engine = catalogue.resolve(EngineRef(arguments.name), engines, Path.cwd())
    report = try_engine(engine, threading.Event())
    title = f"{engine.name} {report.version}".strip()
    if report.passed:
        print(f"{title} works: {report.text}")
        return 0
    print(f"{title} does not work: {report.text}\n{report.log}".strip(), file=sys.stderr)
    return BAD_INPUT
