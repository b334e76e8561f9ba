"""Start a cluster's scheduler, or one of its workers. Both speak TLS only."""

import asyncio
import ipaddress
import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchdesk.errors import BenchdeskError
from benchdesk.run.cluster import relay, ticket

LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 0.5
# Left alone, Dask samples its own stack a hundred times a second, beside what is being timed.
_SETTINGS = {
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}
_NO_DASHBOARD = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
Say = Callable[[str], None]


def start(file: Path, host: str, port: int, stop: threading.Event, say: Say) -> None:
    """Be the scheduler until `stop`. `host` is the name by which the others reach this machine."""
    distributed = ticket.dask()
    if file.exists():  # so that the copies on the other machines stay good
        old = ticket.read(str(file))
        was = distributed.comm.get_address_host_port(old.address)
        host, port = host or was[0], port or was[1]
    else:
        made = distributed.Security.temporary()
        old = ticket.Ticket("", made.tls_scheduler_cert, made.tls_scheduler_key)
    host = host or LOOPBACK

    def listening(scheduler: Any) -> None:
        name = f"[{host}]" if ":" in host else host
        new = old._replace(address=f"tls://{name}:{scheduler.port}")
        ticket.write(file, new)
        say(f"The cluster is at {new.address}, and {file} is the key to it.")

    def scheduler() -> Any:
        where = {"host": _interface(host), "port": port, "protocol": "tls"}
        return distributed.Scheduler(**where, security=old.security(), **_NO_DASHBOARD)

    _serve(scheduler, listening, stop, f"A cluster cannot be started on {host}")


def _interface(host: str) -> str:
    """At home, a machine's own name often means loopback, where nobody else could reach it."""
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        return LOOPBACK if host.lower() == "localhost" else "0.0.0.0"


def join(file: Path, name: str, stop: threading.Event, say: Say) -> None:
    """Be a worker until `stop`, or until the scheduler ends."""
    distributed, found = ticket.dask(), ticket.read(str(file))
    if not found.key:
        raise BenchdeskError(f"Join a scheduler that you started yourself with: dask worker {file}")
    if name:
        os.environ[relay.NAME_VARIABLE] = name

    def worker() -> Any:
        return distributed.Worker(
            found.address,
            host=distributed.utils.get_ip(*distributed.comm.get_address_host_port(found.address)),
            protocol="tls",
            security=found.security(),
            nthreads=1,
            memory_limit=0,
            death_timeout=20,
            **_NO_DASHBOARD,
        )

    joined = f"{relay.identify()[1]} has joined the cluster at {found.address}."
    _serve(worker, lambda _: say(joined), stop, f"The cluster at {found.address} cannot be joined")


def _serve(
    make: Callable[[], Any], ready: Callable[[Any], None], stop: threading.Event, failure: str
) -> None:
    import dask

    async def serve() -> None:
        async with make() as node:
            ready(node)
            finished = asyncio.ensure_future(node.finished())
            while not (stop.is_set() or finished.done()):
                await asyncio.wait([finished], timeout=_POLL_SECONDS)

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with dask.config.set(_SETTINGS):
            asyncio.run(serve())
    except (OSError, RuntimeError, OverflowError) as error:
        cause = str(error.__cause__ or error).rstrip(".")
        raise BenchdeskError(f"{failure}: {cause}.") from error
