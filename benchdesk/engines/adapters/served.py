"""What the clients of all servers share: starting one, or knowing that it is not ours."""

import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.protocol import Status, StepError
from benchdesk.errors import BenchdeskError
from benchdesk.process import network
from benchdesk.process.meters import Meter
from benchdesk.process.serve import scratch
from benchdesk.process.server import Server, find_program

Options = dict[str, Any]
NO_CONSENT = "benchdesk did not start this server, and may not delete or change its data."
_LAST_BREATH_SECONDS = 0.5  # a connection closes a moment before its process is seen to end


def program_of(options: Options) -> str:
    """The program that is started, or nothing where an address names a running server."""
    if options.get("url") or options["host"]:
        return ""
    return str(next(iter(options["command"]), options.get("konclude", "")))


def url_of(options: Options, port: int | None = None) -> str:
    host = options["host"] or network.LOOPBACK
    host = f"[{host}]" if ":" in host else host
    path = "/" + options.get("path", "").removeprefix("/")
    return str(options["url"] or f"http://{host}:{port or options['port'] or 80}{path}")


def endpoint(options: Options, url: str, name: str) -> str:
    """Where a SPARQL server whose queries go to `url` takes an update, a file or a reset."""
    if given := options[f"{name}-url"]:
        return urljoin(url, str(given).replace("$url", url))
    if url.endswith("/query") and name != "reset":
        return urljoin(url, name)
    return url if name == "update" else ""


def may_change(options: Options) -> bool:
    return bool(program_of(options) or options["may-clear"])


class ServerAdapter(Adapter):
    def __init__(self, options: Options, memory: int | None) -> None:
        super().__init__(options, memory)
        self.ours = bool(program_of(options))
        self.server: Server | None = None
        self.meter = Meter()
        self.wants_private_network = self.ours and not (
            options["loopback"] or options["may-expose"]
        )

    @property
    def may_listen(self) -> bool:
        return not self.wants_private_network or self.options["private-network"]

    def executable(self) -> str:
        name = program_of(self.options)
        if found := find_program(name, Path(self.options["folder"])):
            return found
        raise BenchdeskError(f"There is no program {name}.")

    def reach(self) -> int:
        """Start the server if it is ours, and return its port."""
        if not self.ours:
            return int(self.options["port"] or 0)
        port, second = network.free_ports(2)
        port = self.options["port"] or port
        config = scratch() / "server.ini"
        places = {"port": port, "scratch": scratch(), "folder": self.options["folder"]}

        def filled(text: str) -> str:
            return string.Template(text).safe_substitute(places, config=config, port2=second)

        config.write_text(filled(self.options["config"]), "utf-8")
        self.launch([filled(word) for word in self.options["command"][1:]], [port])
        return int(port)

    def launch(self, arguments: Sequence[str], ports: Sequence[int]) -> None:
        if not self.may_listen:
            raise BenchdeskError(
                "Anyone on the network could reach this server, and this system cannot prevent it. "
                "Set loopback: true if its command keeps it to 127.0.0.1, or may-expose: true."
            )
        self.server = Server([self.executable(), *arguments], scratch(), ports)
        self.meter = self.server.meter
        confined = self.options["private-network"] or self.options["may-expose"]
        if not confined and (exposed := self.server.exposed()):
            raise BenchdeskError(
                f"{self.server.name} listens on {exposed[0]}, beyond loopback. Remove "
                "loopback: true, and it gets a network of its own."
            )

    def require_consent(self) -> None:
        if not may_change(self.options):
            raise BenchdeskError(f"{NO_CONSENT} To allow it, set may-clear: true.")

    def lost(self, error: object) -> StepError:
        ending = self.server.ending(_LAST_BREATH_SECONDS) if self.server else ""
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        return StepError(Status.CRASHED, ending or f"The connection to the server failed: {cause}.")
