"""The rows of a table: the steps of one run or of several, each matched with its likes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from benchdesk.results.columns import Array
from benchdesk.results.records import TOTAL, ActionRecord
from benchdesk.results.run import Run

_KNOWN_BY_TEXT = ("query", "update", "command")


class Rows(Sequence[ActionRecord]):
    """The steps, sequence by sequence, and after all of them the total of each sequence."""

    def __init__(self, runs: Sequence[Run]) -> None:
        steps, sequences, places = _matched(runs)
        order = np.argsort(sequences, kind="stable")
        self.steps: list[ActionRecord] = [steps[place] for place in order.tolist()]
        moved = np.argsort(order)
        self.of_action = [moved[np.array(each, int)] for each in places]  # for each run
        _, self.firsts, self.sequence, self.sizes = np.unique(
            np.array(sequences, int)[order], True, True, True
        )
        self.totals = np.arange(len(self.firsts)) + len(self.steps)
        self.tasks = np.array([step.task for step in self.steps], str)

    def __len__(self) -> int:
        return len(self.steps) + len(self.totals)

    def __getitem__(self, row: int) -> ActionRecord:  # type: ignore[override]
        if row < len(self.steps):
            return self.steps[row]
        members = self.members(row)
        first, last = self.steps[members[0]], self.steps[members[-1]]
        steps = f"{first.step}–{last.step}" if first.step != last.step else first.step
        return last._replace(id=-1, step=steps, task=TOTAL, label="", query="", command="")

    def members(self, total: int) -> range:
        number = total - len(self.steps)
        return range(self.firsts[number], self.firsts[number] + self.sizes[number])

    def fold(self, how: np.ufunc, values: Array) -> Array:
        """`values` of the steps, followed by those of the totals."""
        return np.concatenate([values, how.reduceat(values, self.firsts)])

    @cached_property
    def shown(self) -> Array:
        """In the order of a table, where a total follows its steps if there are several."""
        totals = self.sizes > 1
        ends = (self.firsts + self.sizes)[totals]
        return np.insert(np.arange(len(self.steps)), ends, self.totals[totals])

    @cached_property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(step.input for step in self.steps if step.input))

    def title(self, row: int) -> str:
        action = self[row]
        return " ".join(filter(None, (action.what, action.input and f"on {action.input}")))


def _matched(runs: Sequence[Run]) -> tuple[list[ActionRecord], list[int], list[list[int]]]:
    """The distinct steps, the sequence of each, and for each run where its actions are."""
    steps = list(runs[0].actions)
    sequences = [action.sequence for action in steps]
    places = [list(range(len(steps)))]
    known = {key: place for place, key in enumerate(_keys(runs[0]))} if runs[1:] else {}
    for run in runs[1:]:
        keyed = list(zip(run.actions, _keys(run), strict=True))
        joined = {a.sequence: sequences[known[key]] for a, key in reversed(keyed) if key in known}
        fresh = max(sequences, default=0) + 1
        for action, key in keyed:
            if known.setdefault(key, len(steps)) == len(steps):
                steps.append(action)
                sequences.append(joined.get(action.sequence, fresh + action.sequence))
        places.append([known[key] for _, key in keyed])
    return steps, sequences, places


def _keys(run: Run) -> Iterator[tuple[object, ...]]:
    """By names, since steps are renumbered and folders move between one run and the next."""
    met: Counter[tuple[str, ...]] = Counter()
    for action in run.actions:
        # corese-benchmark writes query_3 for queries.txt#3, and Q1 for Q1.rq.
        name = re.sub(r"^query_(?=\d+$)|^queries\.txt#|\.rq$", "", action.query)
        if action.task == "program":  # one program may be there to replace another
            name = ""
        elif not name and action.task in _KNOWN_BY_TEXT:
            name = action.command
        key = (action.input, action.task, name, action.label)
        met[key] += 1
        yield (*key, met[key])
