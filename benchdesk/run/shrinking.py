"""Make a list as short as it can be while a test of it holds."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def shrink(items: Sequence[T], holds: Callable[[list[T]], bool]) -> list[T]:
    """`holds` is true of `items`. No single item can be left out of the result.

    The items likeliest to be needed should come first. The test need not be monotonic, since a
    faulty reasoner's is not: whatever is returned has passed it.
    """
    kept = list(items)
    size = 0
    while size < len(kept):
        if holds(kept[:size]):
            del kept[size:]
        size = max(8, 2 * size)
    size = len(kept)
    while True:
        size, before = (size + 1) // 2 or 1, len(kept)
        for start in reversed(range(0, len(kept), size)):
            if holds(rest := kept[:start] + kept[start + size :]):
                kept = rest
        if size == 1 and len(kept) == before:
            return kept
