"""A child's end of the conversation: one JSON object on each line, in and out."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable
from io import BufferedReader, BufferedWriter
from pathlib import Path
from typing import Any, NoReturn

from benchdesk.process import orphans

Message = dict[str, Any]
Send = Callable[[Message], None]
SCRATCH_VARIABLE = "BENCHDESK_SCRATCH"
# Reasoners and parsers recurse deeply, and a JVM keeps only 1 MiB of the main thread's stack.
_STACK_BYTES = 128 << 20
_UNWRITABLE = contextlib.suppress(OSError, ValueError)  # an output may be full, or closed
_replies: list[BufferedWriter] = []
_enclosed: Message = {}
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


def encode(message: Message) -> bytes:
    return (_to_json(message) + "\n").encode()


def decode(line: bytes) -> Message:
    return dict(_from_json(line.decode())[0])


def scratch() -> Path:
    """A folder that is removed when this process ends, however it ends."""
    return Path(os.environ[SCRATCH_VARIABLE])


def notify(message: Message) -> None:
    """Tell the owner something ahead of the reply."""
    _replies[-1].write(encode(message))
    _replies[-1].flush()


def enclose(message: Message) -> None:
    """Tell it as part of a reply that is about to follow, which spares waking it twice."""
    _enclosed.update(message)


def claim_streams() -> tuple[BufferedReader, BufferedWriter]:
    """This process's standard input and output, for the conversation alone."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # Whatever an engine prints or reads must not touch the conversation.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return requests, replies


def serve(handle: Callable[[Message, Send], Message]) -> NoReturn:
    """Answer each request with what `handle` returns, until the owner hangs up."""
    requests, replies = claim_streams()
    _replies.append(replies)

    def loop() -> None:
        for line in requests:
            reply = handle(decode(line), notify)
            with _UNWRITABLE:
                sys.stdout.flush()
            notify(reply | _enclosed)
            _enclosed.clear()
        orphans.end()
        os._exit(0)

    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=loop)
    thread.start()
    threading.stack_size(0)
    thread.join()
    orphans.end()
    os._exit(1)
