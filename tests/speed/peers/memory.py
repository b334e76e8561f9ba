"""Peak memory, of programs whose size is known."""

from functools import partial

from benchdesk.results.summary import cells
from tests.hold import holding
from tests.speed.peers.harnesses import BenchExec, Line, ReBench, benchdesk, in_turns, present
from tests.speed.peers.whole_runs import in_window
from tests.support import benchmark

MIB = 1 << 20


def peaks(folder):
    for what, children, truth in (
        ("Peak memory: 200 MiB for 20 ms", 0, 200),
        ("  two children of 200 MiB, together for 20 ms", 2, 400),
    ):
        words = holding(200, 0.02, children)
        calls = {
            h.__name__: partial(h, folder, words, 3) for h in present(benchdesk, BenchExec, ReBench)
        }
        worst = {}
        for name, found in in_turns(2, **calls).items():
            if sizes := [peak / MIB for result in found for peak in result.peaks]:
                worst[name] = max(sizes, key=lambda size, truth=truth: abs(size - truth))
        ours = worst.pop("benchdesk")
        beside = ", ".join(f"{name} {size:.0f} MiB" for name, size in worst.items())
        yield Line(
            what, f"{ours:.0f} MiB", beside, f"{truth} MiB ± 5%", abs(ours / truth - 1) <= 0.05
        )


def null_program(folder):
    file = benchmark(folder, [], [{"program": ["/bin/true"]}], repetitions=20)
    run, window = in_window(file, ballast=500)
    (cell,) = cells(run)
    peak, _ = cell.memory
    met = cell.memory_text.startswith("<") if peak is None else peak < 5 * MIB
    yield Line(
        "Peak memory of /bin/true, run from a large window",
        cell.memory_text,
        f"the window held {window['resident'] / MIB:.0f} MiB",
        "< 5 MiB, or shown as below the floor",
        met,
    )
