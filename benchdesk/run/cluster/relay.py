"""What runs inside a Dask worker: it only passes bytes to and from benchdesk's agent.

These functions travel by value, and import nothing of benchdesk.
"""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

NAME_VARIABLE = "BENCHDESK_MACHINE"
_WATCH_SECONDS = 0.5
_KEEP_SECONDS = 60  # for the last words of an agent to be fetched


def identify() -> tuple[str, str, int]:
    """What tells this machine from any other, its name, and its memory."""
    import psutil

    name = identity = os.environ.get(NAME_VARIABLE, "")
    with contextlib.suppress(OSError):  # the same in all the containers of a host
        identity = identity or Path("/proc/sys/kernel/random/boot_id").read_text()
    host = socket.gethostname()
    return identity or host, name or host, psutil.virtual_memory().total


def lease() -> bool:
    """Dask keeps this result just as long as the client that asked for it is alive."""
    return True


async def start(key: str, code: str, leased: str, dask_worker: Any) -> None:
    loop = asyncio.get_running_loop()
    chunks: asyncio.Queue[bytes | str] = asyncio.Queue()
    errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by the reader)
    pipe = subprocess.PIPE
    process: Any = subprocess.Popen(
        [sys.executable, "-I", "-c", code], stdin=pipe, stdout=pipe, stderr=errors
    )
    agents = vars(dask_worker).setdefault("benchdesk_agents", {})
    agents[key] = process, chunks

    def read() -> None:
        with process.stdout, errors, contextlib.suppress(RuntimeError):  # the loop has ended
            while chunk := process.stdout.read1(1 << 22):
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)
            process.wait()
            errors.seek(0)
            said = errors.read(1 << 20).decode(errors="replace")
            loop.call_soon_threadsafe(chunks.put_nowait, said)

    def watch() -> None:
        if process.returncode is None and leased in dask_worker.data:
            loop.call_later(_WATCH_SECONDS, watch)
        else:
            loop.run_in_executor(None, _send, process, b"")
            loop.call_later(_KEEP_SECONDS, agents.pop, key)

    threading.Thread(target=read, daemon=True).start()
    watch()


def _send(process: Any, data: bytes) -> None:
    with contextlib.suppress(OSError, ValueError):  # the reader tells of the agent's end
        if data:
            process.stdin.write(data)
            process.stdin.flush()
        else:
            process.stdin.close()


async def write(key: str, data: bytes, dask_worker: Any) -> None:
    """No data ends the agent's input, upon which it ends its engine and itself."""
    await asyncio.to_thread(_send, dask_worker.benchdesk_agents[key][0], data)


async def read(key: str, dask_worker: Any) -> bytes | str:
    """Output, of which a heartbeat makes sure; or, as text, the errors of an agent that ended."""
    chunks: asyncio.Queue[bytes | str] = dask_worker.benchdesk_agents[key][1]
    first = await chunks.get()
    parts = []
    while isinstance(first, bytes):
        parts.append(first)
        if chunks.empty():
            return b"".join(parts)
        first = chunks.get_nowait()
    if not parts:
        return first
    chunks.put_nowait(first)
    return b"".join(parts)
