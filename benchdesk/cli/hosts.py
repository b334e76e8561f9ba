"""`benchdesk engines set-up`."""

import sys
from argparse import Namespace
from pathlib import Path

from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.engines import catalogue
from benchdesk.engines.remote.setup import set_up
from benchdesk.plan.model import EngineRef
from benchdesk.process.child import StoppedError


def main(arguments: Namespace) -> int:
    given = {"ssh": arguments.ssh, "remote-python": arguments.remote_python}
    ref = EngineRef(arguments.name, {name: value for name, value in given.items() if value})
    engine = catalogue.resolve(ref, catalogue.known(), Path.cwd())
    try:
        with stopping() as stop:
            machine = set_up(engine, lambda line: print(line, file=sys.stderr), stop)
    except StoppedError:
        print("Stopped before the host was ready.", file=sys.stderr)
        return INTERRUPTED
    print(f"{machine['host']} is ready for {engine.name}: {machine['system']}.")
    return 0
