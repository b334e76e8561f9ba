import os
import random
import threading

import pytest

from benchdesk.process import lines


@pytest.mark.parametrize("threaded", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_lines_come_whole_however_they_are_cut(monkeypatch, threaded, seed):
    if threaded:  # as on macOS and Windows
        monkeypatch.setattr(lines, "_Polled", lines._Threaded)
    chance = random.Random(seed)
    sizes = [chance.choice((0, 1, 50, 70_000)) for _ in range(30)]
    sent = [bytes(chance.choices(b"a\r\x0b\xff", k=size)) + b"\n" for size in sizes] + [b"cut off"]
    source, sink = os.pipe()

    def write():
        rest = b"".join(sent)
        while rest:
            rest = rest[os.write(sink, rest[: chance.choice((1, 7, 5000, 200_000))]) :]
        os.close(sink)

    reader = lines.Lines(os.fdopen(source, "rb", 0))
    assert reader.next(0.001) is None and not reader.pending
    threading.Thread(target=write).start()
    received = []
    while not received or received[-1].endswith(b"\n"):
        if (line := reader.next(5)) is not None:
            received.append(line)
    reader.close()
    assert received == sent
