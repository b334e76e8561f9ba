"""Download the imports that are not on disk. Only ever called because the user asked."""

import hashlib
import threading
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import home, replacing
from benchdesk.process.child import StoppedError

MAX_BYTES = 4 << 30
_ACCEPT = "application/rdf+xml, text/turtle;q=0.9, application/owl+xml;q=0.8, */*;q=0.1"


FETCH_ADVICE = "or have it downloaded: benchdesk inspect --fetch FILE"


class MissingImportError(BenchdeskError):
    def __init__(self, message: str, iri: str) -> None:
        super().__init__(message)
        self.iri = iri


def place_of(iri: str) -> Path:
    """Where the copy is kept, for every benchmark of this user."""
    return home("imports", hashlib.sha256(iri.rstrip("#/").encode()).hexdigest()[:24] + ".owl")


def fetch(iri: str, stop: threading.Event) -> None:
    import httpx

    try:
        with (
            replacing(place_of(iri)) as scratch,
            httpx.stream(
                "GET", iri, headers={"Accept": _ACCEPT}, follow_redirects=True, timeout=20
            ) as reply,
        ):
            reply.raise_for_status()
            with scratch.open("wb") as stream:
                for block in reply.iter_bytes():
                    stream.write(block)
                    if stop.is_set():
                        raise StoppedError
                    if stream.tell() > MAX_BYTES:
                        raise BenchdeskError(f"{iri} is over {MAX_BYTES >> 30} GiB.")
            if "html" in reply.headers.get("content-type", ""):
                raise BenchdeskError(f"{iri} leads to a web page, not to an ontology.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise BenchdeskError(f"{iri} cannot be fetched: {str(error).splitlines()[0]}") from error
