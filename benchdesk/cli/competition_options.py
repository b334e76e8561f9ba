"""The options of `corpus`, `competition` and `scoreboard`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def add_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    corpus = command("corpus", "list the ontologies of a folder, and the sample for each track")
    contest = command("competition", "run a competition of reasoners on a folder, as ORE does")
    contest.add_argument("--engine", action="extend", nargs="+", required=True, metavar="NAME")
    for each in (corpus, contest):
        each.add_argument("folder", type=Path, metavar="FOLDER")
        each.add_argument(
            "--track",
            action="extend",
            nargs="+",
            default=[],
            metavar="TRACK",
            help="such as dl-classification, el or realisation (all six)",
        )
        each.add_argument("--per-bin", metavar="N", help="the most of each size in a track (75)")
        each.add_argument("--seed", metavar="N", help="decides which are drawn (1)")
        each.add_argument(
            "--lenient", action="store_true", help="admit what ORE would not, such as small files"
        )
    corpus.add_argument("--csv", type=Path, metavar="PATH", help="write the table to this file")
    for option, value, purpose in (
        ("--timeout", "TIME", "the limit for reasoning (150 s)"),
        ("--total-timeout", "TIME", "the limit for loading and reasoning together (180 s)"),
        ("--expectations", "FOLDER", "ORE's expected answers; without them, the engines vote"),
    ):
        contest.add_argument(option, metavar=value, help=purpose)
    contest.add_argument(
        "--folder", dest="save", metavar="FOLDER", help="a new one for the benchmark and its lists"
    )
    contest.add_argument("--write-only", action="store_true", help="write the benchmark, and stop")
    contest.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
    board = command("scoreboard", "show a run's scoreboard, and follow it while it runs")
    board.add_argument("run", type=Path, metavar="RUN")
    board.add_argument("--replay", action="store_true", help="show how it came about")
