"""A process that answers in the place of the one that started it. Standard library only."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence

from benchdesk.process.serve import Message, Send, encode
from benchdesk.process.system import describe_exit


class Relay:
    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def call(self, request: Message, send: Send) -> Message:
        """Its reply, which is the message that has a status. Those before it are passed on."""
        assert self._process.stdin is not None and self._process.stdout is not None
        self._process.stdin.write(encode(request))
        self._process.stdin.flush()
        for line in self._process.stdout:
            if "status" in (message := dict(json.loads(line))):
                return message
            send(message)
        print(f"The inner worker {describe_exit(self._process.wait())}.", file=sys.stderr)
        os._exit(1)
