"""The far end. It supervises a worker there, so that no time and no limit involves the link."""

import contextlib
import importlib.util
import os
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchdesk.engines.protocol import Outcome, Request
from benchdesk.engines.remote.store import Store
from benchdesk.errors import BenchdeskError
from benchdesk.process import system
from benchdesk.process.serve import Message, claim_streams
from benchdesk.process.wire import Wire

if TYPE_CHECKING:
    from benchdesk.engines.supervisor import Supervisor

_WATCH_SECONDS = 0.25
_NOT_SET_UP = "This engine is not set up there: {} is missing. Set the host up for it."


class Agent:
    def __init__(self, root: Path, environment: Path, silence: float) -> None:
        self._environment, self._store = environment, Store(root)
        self._stop = threading.Event()
        self._requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._wire = Wire(*claim_streams(), silence, self._requests.put, self._end)
        self._supervisor: Supervisor | None = None
        self._installer: subprocess.Popen[str] | None = None
        self._claim: object = None

    def serve(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._end())
        self._wire.send({"home": str(Path.home())})
        try:
            while request := self._requests.get():
                self._wire.send(self._answer(request))
        finally:
            if self._supervisor:
                self._supervisor.close()
            self._store.close()

    def _watch(self) -> None:
        while not self._wire.lost:
            time.sleep(_WATCH_SECONDS)
        self._end()

    def _end(self) -> None:
        self._stop.set()
        self._requests.put({})
        if self._installer:
            system.kill_group(self._installer.pid)

    def _answer(self, request: Message) -> Message:
        try:
            return dict(getattr(self, request.pop("do"))(**request))
        except BenchdeskError as error:
            return {"error": str(error)}
        except OSError as error:
            return {"error": f"{error.filename or 'A file'}: {error.strerror}."}

    def claim(self) -> Message:
        """Keep other runs off this machine for as long as this agent lives."""
        from benchdesk.process import exclusive, machine

        if self._claim is None and (claim := exclusive.Claim()).take():
            self._claim = claim
        return {"claimed": self._claim is not None, "machine": machine.describe()}

    def find(self, digest: str, suffix: str) -> Message:
        return {"file": str(self._store.find(digest, suffix) or "")}

    def append(self, piece: str, first: bool) -> Message:
        self._store.append(piece, first)
        return {}

    def keep(self, digest: str, suffix: str) -> Message:
        return {"file": str(self._store.keep(digest, suffix))}

    def place(self, file: str, name: str, executable: bool) -> Message:
        return {"file": str(self._store.place(Path(file), name, executable))}

    def start(self, adapter: str, options: dict[str, Any], memory: int | None) -> Message:
        if importlib.util.find_spec("psutil") is None:
            raise BenchdeskError(_NOT_SET_UP.format("psutil"))
        from benchdesk.engines.supervisor import Supervisor
        from benchdesk.process import machine

        supervisor = self._supervisor = Supervisor(self._stop, memory)
        outcome = supervisor.start(adapter, options)
        if outcome.message.startswith("ModuleNotFoundError") and not options["python"]:
            raise BenchdeskError(_NOT_SET_UP.format(outcome.message.rpartition(" ")[2].strip("'")))
        facts = {"version": supervisor.version, "address": supervisor.address}
        return {**self._report(outcome), **facts, "machine": machine.describe()}

    def housekeeping(self, what: str) -> Message:
        assert self._supervisor is not None
        return self._report(self._supervisor.housekeeping(what))

    def perform(self, request: list[Any], timeout: float, body: bool) -> Message:
        assert self._supervisor is not None
        os.utime(self._store.work)  # still in use
        asked = Request(*request)._replace(folder=str(self._store.work))
        return self._report(self._supervisor.perform(asked, timeout, body))

    def _report(self, outcome: Outcome) -> Message:
        assert self._supervisor is not None
        fields = {**vars(outcome), "answer": vars(outcome.answer)}
        return {"outcome": fields, "alive": self._supervisor.alive}

    def glance(self, what: str) -> Message:
        if self._supervisor is None:  # its jars are still on their way
            return {"glance": what, "usage": (0, 0.0), "log": "", "alive": True}
        usage = self._supervisor.usage()
        log = self._supervisor.take_log() if what == "log" else ""
        return {"glance": what, "usage": usage, "log": log, "alive": self._supervisor.alive}

    def install(self, requirements: list[str]) -> Message:
        """Into an environment of benchdesk's own, with the host's own pip settings."""
        folder = self._environment
        if not (folder / "ready").exists():
            self._wire.send({"progress": "Making a Python environment"})
            self._run([sys.executable, "-m", "venv", "--clear", str(folder)])
        pip = [str(folder / "bin" / "python"), "-m", "pip", "--disable-pip-version-check"]
        self._run([*pip, "install", "--no-input", "--progress-bar=off", *requirements])
        (folder / "ready").touch()
        return {}

    def _run(self, command: list[str]) -> None:
        lines: list[str] = []
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            **system.detached(),
        ) as process:
            self._installer = process
            if self._stop.is_set():
                self._end()
            assert process.stdout is not None
            for line in filter(None, map(str.strip, process.stdout)):
                lines.append(line)
                self._wire.send({"progress": line})
        self._installer = None
        if process.returncode:
            raise BenchdeskError(f"The set-up failed. {' '.join(lines[-6:])[-800:]}")


def main() -> None:
    root, environment, silence = sys.argv[1:]
    try:
        Agent(Path(root), Path(environment), float(silence)).serve()
    except Exception:  # also how a step ends when the link is lost
        with contextlib.suppress(OSError):
            traceback.print_exc()
    os._exit(0)  # a thread is still reading
