"""What measuring costs, and how much of that gets into a reported time."""

import sys
from functools import partial
from statistics import median
from time import perf_counter

import pyoxigraph

from tests.speed.peers.harnesses import (
    BenchExec,
    Line,
    ReBench,
    benchdesk,
    hyperfine,
    in_turns,
    middle,
    present,
    run_file,
    timed,
)
from tests.support import BENCHDESK, SEEDLING, benchmark

TRUE = ["/bin/true"]
FEW_AND_MANY = {
    benchdesk: (200, 3200),
    hyperfine: (200, 3200),
    ReBench: (100, 600),
    BenchExec: (2, 12),
}
QUERY = "ASK {}"


def slopes(rounds, **contenders):
    """The seconds that one more task costs, from the quickest small and large commands.

    A contender is a function that gives the seconds of so many tasks, and the two numbers.
    """
    calls = {
        f"{name} {n}": partial(f, n) for name, (f, *sizes) in contenders.items() for n in sizes
    }
    took = {name: min(seconds) for name, seconds in in_turns(rounds, **calls).items()}
    return {
        name: (took[f"{name} {many}"] - took[f"{name} {few}"]) / (many - few)
        for name, (_, few, many) in contenders.items()
    }


def listed(figures, form):
    return ", ".join(f"{name} {form(figure)}" for name, figure in figures.items())


def one_shot(folder):
    def contenders(*harnesses):
        return {
            each.__name__: (lambda n, each=each: each(folder, TRUE, n).seconds, *FEW_AND_MANY[each])
            for each in present(*harnesses)
        }

    what, target = "Cost per one-shot task above hyperfine's", "≤ 0.25 ms"
    if not present(hyperfine):
        yield Line(what, "needs hyperfine", "", target)
        return
    cost = slopes(7, **contenders(benchdesk, hyperfine))
    cost |= slopes(2, **contenders(ReBench, BenchExec))
    least, ours = cost.pop("hyperfine"), cost.pop("benchdesk")
    above = listed(cost, lambda seconds: f"{(seconds - least) * 1000:.3g} ms")
    beside = f"{above}; hyperfine's own is {least * 1000:.2f} ms".removeprefix("; ")
    yield Line(what, f"{(ours - least) * 1000:.2f} ms", beside, target, ours - least <= 0.00025)


def whole_command(folder):
    calls = {
        h.__name__: partial(h, folder, TRUE, 200) for h in present(benchdesk, hyperfine, ReBench)
    }
    took = {name: median(r.seconds for r in found) for name, found in in_turns(5, **calls).items()}
    ours, beside = took.pop("benchdesk"), listed(took, "{:.2f} s".format)
    yield Line("time --runs 200 -- /bin/true", f"{ours:.2f} s", beside, "≤ 0.7 s", ours <= 0.7)
    if "ReBench" in took:
        share = ours / took["ReBench"]
        yield Line("  as a share of ReBench's", f"{share:.2f}", "", "≤ 0.25", share <= 0.25)


def sleep(folder):
    what, target = "Reported time of a 50 ms sleep, against hyperfine's", "within 0.2 ms"
    if not present(hyperfine):
        yield Line(what, "needs hyperfine", "", target)
        return
    calls = {
        each.__name__: partial(each, folder, ["/bin/sleep", "0.05"], 3 if each is BenchExec else 15)
        for each in present(benchdesk, hyperfine, BenchExec, ReBench)
    }
    said = {name: middle(found, "times") for name, found in in_turns(4, **calls).items()}
    theirs, ours = said.pop("hyperfine"), said.pop("benchdesk")
    off = listed(said, lambda seconds: f"{(seconds - theirs) * 1000:+.2f} ms")
    beside = f"{off}; hyperfine says {theirs * 1000:.2f} ms".removeprefix("; ")
    yield Line(
        what, f"{(ours - theirs) * 1000:+.2f} ms", beside, target, abs(ours - theirs) <= 2e-4
    )


def warm_step(folder):
    reported, bare, store = [], [], pyoxigraph.Store()

    def run(steps):
        loop = {"repeat": steps, "steps": [{"query": QUERY}]}
        file = benchmark(folder, ["oxigraph"], [{"load": SEEDLING}, loop])
        seconds, result = run_file(folder, "run", file)
        reported.append(median(result.measurements.data["wall_s"].tolist()))
        bare.append(median(alone() for _ in range(steps)))
        return seconds

    def alone():
        began = perf_counter()
        store.query(QUERY)
        return perf_counter() - began

    cost = slopes(4, ours=(run, 1000, 11_000))["ours"]
    yield Line(
        "Cost of a trivial warm step, recorded",
        f"{cost * 1000:.2f} ms",
        "",
        "≤ 0.2 ms",
        cost <= 2e-4,
    )
    ours, theirs = median(reported) * 1e6, median(bare) * 1e6
    beside = f"reported {ours:.1f} µs; {theirs:.1f} µs in a bare loop"
    added = ours - theirs
    yield Line(
        "  of which inside the reported time", f"{added:.1f} µs", beside, "≤ 20 µs", added <= 20
    )


def help_text(_):
    found = in_turns(
        15,
        ours=lambda: timed(*BENCHDESK, "--help")[0],
        python=lambda: timed(sys.executable, "-c", "")[0],
    )
    ours, python = map(median, found.values())
    beside = f"starting Python {python:.3f} s"
    yield Line("benchdesk --help", f"{ours:.3f} s", beside, "≤ 0.15 s", ours <= 0.15)
