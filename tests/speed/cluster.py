"""What a cluster costs: the start of a run of ORE's size, and its effect on reported times."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import open_job
from tests.cluster import Cluster
from tests.speed.report import report
from tests.support import BENCHDESK, GARDENS, QUERIES, benchmark, wait_until, write

ONTOLOGIES, ENGINES, START_SECONDS = 1920, 14, 2


def placed(out):
    try:
        return out.exists() and open_run(out).places
    except BenchdeskError:
        return False


def start(folder, cluster):
    """From the command until a machine has its first input."""
    write(folder, {f"in/{n}.ttl": f"<a:{n}> <a:b> <a:c> ." for n in range(ONTOLOGIES)})
    engines = [{"name": f"e{n}", "preset": "hermit"} for n in range(ENGINES)]
    steps = [
        {"for-each": "in", "steps": ["reset", {"load": "$file"}, task]}
        for task in ("consistency", "classify", "realise")
    ]
    file, out = benchmark(folder, engines, steps, mode="cold"), folder / "ore.benrun"
    words = [*BENCHDESK, "run", file, "--cluster", cluster.file, "--out", out]
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        wait_until(lambda: time.sleep(0.05) or placed(out))
        took = time.perf_counter() - began
        run.terminate()
    return took


def times(folder, cluster):
    steps = [{"load": GARDENS / "garden-10.ttl"}, {"query": QUERIES}]
    job = open_job(benchmark(folder, ["oxigraph"], steps, warmup=3, repetitions=20, launches=1))
    totals, costs = {"": [], cluster.file: []}, {"": [], cluster.file: []}
    for number, where in enumerate(list(totals) * 6):
        runner.run(job, out := folder / f"{number}.benrun", cluster=where)
        measured = [each for each in open_run(out).measurements if not each.warmup]
        timed = sum(each.wall_s for each in measured[1:])
        totals[where].append(timed / 20)
        costs[where].append((measured[-1].at_s - measured[0].at_s - timed) / len(measured))
    for what, found, most in (
        ("The reported time of a load and its queries", totals, 1.05),
        ("The untimed cost of a step", costs, None),
    ):
        here, there = map(statistics.median, found.values())
        yield what, there, "with no cluster", here, most


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["BENCHDESK_HOME"] = str(Path(name, "home"))
        cluster = Cluster(Path(name))
        try:
            cluster.join("a", "b")
            took = start(Path(name), cluster)
            first = ("Starting a run of ORE's size", took, "the most it may take", START_SECONDS, 1)
            report([first, *times(Path(name), cluster)])
        finally:
            cluster.close()


if __name__ == "__main__":
    main()
