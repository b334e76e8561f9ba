"""`benchdesk cluster`."""

import os
import sys
import threading
from argparse import Namespace
from contextlib import closing
from functools import partial

from benchdesk.cli.run import stopping
from benchdesk.run.cluster import hosting
from benchdesk.run.cluster.connection import Cluster


def main(arguments: Namespace) -> int:
    say = partial(print, flush=True)
    with stopping() as stop:
        if arguments.action == "list":
            with closing(Cluster(arguments.cluster, stop)) as cluster:
                print("\n".join(cluster.machines()))
            return 0
        if arguments.attended:

            def attend() -> None:
                os.read(sys.stdin.fileno(), 1)
                stop.set()

            threading.Thread(target=attend, daemon=True).start()
        if arguments.action == "start":
            hosting.start(arguments.file, arguments.host, arguments.port, stop, say)
        else:
            hosting.join(arguments.file, arguments.name, stop, say)
    return 0
