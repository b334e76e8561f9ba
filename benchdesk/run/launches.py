"""How a run's repetitions are spread over launches, and when there have been enough."""

import time
from collections.abc import Callable, Iterator

from benchdesk.plan.model import Benchmark
from benchdesk.results.run import Run

_LEAST_TO_SPREAD = 5
_MOST_UNASKED = 5
# Among fewer, the spread is too often small by chance, and stopping then would mislead.
_LEAST_TO_STOP = 8
_GROWTH = 1.1  # between two looks at the results, each of which reads them all


class Launches:
    """Iterating gives the repetitions of each launch. All of them must be done before the next."""

    def __init__(
        self,
        benchmark: Benchmark,
        read: Callable[[], Run],
        most_repetitions: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._read, self._most, self._clock = read, most_repetitions, clock
        self._precision, self._budget = benchmark.get("repeat-until"), benchmark.get("time-budget")
        repetitions = benchmark.get("repetitions")
        usual = min((repetitions + 1) // 2, _MOST_UNASKED) if repetitions >= _LEAST_TO_SPREAD else 1
        count = min(benchmark.get("launches") or usual, repetitions)
        self._planned = [len(range(first, repetitions, count)) for first in range(count)]
        self.repetitions = repetitions  # those planned so far
        self.ending = ""  # of "repeat until": precision, budget or nothing
        self._begun, self._spent = 0, 0.0

    def resume(self, repetitions: int, seconds: float) -> None:
        """The run had begun so many, in so much time. Every launch among them is finished."""
        self._begun, self._spent = repetitions, seconds

    def __iter__(self) -> Iterator[int]:
        began = self._clock() - self._spent
        yield from self._planned
        count, next_look = len(self._planned), 0.0
        while self._precision:
            # The budget is kept by not beginning a launch that would overrun it.
            spent = self._clock() - began
            over = spent + spent / count > self._budget or self.repetitions >= self._most
            if self.repetitions >= self._begun and (over or count >= next_look):
                next_look = max(count * _GROWTH, _LEAST_TO_STOP)
                self.ending = self._verdict(count) or "budget" * over
                if self.ending:
                    return
            count += 1
            self.repetitions += self._planned[0]
            yield self._planned[0]

    def _verdict(self, count: int) -> str:
        from benchdesk.results.precision import widest

        share = widest(self._read())
        if share is None:
            return "nothing"
        return "precision" if count >= _LEAST_TO_STOP and share <= self._precision else ""
