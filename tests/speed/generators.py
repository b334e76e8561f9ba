"""Generating ten million triples of each suite, each in a process of its own."""

import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchdesk.inputs.generators.suites import SUITES, DataSet
from benchdesk.process.meters import OwnMeter
from tests.speed.report import report

MOST_SECONDS, MOST_BYTES = 60, 200e6


def generate(suite, folder):
    meter, began = OwnMeter(), time.perf_counter()
    meter.begin()
    large = DataSet(suite, SUITES[suite].scales["large"], 0)
    file, _ = large.write(folder, lambda line: None, threading.Event())
    return file, time.perf_counter() - began, meter.end()[1]


def measure(suite, folder):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        file, seconds, peak = pool.submit(generate, suite, folder).result()
    began, triples = time.perf_counter(), 0
    with file.open("rb") as source, (folder / "copy").open("wb") as copy:
        while block := source.read(1 << 20):
            triples += block.count(b"\n")
            copy.write(block)
    copying = time.perf_counter() - began
    assert triples >= 10_000_000
    what = f"Generate {triples / 1e6:.1f} million triples of {suite.upper()}"
    rows = [
        (what, seconds, "limit", MOST_SECONDS, 1),
        (what, seconds, "copying the file", copying, None),
    ]
    verdict = "met" if peak < MOST_BYTES else "MISSED"
    return rows, f"{suite.upper()}: peak memory {peak / 1e6:.0f} MB: {verdict} (200 MB)"


if __name__ == "__main__":
    found = []
    for name in ("lubm", "bsbm"):
        with tempfile.TemporaryDirectory() as scratch:
            found.append(measure(name, Path(scratch)))
    report([row for rows, _ in found for row in rows])
    print(*(memory for _, memory in found), sep="\n")
