"""The measurements of a run as arrays, which also read as a sequence of `Measurement`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from benchdesk.results.packs import OUTCOME, PACK_SIZE, REAL, WHOLE, Outcome, Pack, pack
from benchdesk.results.records import Measurement

Array = NDArray[Any]
_ROW = np.dtype([*((n, "<i4") for n in (*WHOLE, "outcome")), *((n, "<f8") for n in REAL)])


class Measurements(Sequence[Measurement]):
    def __init__(
        self,
        packs: Iterable[Pack],
        rest: Iterable[Measurement],
        earlier: "Measurements | None" = None,
    ) -> None:
        """Those of `earlier`, of `packs` and the `rest`, in that order."""
        self._numbered: dict[Outcome, int] = dict(earlier._numbered) if earlier else {}
        numbered, parts = self._numbered, [earlier.data.view(np.uint8)] if earlier else []
        for each in packs:
            numbered.update((tuple(o), n) for n, o in enumerate(each.outcomes, len(numbered)))
            parts.append(np.frombuffer(each.numbers, np.uint8))
        parts.append(np.frombuffer(pack(rest, numbered).numbers, np.uint8))
        self.data: Array = np.concatenate(parts).view(_ROW)
        # By field, its value in each outcome.
        self.outcomes = {name: [o[place] for o in numbered] for place, name in enumerate(OUTCOME)}

    def __len__(self) -> int:
        return len(self.data)

    @overload
    def __getitem__(self, index: int) -> Measurement: ...
    @overload
    def __getitem__(self, index: slice) -> list[Measurement]: ...
    def __getitem__(self, index: int | slice) -> Measurement | list[Measurement]:
        if isinstance(index, slice):
            return self._made(self.data[index])
        return self._made(self.data[[index]])[0]

    def __iter__(self) -> Iterator[Measurement]:
        for first in range(0, len(self), PACK_SIZE):
            yield from self[first : first + PACK_SIZE]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def of(self, engine: int, action: int) -> list[Measurement]:
        """Those of one engine in one action, warm-ups included."""
        keys, order = self._index
        key = engine << 32 | action
        return self._made(self.data[order[slice(*np.searchsorted(keys, [key, key + 1]))]])

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        keys = self.data["engine"].astype(np.int64) << 32 | self.data["action"]
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def _made(self, rows: Array) -> list[Measurement]:
        fields = {name: rows[name].tolist() for name in WHOLE}
        for name in REAL:
            kind = int if name.endswith("_bytes") else float
            fields[name] = [kind(x) if x == x else None for x in rows[name].tolist()]
        numbers = rows["outcome"].tolist()
        fields |= {name: [each[n] for n in numbers] for name, each in self.outcomes.items()}
        return list(map(Measurement, *(fields[name] for name in Measurement._fields)))
