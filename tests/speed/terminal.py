"""What benchdesk itself costs in the terminal, beside what the same job takes without it."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.speed.report import report
from tests.support import BENCHDESK, SEEDLING, benchmark


def seconds(*command, times=1):
    def once():
        began = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - began

    return median(once() for _ in range(times))


def exporting(folder):
    loop, out = {"repeat": 11_000, "steps": [{"query": "ASK {}"}]}, folder / "many.benrun"
    file = benchmark(folder, ["oxigraph"], [{"load": SEEDLING}, loop])
    many = seconds(*BENCHDESK, "run", file, "--out", out)
    for name in ("csv", "gnuplot"):
        took = seconds(*BENCHDESK, "export", out, f"--{name}", folder / "out")
        yield f"Export 11,000 measurements as {name}", took, "running them", many, None


def checking(folder):
    def check(count):
        (data := folder / f"files{count}").mkdir()
        for number in range(count):
            (data / f"{number}.ttl").write_bytes(SEEDLING.read_bytes())
        loop = {"for-each": data, "steps": ["reset", {"load": "$file"}, "classify"]}
        return seconds(*BENCHDESK, "check", benchmark(folder, ["hermit"], [loop]), times=3)

    yield "Check a loop of 20,000 files", check(20_000), "one of 2,000", check(2000), 10


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCHDESK_HOME"] = f"{scratch}/home"
        rows = [*exporting(Path(scratch)), *checking(Path(scratch))]
        report(rows)
