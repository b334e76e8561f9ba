"""Each harness runs a program some number of times. None is let change a setting of the system."""

import json
import shlex
import shutil
import subprocess
import sysconfig
import time
import uuid
from statistics import median
from typing import NamedTuple
from xml.etree import ElementTree

from benchdesk.results.run import open_run
from tests.support import BENCHDESK

SCRIPTS = sysconfig.get_path("scripts")
PROGRAMS = {
    "hyperfine": shutil.which("hyperfine"),
    "benchexec": shutil.which("benchexec", path=SCRIPTS),
    "rebench": shutil.which("time") and shutil.which("rebench", path=SCRIPTS),
}
TOOL = """
from benchexec.tools.template import BaseTool2
class Tool(BaseTool2):
    def name(self): return "tool"
    def executable(self, locator): return {words!r}[0]
    def cmdline(self, executable, options, task, limits): return {words!r}
"""


class Line(NamedTuple):
    what: str
    ours: str
    beside: str = ""
    target: str = ""
    met: bool | None = None


class Result(NamedTuple):
    seconds: float  # of the whole command
    times: list[float]  # as the harness reports them
    peaks: list[float]


def missing():
    advice = {
        "hyperfine": "Install hyperfine from your system's packages.",
        "benchexec": "Install BenchExec: pip install -e '.[speed]'.",
        "rebench": "Install ReBench (pip install -e '.[speed]') and GNU time.",
    }
    return [advice[name] for name, program in PROGRAMS.items() if not program]


def timed(*words, **options):
    """The seconds that a command takes, and what it prints."""
    began = time.perf_counter()
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    seconds = time.perf_counter() - began
    assert done.returncode == 0, f"{words[0]} failed:\n{done.stdout}{done.stderr}"
    return seconds, done.stdout


def in_turns(rounds, **contenders):
    """What each contender returns in each round. The order is reversed every other round."""
    found = {name: [] for name in contenders}
    for number in range(rounds):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            found[name].append(contenders[name]())
    return found


def present(*harnesses):
    return [each for each in harnesses if each is benchdesk or PROGRAMS[each.__name__.lower()]]


def middle(results, field):
    return median(value for result in results for value in getattr(result, field))


def run_file(folder, *arguments):
    """The seconds that a benchdesk command takes, and its run, in which every step went well."""
    out = folder / f"{uuid.uuid4().hex}.benrun"
    seconds, _ = timed(*BENCHDESK, arguments[0], "--out", out, *arguments[1:])
    run = open_run(out)
    assert {each.status for each in run.measurements} == {"ok"}
    return seconds, run


def benchdesk(folder, words, runs):
    seconds, run = run_file(folder, "time", "--runs", runs, "--", *words)
    data = run.measurements.data
    assert len(data["wall_s"]) == runs
    return Result(seconds, data["wall_s"].tolist(), data["peak_bytes"].tolist())


def hyperfine(folder, words, runs):
    out = folder / "hyperfine.json"
    options = ("-N", "--style", "none", "--runs", runs, "--export-json", out)
    seconds, _ = timed(PROGRAMS["hyperfine"], *options, shlex.join(words))
    return Result(seconds, json.loads(out.read_bytes())["results"][0]["times"], [])


def BenchExec(folder, words, runs):
    """One batch. It reports no memory where it cannot make cgroups under its own."""
    (place := folder / uuid.uuid4().hex).mkdir()
    (place / "peer").mkdir()
    (place / "peer" / "tool.py").write_text(TOOL.format(words=words))
    tasks = "".join(f"<withoutfile>{number}</withoutfile>" for number in range(runs))
    (place / "batch.xml").write_text(
        f'<benchmark tool="peer.tool"><rundefinition/><tasks>{tasks}</tasks></benchmark>'
    )
    options = ("--no-container", "--no-compress-results", "-o", "out/", "batch.xml")
    seconds, _ = timed("env", "PYTHONPATH=.", PROGRAMS["benchexec"], *options, cwd=place)
    table = ElementTree.parse(next(place.glob("out/*.xml")))
    times, peaks = (
        [float(each.get("value")[:-1]) for each in table.iterfind(f"run/column[@title='{name}']")]
        for name in ("walltime", "memory")
    )
    assert len(times) == runs
    return Result(seconds, times, peaks)


def ReBench(folder, words, runs):
    (place := folder / uuid.uuid4().hex).mkdir()
    suite = {"gauge_adapter": "Time", "command": shlex.join(words[1:]) + " ", "benchmarks": ["one"]}
    configuration = {
        "default_data_file": "data",
        "runs": {"invocations": runs, "min_iteration_time": 0},
        "benchmark_suites": {"suite": suite},
        "executors": {"program": {"executable": words[0]}},
        "experiments": {"all": {"suites": ["suite"], "executions": ["program"]}},
    }
    (place / "batch.conf").write_text(json.dumps(configuration))
    seconds, _ = timed(PROGRAMS["rebench"], "--no-denoise", "-R", "batch.conf", cwd=place)
    rows = [line.split("\t") for line in (place / "data").read_text().splitlines()]
    times = [float(row[2]) / 1000 for row in rows if row[3:5] == ["ms", "total"]]
    assert len(times) == runs
    return Result(seconds, times, [float(row[2]) * 1024 for row in rows if row[3:4] == ["kb"]])
