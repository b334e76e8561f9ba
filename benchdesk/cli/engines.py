"""`benchdesk engines`."""

import sys
import threading
from argparse import Namespace
from pathlib import Path

from benchdesk.cli import hosts
from benchdesk.cli.main import BAD_INPUT, INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.cli.tables import show_table
from benchdesk.engines import catalogue
from benchdesk.engines.install import installer
from benchdesk.errors import BenchdeskError
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import EngineRef
from benchdesk.process.child import StoppedError
from benchdesk.run.selftest import try_engine


def main(arguments: Namespace) -> int:
    actions = {"list": _list, "test": _test, "install": _install, "remove": _remove}
    actions["set-up"] = hosts.main
    return actions[arguments.action](arguments)


def _list(_: Namespace) -> int:
    rows = (
        (
            engine.name,
            installer.state(engine) or "ready",
            engine.get("description") or engine.kind.title,
            ", ".join(task for task in KINDS if task in engine.abilities.tasks),
        )
        for engine in catalogue.known().values()
    )
    show_table(("Name", "State", "What it is", "What it can do"), rows)
    return 0


def _install(arguments: Namespace) -> int:
    def progress(line: str) -> None:
        print(line, file=sys.stderr)

    options = (arguments.git, arguments.commit, arguments.build, arguments.factory, arguments.name)
    try:
        with stopping() as stop:
            if arguments.paths or any(options):
                build = installer.Build(arguments.wanted, arguments.paths, *options)
                engine = installer.install_build(build, progress, stop)
            else:
                print(installer.find_offer(arguments.wanted)[0].licence, flush=True)
                engine = installer.install(arguments.wanted, progress, stop)
    except StoppedError:
        print("Stopped. Nothing was installed.", file=sys.stderr)
        return INTERRUPTED
    print(f"{engine.name} is installed. To try it: benchdesk engines test {engine.name}")
    return 0


def _remove(arguments: Namespace) -> int:
    installer.remove(arguments.name)
    print(f"{arguments.name} is removed.")
    return 0


def _test(arguments: Namespace) -> int:
    engine = catalogue.resolve(EngineRef(arguments.name), catalogue.known(), Path.cwd())
    if problems := [" ".join(problem) for problem in engine.kind.problems(engine)]:
        raise BenchdeskError("\n".join(problems))
    report = try_engine(engine, threading.Event())
    title = f"{engine.name} {report.version}".strip()
    if report.passed:
        print(f"{title} works: {report.text}")
        return 0
    print(f"{title} does not work: {report.text}\n{report.log}".strip(), file=sys.stderr)
    return BAD_INPUT
