"""When the first row of a result was at hand. On the clock, that costs two readings of it."""

from dataclasses import replace
from time import perf_counter

from benchdesk.answers.answer import Answer

FIGURE = "first_row_s"


class FirstRow:
    def __init__(self) -> None:
        self._began = self._arrived = 0.0

    def begin(self) -> None:
        self._began, self._arrived = perf_counter(), 0.0

    def arrived(self, when: float | None = None) -> None:
        self._arrived = perf_counter() if when is None else when

    def noted(self, answer: Answer) -> Answer:
        """An empty result has no first row, and neither has a yes or a no."""
        if not (answer.count and self._arrived):
            return answer
        return replace(answer, figures={**answer.figures, FIGURE: self._arrived - self._began})
