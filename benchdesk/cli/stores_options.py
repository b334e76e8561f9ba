"""The options of `benchdesk stores`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def add_command(command: Callable[[str, str], ArgumentParser]) -> None:
    stores = command("stores", "benchmark RDF stores on LUBM, BSBM or your own dumps")
    stores.add_argument("suite", type=str.lower, choices=("lubm", "bsbm", "bsbm-bi", "own"))
    for option, value, purpose in (
        ("--engine", "NAME", "the stores (those here of oxigraph, rdflib, corese and virtuoso)"),
        ("--scales", "SCALE", "small, medium, large, or universities or products (small medium)"),
        ("--data", "PATH", "with own: each file is a data set, and so is each folder"),
        ("--queries", "PATH", "with own: files of queries, or folders of them"),
    ):
        stores.add_argument(option, action="extend", nargs="+", metavar=value, help=purpose)
    for option, value, purpose in (
        ("--inference", "HOW", "off (the default), on, both or, for LUBM, precomputed"),
        ("--seed", "N", "for the data and the queries (0)"),
        ("--timeout", "TIME", "the limit for each query (30 s)"),
        ("--repetitions", "N", "how often every step is measured (5)"),
        ("--folder", "PATH", "where the benchmark and its data are written"),
    ):
        stores.add_argument(option, default="", metavar=value, help=purpose)
    then = stores.add_mutually_exclusive_group()
    then.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
    then.add_argument("--write-only", action="store_true", help="write it, and do not run it")
