"""The options of `evowluator`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def add_command(command: Callable[[str, str], ArgumentParser]) -> None:
    study = command("evowluator", "run matchmaking and other tasks on a data set of evOWLuator")
    study.add_argument(
        "data", nargs="?", metavar="SET", help="a folder of SYNTAX/FILE (a small sample)"
    )
    study.add_argument(
        "--engine", action="extend", nargs="+", metavar="NAME", help="(hermit, pellet and rustdl)"
    )
    for option, value, purpose in (
        ("--task", "TASK", "matchmaking, classification, consistency or all (the first possible)"),
        ("--program", "COMMAND", "a program besides: './reason $task $input $output $request'"),
        ("--reference", "NAME", "the engine that is taken to be right; without one, they vote"),
        ("--syntax", "SYNTAX", "use only this folder of the data set"),
        ("--mode", "MODE", "cold (the default) or warm"),
        ("--repetitions", "N", "how often every step is measured (5)"),
        ("--timeout", "TIME", "the limit for each step (60 s)"),
        ("--folder", "FOLDER", "where the benchmark is written"),
    ):
        study.add_argument(option, metavar=value, help=purpose)
    study.add_argument("--write-only", action="store_true", help="write the benchmark, and stop")
    study.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
