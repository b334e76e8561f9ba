"""Install on a host the packages that an engine needs, in the versions that are installed here."""

import ast
import re
import sys
import threading
from collections.abc import Callable, Iterator
from importlib import metadata

from benchdesk.engines.model import Engine
from benchdesk.engines.protocol import Status
from benchdesk.engines.remote.ssh import SshLink
from benchdesk.engines.session import Session
from benchdesk.errors import BenchdeskError
from benchdesk.paths import PACKAGE


def set_up(
    engine: Engine, progress: Callable[[str], None], stop: threading.Event
) -> dict[str, object]:
    """Make the engine's host ready for it, start it once, and return the host's description.

    Raises `BenchdeskError` with the cause, or `StoppedError`. It is safe to do again.
    """
    if not (host := engine.get("ssh")):
        raise BenchdeskError(f"{engine.name} has no SSH host. Fill in its field ssh.")
    progress(f"Connecting to {host}")
    link = SshLink(host, engine.get("remote-python"), stop)
    try:
        link.call({"do": "install", "requirements": requirements(engine)}, progress)
    finally:
        link.close()
    progress(f"Starting {engine.name} on {host}")
    session = Session(engine, stop, None)
    try:
        outcome = session.start()
    finally:
        session.close()
    if outcome.status != Status.OK or session.machine is None:
        raise BenchdeskError(outcome.message)
    return session.machine


def requirements(engine: Engine) -> list[str]:
    """Read from the adapter's own imports, so that a new kind of engine needs no list."""
    modules = {"psutil", *re.findall(r"'package:(\w+)/", repr(dict(engine.values)))}
    pending, seen = [engine.kind.adapter.partition(":")[0]], set()
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            if name.partition(".")[0] == "benchdesk":
                pending += _imports(name)
            else:
                modules.add(name.partition(".")[0])
    owners = metadata.packages_distributions()
    needed = {owner for name in modules - sys.stdlib_module_names for owner in owners.get(name, ())}
    return sorted(f"{name}=={metadata.version(name)}" for name in needed)


def _imports(module: str) -> Iterator[str]:
    file = PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    for node in ast.walk(ast.parse(file.read_bytes() if file.is_file() else "")):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
