"""Any server with the SPARQL 1.1 Protocol and, for loading, the Graph Store Protocol."""

import base64
import contextlib
import ssl
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from time import perf_counter
from typing import Any

import httpx

from benchdesk.answers.answer import Answer, size
from benchdesk.engines import passwords
from benchdesk.engines.adapters import sparql_results as results
from benchdesk.engines.adapters.first_row import FirstRow
from benchdesk.engines.adapters.served import ServerAdapter, endpoint, may_change, url_of
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError
from benchdesk.process import network
from benchdesk.process.clock import Clock

_MEDIA = {
    "ntriples": "application/n-triples",
    "turtle": "text/turtle",
    "rdfxml": "application/rdf+xml",
}
_JSON = "application/sparql-results+json"
_WRITING = {"load", "update", "command"}


class _Upload:
    """A file's bytes, which can be sent again when the server asks for a password."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        with self._file.open("rb") as stream:
            while block := stream.read(1 << 20):
                yield block


class _Download(httpx.SyncByteStream):
    """A reply's bytes, with the time at which each block came."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._blocks: list[tuple[int, float]] = []

    def __iter__(self) -> Iterator[bytes]:
        for block in self._stream:
            self._blocks.append((len(block), perf_counter()))
            yield block

    def close(self) -> None:
        self._stream.close()

    def arrival(self, count: int) -> float:
        """That of the first `count` bytes."""
        ends = list(accumulate(size for size, _ in self._blocks))
        return self._blocks[bisect_left(ends, count)][1]


class SparqlAdapter(ServerAdapter):
    def start(self) -> None:
        self.address = url = url_of(self.options, self.reach())
        self._update_url, self._store_url, self._reset_url = (
            endpoint(self.options, url, name) for name in ("update", "store", "reset")
        )
        self._graph = self.options["graph"]
        self._secrets: list[str] = []
        self._first = FirstRow()
        setup = self.options["inference-setup"] if self.options["inference"] else ""
        self._rules = setup.replace("$graph", self._graph)
        self._client = httpx.Client(
            verify=ssl.create_default_context(cafile=self.options["ca-file"] or None),
            timeout=httpx.Timeout(None, connect=10),
            limits=httpx.Limits(keepalive_expiry=None),
            headers={"Accept-Encoding": "identity"},
            trust_env=False,  # a proxy would be in the times, and would see the password
        )
        self._sign_in()
        self._banner = self._ask("ASK {}").headers.get("server", "")
        if self.ours and self._writes and not self.options["may-clear"] and self._size():
            raise BenchdeskError(
                "The server started with data in it. If that may be deleted, set may-clear: true."
            )

    @property
    def _writes(self) -> bool:
        """A benchmark that only asks is about the data that the server has."""
        return not _WRITING.isdisjoint(self.options["planned"])

    def _sign_in(self) -> None:
        user, scheme = self.options["user"], self.options["auth"]
        if not user:
            return
        # A server of our own is new, and its first account still has its name for a password.
        found = user if self.ours else passwords.find(self.address, user)
        if not found:
            raise BenchdeskError(
                f"There is no password for {user}. Store it in the keyring from the engine's "
                f"settings, or set {passwords.variable(self.address)}."
            )
        if not self.ours:
            self._secrets = [base64.b64encode(f"{user}:{found}".encode()).decode(), found]
        if scheme == "bearer":
            self._client.headers["Authorization"] = f"Bearer {found}"
        else:
            self._client.auth = (httpx.DigestAuth if scheme == "digest" else httpx.BasicAuth)(
                user, found
            )

    def version(self) -> str:
        """The header's first product, which is of no use without its name: it may be a proxy."""
        product = "".join(self._banner.split()[:1])
        return product.partition("/")[2] if self.ours else product

    def _hidden(self, text: str) -> str:
        """A server's error page may quote the request's headers."""
        for secret in self._secrets:
            text = text.replace(secret, "…")
        return text

    def _send(
        self,
        method: str,
        url: str | httpx.URL,
        clock: Clock | None = None,
        *,
        changes: bool = False,
        **parts: Any,
    ) -> httpx.Response:
        """Where it `changes` the data, making the rules anew is part of the work."""
        if clock:
            # This opens the connection and renews the digest's nonce, off the clock.
            connection = self._ask("ASK {}").extensions["network_stream"].get_extra_info("socket")

            def trace(event: str, _: object) -> None:
                if event == "http11.receive_response_headers.started":
                    with contextlib.suppress(OSError):  # the server has closed that connection
                        network.acknowledge_at_once(connection)

            parts["extensions"] = {"trace": trace}
        request = self._client.build_request(method, url, **parts)
        try:
            with clock or contextlib.nullcontext():
                self._first.begin()
                with contextlib.closing(self._client.send(request, stream=True)) as response:
                    response.stream = self._download = _Download(response.stream)
                    response.read()
                if changes and self._rules and response.is_success:
                    self._ask(self._rules)
        except httpx.HTTPError as error:
            raise self.lost(self._hidden(str(error))) from None
        if not response.is_success:
            said = " ".join(self._hidden(response.text).split())[:600]
            raise BenchdeskError(f"The server says: {response.status_code} {said}".strip())
        if clock and response.history and "content" in parts:
            raise BenchdeskError("The server had the file sent twice, so the time would be wrong.")
        results.refuse_partial(response.headers)
        return response

    def _ask(self, text: str, clock: Clock | None = None, accept: str = _JSON) -> httpx.Response:
        form = {"query": text} | ({"default-graph-uri": self._graph} if self._graph else {})
        return self._send("POST", self.address, clock, data=form, headers={"Accept": accept})

    def _tell(self, text: str, clock: Clock | None = None) -> None:
        self.require_consent()
        form = {"update": text} | ({"default-graph-uri": self._graph} if self._graph else {})
        self._send("POST", self._update_url, clock, changes=True, data=form)

    def _size(self) -> int:
        named = "" if self._graph else " UNION { GRAPH ?g { ?s ?p ?o } }"
        counted = self._ask(f"SELECT (COUNT(*) AS ?n) WHERE {{ {{ ?s ?p ?o }}{named} }}")
        return int(counted.json()["results"]["bindings"][0]["n"]["value"])

    def reset(self) -> None:
        if may_change(self.options) and self._writes:
            self._tell(f"DROP SILENT GRAPH <{self._graph}>" if self._graph else "DROP SILENT ALL")
            if left := self._size():
                raise BenchdeskError(f"The server was told to clear, and has {left} triples left.")
        if self._reset_url:
            self._send("GET", self._reset_url)

    def load(self, request: Request, clock: Clock) -> Answer:
        self.require_consent()
        file = Path(request.argument)
        if self._store_url:
            url = httpx.URL(self._store_url)
            url = url.copy_add_param("graph", self._graph) if self._graph else url
            if not url.query:
                url = url.copy_with(query=b"default")
            length = str(file.stat().st_size)
            headers = {"Content-Type": _MEDIA[request.syntax], "Content-Length": length}
            self._send("POST", url, clock, changes=True, content=_Upload(file), headers=headers)
        else:
            triples = file.read_text("utf-8") + "\n"
            within = f"GRAPH <{self._graph}> {{\n{triples}}}" if self._graph else triples
            self._tell(f"INSERT DATA {{\n{within}}}", clock)
        if not (count := self._size()):
            raise BenchdeskError("The server took the file, but queries see nothing of it.")
        return size(count)

    def update(self, request: Request, clock: Clock) -> Answer:
        self._tell(request.argument, clock)
        return size(self._size())

    def optimise(self, request: Request, clock: Clock) -> Answer:
        self._tell(request.argument, clock)
        return Answer()

    def query(self, request: Request, clock: Clock) -> Answer:
        triples = request.detail == "graph"
        reply = self._ask(request.argument, clock, _MEDIA["ntriples"] if triples else _JSON)
        answer = (results.graph if triples else results.solutions)(reply.content)
        if answer.count and reply.num_bytes_downloaded == len(reply.content):  # not compressed
            end = results.first_row_end(reply.content, triples=triples)
            self._first.arrived(self._download.arrival(end))
        return self._first.noted(answer)
