"""A run in a process of its own, so that drawing the window cannot slow it or be slowed by it.

It reads one line, the order, and reports on its output. The end of its input stops it, so it
also stops when the window dies.
"""

import json
import os
import sys
import threading
import time
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.plan import reader
from benchdesk.process.serve import Message, encode
from benchdesk.run import runner
from benchdesk.run.job import make_job

REPORT_SECONDS = 0.25


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    stop, over = threading.Event(), threading.Event()
    latest: list[tuple[runner.Progress, float]] = []

    def send(message: Message) -> None:
        try:
            os.write(sys.stdout.fileno(), encode(message))
        except OSError:
            stop.set()

    def listen() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    def report() -> None:
        while not over.wait(REPORT_SECONDS):
            for progress, since in latest[-1:]:
                send({"progress": progress, "elapsed": time.monotonic() - since})

    def note(progress: runner.Progress) -> None:
        latest[:] = [(progress, time.monotonic())]

    threading.Thread(target=listen, daemon=True).start()
    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        job = make_job(*reader.parse(order["text"], Path(order["path"])))
        ending = {"state": runner.run(job, Path(order["out"]), stop, note)}
    except BenchdeskError as error:
        ending = {"state": "failed", "error": str(error)}
    over.set()
    reporter.join()
    send(ending)
