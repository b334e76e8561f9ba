"""A Konclude that we start: one process that serves OWLlink and SPARQL, or one for each step."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

from benchdesk.answers import matches, rows
from benchdesk.answers.answer import INCONSISTENT, Answer
from benchdesk.engines.adapters import commands, matching
from benchdesk.engines.adapters import owllink_xml as xml
from benchdesk.engines.adapters.bindings import project
from benchdesk.engines.adapters.owllink import OwlLinkAdapter
from benchdesk.engines.adapters.served import Options, url_of
from benchdesk.engines.protocol import Request, Status, StepError
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.process import network
from benchdesk.process.clock import Clock
from benchdesk.process.serve import scratch
from benchdesk.process.system import describe_exit

_RESULTS = "{http://www.w3.org/2005/sparql-results#}"
# What `Konclude sparqlserver` sets, since two optimisations do not go with query answering.
_FOR_QUERIES = (
    "+=Konclude.Calculation.Querying.ComplexQueryingSupport=true",
    "+=Konclude.Calculation.Optimization.RepresentativePropagation=false",
    "+=Konclude.Calculation.Optimization.SignatureMirroringBlocking=false",
    # Plain patterns need no Rasqal, with which it hangs on some and misses strings with an @.
    "+=Konclude.Answering.RedlandRasqalSPARQLQueryProcessing=false",
)


def adapter(options: Options, memory: int | None) -> OwlLinkAdapter:
    server = KoncludeServer(options, memory)
    if not server.ours or options["command"]:
        return OwlLinkAdapter(options, memory)
    refused = options["private-network"] is False
    return KoncludeOnce(options, memory) if refused or options["mode"] == "cold" else server


class KoncludeServer(OwlLinkAdapter):
    def _arguments(self, *loaders: str, queries: bool) -> list[str]:
        """In place of a command such as `owllinkserver`, which stands for one loader only."""
        return [
            "-ConfigurableCoutLogObserverLoader",
            "-LoggerConfigurationLoader",
            "-DefaultReasonerLoader",
            f"+=Konclude.Calculation.ProcessorCount={self.options['workers']}",
            *(_FOR_QUERIES if queries else ()),
            *(f"+={setting}" for setting in self.options["settings"]),
            *loaders,
        ]

    def start(self) -> None:
        ports = network.free_ports(2)
        ports[0] = self.options["port"] or ports[0]
        loaders = ["-OWLlinkHttpServerLoader", f"+=Konclude.OWLlink.Server.Port={ports[0]}"]
        if queries := "query" in self.options["planned"]:
            loaders += ["-SPARQLHttpServerLoader", f"+=Konclude.SPARQL.Server.Port={ports[1]}"]
        self.launch(self._arguments(*loaders, queries=queries), ports[: 1 + queries])
        self.address, self._sparql = (url_of(self.options, port) for port in ports)
        self._introduce()

    def _loading(self, file: str) -> str:
        # Not a proper file URL, because Konclude does not decode %20.
        return self._on("LoadOntologies", f"<OntologyIRI IRI={quoteattr('file:' + file)}/>")

    def _select(self, text: str, clock: Clock) -> bytes:
        return self._post(self._sparql, text.encode(), clock)

    def query(self, request: Request, clock: Clock) -> Answer:
        self._reasoned = True
        body = self._select(request.argument, clock)
        if not xml.holds(self._ask([self._on("IsKBSatisfiable")])[0]):
            return INCONSISTENT
        try:
            results = ElementTree.fromstring(body).find(f"{_RESULTS}results")
        except ElementTree.ParseError:
            results = None
        if results is None or b"<error" in body:  # an empty reply is how it refuses a query
            raise BenchdeskError("Konclude gave no answer to the query. Its log may say why.")
        return self._qualified(project(request, _bindings(results)))


class KoncludeOnce(KoncludeServer):
    """Konclude's exit status is 0 whatever happens, so it is given OWLlink here too."""

    def __init__(self, options: Options, memory: int | None) -> None:
        super().__init__(options, memory)
        self.wants_private_network = False

    def start(self) -> None:
        self._introduce()

    def _rebuild(self) -> None:
        """Each process builds the knowledge base anew."""

    def _run(self, requests: Sequence[str], clock: Clock | None, query: str = "") -> list[Element]:
        folder = scratch()
        building = [self._on("CreateKB"), *self._changes]
        (folder / "request.xml").write_bytes(xml.message([*building, *requests]))
        (folder / "query.rq").write_text(query, "utf-8")
        for name in ("response.xml", "results.xml"):
            (folder / name).write_bytes(b"")
        loaders = _batch("OWLlink", "request.xml", "response.xml", last=not query)
        loaders += _batch("SPARQL", "query.rq", "results.xml", last=True) if query else []
        command = [self.executable(), *self._arguments(*loaders, queries=bool(query))]
        if clock:
            commands.run(command, str(folder), self.memory)
        else:
            done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE)
            if done.returncode:
                raise StepError(Status.CRASHED, f"Konclude {describe_exit(done.returncode)}.")
            if version := re.search(rb"Version v[\w.-]+", done.stdout):
                self._banner = version[0].decode()
        body = (folder / "response.xml").read_bytes()
        return xml.responses(body, len(building) + len(requests))[len(building) :]

    def _ask(self, requests: Sequence[str], clock: Clock | None = None) -> list[Element]:
        return self._run(requests, clock)

    def _select(self, text: str, clock: Clock) -> bytes:
        self._run([], clock, text)
        return (scratch() / "results.xml").read_bytes()

    def _change(self, request: str, clock: Clock | None) -> None:
        super()._change(request, None)

    def load(self, request: Request, clock: Clock) -> Answer:
        super().load(request, clock)
        return Answer(note="Not timed: Konclude runs once for each step, and reads the file then.")

    def _qualified(self, answer: Answer) -> Answer:
        note = "One run of Konclude, with its start and its reading of the files."
        return replace(super()._qualified(answer), note=note)

    def match(self, request: Request, clock: Clock) -> Answer:
        described, told = xml.descriptions(request.argument, request.detail)
        pairs = matching.pairs(described)
        probes = matching.probes(pairs)

        def read(responses: list[Element]) -> Answer:
            replies = dict(zip(probes, map(xml.holds, responses), strict=True))
            return matching.answer(
                matches.degrees(pairs, lambda asked: map(replies.__getitem__, asked))
            )

        self._changes.append(self._on("Tell", told + xml.probing(probes, described)))
        try:
            return self._reason(self._satisfiable(probes.values()), clock, read)
        finally:
            self._changes.pop()

    def optimise(self, request: Request, clock: Clock) -> Answer:
        raise UnsupportedError("Konclude runs once for each step here, and keeps nothing.")


def _batch(protocol: str, request: str, response: str, *, last: bool) -> list[str]:
    settings = {
        "RequestFile": request,
        "ResponseFile": response,
        "CloseAfterProcessedRequest": str(last).lower(),
        "BlockUntilProcessedRequest": str(not last).lower(),
    }
    given = (f"+Konclude.{protocol}.{name}={value}" for name, value in settings.items())
    return [f"-{protocol}BatchFileLoader", *given]


def _bindings(results: Element) -> Iterator[dict[str, str]]:
    for result in results:
        yield {binding.attrib["name"]: _term(binding[0]) for binding in result}


def _term(element: Element) -> str:
    text, datatype = element.text or "", element.get("datatype", "")
    if xml.tag(element) != "literal":
        return rows.iri(text) if xml.tag(element) == "uri" else rows.blank(text)
    if datatype.endswith("#PlainLiteral"):  # it was told the others as xsd:string
        text, _, language = text.rpartition("@")
        return rows.literal(text, None, language)
    if datatype == rows.XSD + "decimal":  # written as in 1 1/2
        number = sum(Fraction(part) for part in text.lstrip("-").split())
        text = f"{'-' * text.startswith('-')}{Decimal(number.numerator) / number.denominator}"
    return rows.literal(text, datatype, None)
