"""A program whose size is known, on Linux."""

import mmap
import os
import sys
import time


def holding(mebibytes, seconds, children=0):
    """The command of a program that grows until it has so much resident, or whose children do.

    They keep it for the same so many seconds, let go of it, and linger.
    """
    return [sys.executable, "-I", "-S", __file__, str(mebibytes), str(seconds), str(children)]


def grow(size):
    with open("/proc/self/statm") as file:  # noqa: PTH123 (pathlib would make it larger)
        held = int(file.read().split()[1]) * mmap.PAGESIZE
    return mmap.mmap(-1, size - held, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | mmap.MAP_POPULATE)


def keep(block, seconds):
    time.sleep(seconds)
    block.close()
    time.sleep(0.1)


def main(size, seconds, children):
    if not children:
        keep(grow(size), seconds)
    waiting, growing = os.pipe()
    for _ in range(children):
        if not os.fork():
            block = grow(size)
            os.close(growing)
            os.read(waiting, 1)  # until the last has grown
            keep(block, seconds)
            os._exit(0)
    os.close(growing)
    for _ in range(children):
        os.wait()


if __name__ == "__main__":
    main(int(sys.argv[1]) << 20, float(sys.argv[2]), int(sys.argv[3]))
