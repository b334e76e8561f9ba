"""What matchmaking, data sets and an energy meter cost: `python -m tests.speed.matching`."""

import os
import random
import tempfile
import time
from pathlib import Path

from benchdesk.process import energy
from benchdesk.process.clock import Clock
from benchdesk.results.summary import cells
from benchdesk.run.job import open_job
from tests.evowluator.made import ontology, powercap
from tests.speed.report import report
from tests.support import benchmark, run, write

ENGINES = ("hermit", "pellet", "rustdl", "konclude")


def market(resources, chance):
    def wish():
        name, role = f":C{chance.randrange(200)}", f":p{chance.randrange(5)}"
        forms = (
            name,
            f"ObjectSomeValuesFrom({role} {name})",
            f"ObjectMinCardinality(2 {role})",
        )
        return chance.choice(forms)

    tree = [f"SubClassOf(:C{n} :C{n // 4})" for n in range(1, 200)]
    told = [f"ClassAssertion({wish()} :i{n})" for n in range(resources) for _ in range(3)]
    return ontology(*tree, *told)


def matching(folder):
    sizes = (100, 1000)
    files = {f"{size}.ofn": market(size, random.Random(size)) for size in sizes}
    write(folder, files | {"r.ofn": ontology("ClassAssertion(ObjectSomeValuesFrom(:p0 :C1) :r)")})
    steps = [each for name in files for each in ("reset", {"load": name}, {"match": "r.ofn"})]
    found = [
        c
        for c in cells(run(folder, ENGINES, steps, warmup=1, timeout=20))
        if c.action.task == "match"
    ]
    assert {cell.verdict for cell in found} == {"correct"}, [(c.status, c.messages) for c in found]
    for small, large in zip(found, found[len(ENGINES) :], strict=False):
        what = f"{large.engine.name} matches 1,000 resources"
        yield what, large.median_s, "100 resources", small.median_s, 0


def reading(folder):
    names = [f"set/{s}/o{n}.owl" for s in ("functional", "owlxml", "rdfxml") for n in range(2000)]
    write(folder, dict.fromkeys(names, ontology()))
    times = []
    for entry in ("set", "set/functional"):
        steps = [{"for-each": entry, "steps": ["reset", {"load": "$file"}, "classify"]}]
        file, began = benchmark(folder, ["hermit"], steps), time.process_time()
        assert len(open_job(file).sequences) == 2000
        times.append(time.process_time() - began)
    yield "Checking 2,000 ontologies in 3 syntaxes", times[0], "One of the folders", times[1], 2


def metering(folder):
    powercap(folder)
    os.environ[energy.SYSFS_VARIABLE] = str(folder)
    times = []
    for setting in ("auto", "off"):
        energy.choose(setting)
        clock, began = Clock(lambda timing: None), time.process_time()
        for _ in range(5000):
            with clock:
                pass
        times.append((time.process_time() - began) / 5000)
    yield "The clock, with stand-in RAPL files", times[0], "Without a meter", times[1], 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["BENCHDESK_HOME"] = str(Path(name, "home"))
        report([row for part in (matching, reading, metering) for row in part(Path(name))])
