"""The options of `benchdesk cluster`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def add_command(command: Callable[[str, str], ArgumentParser]) -> None:
    cluster = command("cluster", "start a cluster, join one, or list its machines")
    actions = cluster.add_subparsers(dest="action", required=True)
    start = actions.add_parser(
        "start", help="be the scheduler, and write the file that lets others in"
    )
    start.add_argument(
        "--host", default="", help="this machine's name or address for the others (loopback only)"
    )
    start.add_argument("--port", type=int, default=0, help="the port to listen on (any free one)")
    join = actions.add_parser("join", help="let this machine measure for a cluster")
    join.add_argument("--name", default="", help="what runs call this machine (its host name)")
    for each in (start, join):
        each.add_argument("file", type=Path, metavar="FILE.bencluster")
        each.add_argument("--attended", action="store_true", help="end when standard input does")
    listing = actions.add_parser("list", help="show the machines that would measure")
    listing.add_argument("cluster", metavar="ADDRESS", help="or a cluster file")
