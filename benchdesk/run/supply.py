"""What each engine is sent for each sequence. It is prepared when first needed, and untimed."""

import threading
import time
from collections.abc import Iterable

from benchdesk.engines.protocol import Outcome, Request
from benchdesk.inputs.preparer import Preparer, Source
from benchdesk.run.expected import Expectations
from benchdesk.run.job import Job
from benchdesk.run.lane import Requests
from benchdesk.run.recorder import Recorder
from benchdesk.run.requests import Translator
from benchdesk.run.schedule import Turn


class Supply:
    def __init__(
        self, job: Job, recorder: Recorder, expected: Expectations, stop: threading.Event
    ) -> None:
        self._job, self._recorder, self._expected = job, recorder, expected
        self.recognise = expected.recognise
        self._preparer = Preparer(stop, steady=True)
        self._translator = Translator(self._preparer, job.benchmark.folder, self._used)
        self._requests: dict[tuple[int, int], Requests] = {}
        self._read: dict[str, str] = {}
        self._lock = threading.Lock()

    def requests(self, turn: Turn) -> Requests:
        """Made once, so that every repetition gets the same bytes whatever becomes of the file."""
        key = (turn.sequence, turn.engine)
        if key not in self._requests:
            with self._lock:
                self._requests[key] = self._prepare(turn)
                if len(self._requests) == len(self._job.sequences) * len(self._job.engines):
                    self.close()
        return self._requests[key]

    def _prepare(self, turn: Turn) -> Requests:
        engine, sequence = self._job.engines[turn.engine], self._job.sequences[turn.sequence]
        what = f"{sequence[0].input or 'steps'} for {engine.name}"
        self._recorder.say(f"Preparing {what}", sequence[0].path)
        began = time.monotonic()
        self._read = {}
        requests = self._translator.translate(sequence, engine)
        self._expected.store(sequence, engine.abilities.infers, self._read)
        self._recorder.writer.add_sent(
            (turn.engine, action.index, request.argument)
            for action, request in zip(sequence, requests, strict=True)
            if isinstance(request, Request)
            and action.task != "load"
            and request.argument != action.argument
        )
        if given := {each.syntax for each in requests if not isinstance(each, Outcome)} - {""}:
            what = f"prepare {sequence[0].input} as {', '.join(sorted(given))}"
            self._recorder.event(engine.name, what, time.monotonic() - began)
        return requests

    def _used(self, sources: Iterable[Source]) -> None:
        for source in sources:
            self._read[source.path] = source.sha256
            self._recorder.used([source])

    def close(self) -> None:
        self._preparer.close()
