"""How often equal engines are called different, and how often a slowdown is caught.

`python -m tests.speed.false_alarms [simulated] [oxigraph] [hermit]`
"""

import os
import sys
import tempfile
from pathlib import Path

from benchdesk.cli.tables import show_table
from benchdesk.results import gate
from tests.results.made import called_different, compared, simulated
from tests.support import GARDENS, QUERIES, run

TRIALS = 1000
EQUAL = {
    "5 repetitions": {},
    "5 repetitions, drift": {"drift": 0.05},
    "5 repetitions, spikes": {"spikes": 0.05},
    "5 repetitions, 4 engines, 40 steps": {"names": "abcd", "inputs": 8, "steps": 5},
    "20 repetitions in 10 launches": {"repetitions": 20, "launches": 10, "luck": 0.01},
    "20 repetitions in 10 launches, drift": {"repetitions": 20, "launches": 10, "drift": 0.05},
    "until 5%": {"repeat_until": "5%"},
    "until 5%, little luck": {"repeat_until": "5%", "luck": 0.01},
    "until 5%, drift and spikes": {"repeat_until": "5%", "drift": 0.05, "spikes": 0.05},
}
SLOWER = {
    "5 repetitions": ({}, None),
    "until 5%": ({"repeat_until": "5%"}, 0.9),
    "until 5%, drift and spikes": ({"repeat_until": "5%", "drift": 0.05, "spikes": 0.05}, 0.9),
    "until 3%": ({"repeat_until": "3%"}, 0.9),
}
STORE = [{"load": GARDENS / "garden-5.ttl"}, {"query": QUERIES}]
REAL = {
    "oxigraph": [(100, STORE, {}), (200, STORE, {"repetitions": 20, "launches": 10})],
    "hermit": [(20, [{"load": GARDENS / "garden-1.ttl"}, "classify"], {})],
}


def row(what, outcomes, most=None, least=None):
    share = sum(map(bool, outcomes)) / len(outcomes)
    target = f"≤ {most:.0%}" if most else f"≥ {least:.0%}" if least else ""
    met = share <= (most or 1) and share >= (least or 0)
    print(f"{what}: {share:.1%}", file=sys.stderr)
    return (
        what,
        f"{len(outcomes):,}",
        f"{share:.1%}",
        target,
        target and ("met" if met else "MISSED"),
    )


def simulations():
    for name, case in EQUAL.items():
        outcomes = [called_different(simulated(seed, **case)) for seed in range(TRIALS)]
        yield row(f"Equal: {name}", outcomes, most=0.05)
    for name, (case, least) in SLOWER.items():
        runs = (simulated(seed, slowdown=1.1, **case) for seed in range(TRIALS))
        outcomes = [gate.regressions(each, 0.05) for each in runs]
        yield row(f"10% slower: {name}", outcomes, least=least)


def against_itself(name, folder):
    twins = [name, {"name": "twin", "preset": name}]
    for trials, steps, settings in REAL[name]:
        settings = {"warmup": 1, "repetitions": 5} | settings
        runs = (run(folder, twins, steps, **settings) for _ in range(trials))
        what = f"Real: {name} against itself, {settings['repetitions']} repetitions"
        yield row(what, [called_different(compared(each)) for each in runs], most=0.05)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BENCHDESK_HOME"] = scratch
        rows = [
            each
            for part in sys.argv[1:] or ["simulated", *REAL]
            for each in (against_itself(part, Path(scratch)) if part in REAL else simulations())
        ]
    show_table(("Case", "Runs", "Called different", "Target", ""), rows)
