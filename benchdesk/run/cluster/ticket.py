"""The cluster file: where a cluster listens, and the key that lets its holder in."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from benchdesk.errors import BenchdeskError
from benchdesk.paths import read_text, replacing

SUFFIX = ".bencluster"
FORMAT = 1
_MOST_BYTES = 1 << 20
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?[\w.\[\]:-]+:\d{1,5}/?", re.IGNORECASE)


class Ticket(NamedTuple):
    address: str
    certificate: str = ""
    key: str = ""

    def security(self) -> Any:
        """With no key of ours, whatever the user has set up for Dask applies."""
        security = dask().Security
        if not self.key:
            return security()
        pairs = {
            f"tls_{role}_{part}": text
            for role in ("client", "scheduler", "worker")
            for part, text in (("cert", self.certificate), ("key", self.key))
        }
        return security(require_encryption=True, tls_ca_file=self.certificate, **pairs)


def dask() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise BenchdeskError(
            "Clusters need Dask, which is not installed. In benchdesk's folder, run: "
            "pip install '.[cluster]'"
        ) from error
    return distributed


def read(text: str) -> Ticket:
    """From a scheduler's address, or the path of a cluster file."""
    if _ADDRESS.fullmatch(text := text.strip()):
        return Ticket(text.rstrip("/").lower())
    path = Path(text).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise BenchdeskError(
            f"There is no file '{text}', and that is no address such as tcp://host:8786."
        )
    try:
        content = json.loads(read_text(path, _MOST_BYTES))
        if (version := int(content["benchdesk-cluster"])) > FORMAT:
            raise BenchdeskError(f"{path} has format {version}. Open it with a newer benchdesk.")
        ticket = Ticket(*(content[name] for name in Ticket._fields))
        if not (
            _ADDRESS.fullmatch(ticket.address) and "\n" in ticket.certificate and "\n" in ticket.key
        ):
            raise ValueError("its address or its key is missing")
        ticket.security().get_connection_args("client")
    except (ValueError, LookupError, TypeError, OSError, OverflowError, RecursionError) as error:
        raise BenchdeskError(f"{path} is damaged, or is not a cluster file: {error}.") from error
    return ticket


def write(path: Path, ticket: Ticket) -> None:
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_text(json.dumps({"benchdesk-cluster": FORMAT, **ticket._asdict()}, indent=1))
