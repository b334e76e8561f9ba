"""What every adapter has.

The worker calls `start`, `version` and `reset`, then one method for each step, named after the
step's kind: `def classify(self, request, clock) -> Answer`. That method puts the engine's work,
lazy work included, inside one `with clock:`, and reads the answer out after it.
"""

import gc
import shlex
from functools import lru_cache
from typing import Any

from benchdesk.answers.answer import Answer
from benchdesk.engines.adapters import commands
from benchdesk.engines.protocol import Request, Status
from benchdesk.process.clock import Clock

NO_ANSWER = Answer()


class Adapter:
    works_in_background = False  # so the runner waits for it to go quiet before the next engine
    address = ""  # where the server that it started listens

    def __init__(self, options: dict[str, Any], memory: int | None) -> None:
        self.options, self.memory = options, memory

    def start(self) -> None:
        """Get ready, so that no step pays for starting up."""

    def version(self) -> str:
        return ""

    def reset(self) -> None:
        """Forget all data, and collect the garbage so that no later step pays for it."""
        gc.collect()

    def diagnose(self, error: BaseException) -> tuple[Status, str]:
        status = Status.OUT_OF_MEMORY if isinstance(error, MemoryError) else Status.ERROR
        return status, f"{type(error).__name__}: {' '.join(str(error).split())[:600]}"

    def program(self, request: Request, clock: Clock) -> Answer:
        _command(request.argument, request.folder, self.address, self.memory).run(read_out=False)
        return NO_ANSWER


@lru_cache(64)
def _command(line: str, folder: str, address: str, memory: int | None) -> commands.Command:
    words = shlex.split(line)
    server = commands.server_variables(address, words)
    exported = {f"BENCHDESK_{name.upper()}": value for name, value in server.items()}
    return commands.Command(commands.fill(words, server), folder, memory, variables=exported)
