"""A run in a process of its own, so that drawing the window cannot slow it or be slowed by it.

It reads one line, the order, and reports on its output. Any further input stops it. So does
the end of its input, which means that the window has died.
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
from benchdesk.results import judging
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import make_job
from benchdesk.run.recorder import Progress

REPORT_SECONDS = 0.25


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    stop, over, asked = threading.Event(), threading.Event(), threading.Event()
    latest: list[tuple[Progress, float]] = []

    def send(message: Message) -> None:
        try:
            os.write(sys.stdout.fileno(), encode(message))
        except OSError:
            stop.set()

    def listen() -> None:
        if os.read(sys.stdin.fileno(), 1):
            asked.set()
        stop.set()

    def report() -> None:
        while not over.wait(REPORT_SECONDS):
            for progress, since in latest[-1:]:
                send({"progress": progress, "elapsed": time.monotonic() - since})

    def note(progress: Progress) -> None:
        latest[:] = [(progress, time.monotonic())]

    threading.Thread(target=listen, daemon=True).start()
    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        out, resume = Path(order["out"]), order["resume"]
        if resume:
            from benchdesk.run.resuming import job_of

            job = job_of(open_run(out))
        else:
            job = make_job(*reader.parse(order["text"], Path(order["path"])))
        state = runner.run(job, out, stop, note, cluster=order["cluster"], resume=resume)
        if state == "stopped" and not asked.is_set() and out.exists():
            judging.note(out, {"state": "interrupted"})
        ending = {"state": state}
    except BenchdeskError as error:
        ending = {"state": "failed", "error": str(error)}
    over.set()
    reporter.join()
    send(ending)
