"""Canonicalising and comparing two large class hierarchies."""

import random
import time

from benchdesk.answers.difference import Claims
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.process import memory
from tests.speed.report import report

CLASSES = 350_000


def hierarchy(size):
    """In the shape of a medical terminology: deep, and a third of it with two parents."""
    pick = random.Random(size)
    names = [f"http://example.org/terminology/{number:09}" for number in range(size)]
    graph = {names[0]: []}
    for number in range(1, size):
        parent = pick.randrange(number // 3, number // 2 + 1)
        cousin = max(0, min(number - 1, parent + pick.randint(-50, 50)))
        graph[names[number]] = [names[parent], *[names[cousin]] * (pick.random() < 0.33)]
    return graph


def compare(size):
    graph = hierarchy(size)
    changed = graph | {list(graph)[-1]: [NOTHING]}
    began = time.perf_counter()
    one, other = taxonomy(graph), taxonomy(changed)
    claims = [Claims("classify", each) for each in (one, other)]
    assert len(claims[0].beyond(claims[1]) + claims[1].beyond(claims[0])) == 1
    return time.perf_counter() - began, one.count


if __name__ == "__main__":
    small, _ = compare(CLASSES // 10)
    large, pairs = compare(CLASSES)
    what = f"Canonicalise two hierarchies of {CLASSES:,} classes and list their difference"
    report([(what, large, "limit", 10, 1), (what, large, "a tenth of the classes", small, None)])
    peak = memory.peak_bytes(memory.OWN)
    print(
        f"{pairs:,} pairs. Peak memory {peak / 1e9:.2f} GB: "
        f"{'met' if peak < 1e9 else 'MISSED'} (1 GB)"
    )
