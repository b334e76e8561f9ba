"""The order of a run: round by round, sequence by sequence, with the engines taking turns."""

from collections.abc import Iterator
from typing import NamedTuple


class Turn(NamedTuple):
    warmup: bool
    repetition: int
    sequence: int
    engine: int


def schedule(
    warmups: int, repetitions: int, sequences: int, engines: int, launch: int = 0, done: int = 0
) -> Iterator[Turn]:
    """One launch, after `done` repetitions. Engines alternate, so that drift favours none.

    They take it in turns to go first. Each launch begins with another, since an engine that follows
    itself finds the processor's caches warm, and that must not always be the same one.
    """
    for number in range(warmups + repetitions):
        warmup = number < warmups
        repetition = number + 1 + (0 if warmup else done - warmups)
        for sequence in range(sequences):
            for place in range(engines):
                engine = (place + number + sequence + launch) % engines
                yield Turn(warmup, repetition, sequence, engine)
