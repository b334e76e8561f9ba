"""Any OWLlink server, over HTTP. It gets a knowledge base of its own, and no other is touched."""

import contextlib
import http.client
import json
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element

from benchdesk.answers import matches, rows
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.answers.matches import Question
from benchdesk.engines.adapters import matching
from benchdesk.engines.adapters import owllink_xml as xml
from benchdesk.engines.adapters.served import ServerAdapter, url_of
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.process import network
from benchdesk.process.clock import Clock

_CHANGES = ("Tell", "Retract", "LoadOntologies")
_WITHOUT_KB = ("GetDescription", "CreateKB")
# Konclude passes over these without a word.
_IGNORED_BY_KONCLUDE = {b"DLSafeRule": "rules", b"HasKey": "keys"}


class OwlLinkAdapter(ServerAdapter):
    def start(self) -> None:
        self.address = url_of(self.options, self.reach())
        self._introduce()

    def _introduce(self) -> None:
        self._kb, self._exists = f"urn:benchdesk:{uuid.uuid4().hex}", False
        self._doubt = self._banner = ""
        self._changes: list[str] = []  # the requests that built the knowledge base
        self._reasoned = False
        (self._description,) = self._ask(["<GetDescription/>"])
        self._konclude = self._description.get("name") == "Konclude"

    def version(self) -> str:
        if self._konclude and self._banner:  # its description leaves out the build
            return self._banner.split()[1].removeprefix("v")
        found = self._description.find(f"{{{xml.LINK}}}ReasonerVersion")
        parts = {} if found is None else found.attrib
        return ".".join(parts[key] for key in ("major", "minor", "build") if key in parts)

    def reset(self) -> None:
        self._changes, self._doubt = [], ""
        self._rebuild()

    def _rebuild(self) -> None:
        if self._exists:
            self._ask([self._on("ReleaseKB")])
        self._exists, self._reasoned = True, False
        self._ask([self._on("CreateKB"), *self._changes])

    def _on(self, name: str, content: str = "") -> str:
        return f'<{name} kb="{self._kb}">{content}</{name}>'

    def _post(self, url: str, body: bytes, clock: Clock | None) -> bytes:
        """On a connection that is opened before the clock starts, so none can have gone stale."""
        parts = urlsplit(url)
        secure = parts.scheme == "https"
        make = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        try:
            with contextlib.closing(make(parts.netloc)) as connection:
                connection.connect()
                with clock or contextlib.nullcontext():
                    connection.request(
                        "POST", parts.path or "/", body, {"Content-Type": "text/xml"}
                    )
                    network.acknowledge_at_once(connection.sock)
                    response = connection.getresponse()
                    content = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise self.lost(error) from error
        self._banner = response.getheader("Server", "")
        if response.status != 200:
            raise BenchdeskError(f"The server says: {response.status} {response.reason}.")
        return content

    def _ask(self, requests: Sequence[str], clock: Clock | None = None) -> list[Element]:
        body = self._post(self.address, xml.message(requests), clock)
        return xml.responses(body, len(requests))

    def _before_change(self) -> None:
        # Told an assertion after it has reasoned, Konclude forgets the earlier instances.
        if self._konclude and self._reasoned:
            self._rebuild()

    def _loading(self, file: str) -> str:
        return self._on("Tell", xml.axioms(file))

    def load(self, request: Request, clock: Clock) -> Answer:
        self._before_change()
        self._change(self._loading(request.argument), clock)
        self._note_gaps(request.argument)
        return Answer()

    def _note_gaps(self, file: str) -> None:
        if self._konclude:
            content = Path(file).read_bytes()
            for name, what in _IGNORED_BY_KONCLUDE.items():
                if name + b">" in content:
                    self._doubt = f"Konclude ignores the ontology's {what}."

    def stage(self, request: Request, clock: Clock) -> Answer:
        self._changes.append(self._loading(request.argument))
        self._note_gaps(request.argument)
        return matching.STAGED

    def match(self, request: Request, clock: Clock) -> Answer:
        described, told = xml.descriptions(request.argument, request.detail)
        pairs, own, found = matching.pairs(described), self._kb, None
        probes = matching.probes(pairs)
        probing = xml.probing(probes, described)
        self._kb = f"{own}:{uuid.uuid4().hex}"
        changes = [each.replace(own, self._kb, 1) for each in self._changes]

        def ask(questions: list[Question]) -> list[bool]:
            return list(map(xml.holds, self._ask(self._satisfiable(probes[q] for q in questions))))

        try:
            self._ask([self._on("CreateKB")])
            with clock, contextlib.suppress(xml.InconsistentError):
                lap = matching.Laps()
                self._ask(changes)
                lap()
                self._ask([self._on("Tell", told)])
                lap()
                start = [self._on("Tell", probing), self._on("IsKBSatisfiable")]
                consistent = xml.holds(self._ask(start)[1])
                lap()
                found = matches.degrees(pairs, ask) if consistent else None
                lap()
            self._ask([self._on("ReleaseKB")])
        finally:
            self._kb = own
        return matching.answer(found, lap, self._doubt)

    def _satisfiable(self, classes: Iterable[str]) -> list[str]:
        return [self._on("IsClassSatisfiable", xml.entity("Class", iri)) for iri in classes]

    def _change(self, request: str, clock: Clock | None) -> None:
        self._ask([request], clock)
        self._changes.append(request)

    def _reason(
        self, requests: Sequence[str], clock: Clock, read: Callable[[list[Element]], Answer]
    ) -> Answer:
        self._reasoned = True
        try:
            consistent, *responses = self._ask([self._on("IsKBSatisfiable"), *requests], clock)
        except xml.InconsistentError:
            return INCONSISTENT
        return self._qualified(read(responses)) if xml.holds(consistent) else INCONSISTENT

    def _qualified(self, answer: Answer) -> Answer:
        return replace(answer, doubt=self._doubt)

    def consistency(self, request: Request, clock: Clock) -> Answer:
        answer = self._reason([], clock, lambda _: yes_or_no(True))
        return yes_or_no(False) if answer is INCONSISTENT else answer

    def satisfiable(self, request: Request, clock: Clock) -> Answer:
        asked = self._satisfiable([request.argument])
        return self._reason(asked, clock, lambda found: yes_or_no(xml.holds(found[0])))

    def classify(self, request: Request, clock: Clock) -> Answer:
        def read(_: list[Element]) -> Answer:
            return xml.hierarchy(self._ask([self._on("GetSubClassHierarchy")])[0])

        return self._reason([self._on("Classify")], clock, read)

    def realise(self, request: Request, clock: Clock) -> Answer:
        return self._reason([self._on("Realize")], clock, lambda _: self._realisation())

    def _realisation(self) -> Answer:
        """By individual, since Konclude dies over the instances of an unsatisfiable class."""
        every = xml.names(self._ask([self._on("GetAllIndividuals")])[0], "NamedIndividual")
        asked = [self._on("GetFlattenedTypes", xml.entity("NamedIndividual", n)) for n in every]
        types = (xml.names(response, "Class") for response in (self._ask(asked) if asked else ()))
        return rows.realisation(dict(zip(every, types, strict=True)))

    def optimise(self, request: Request, clock: Clock) -> Answer:
        return self._reason([self._on("Classify"), self._on("Realize")], clock, lambda _: Answer())

    def _instances(self, expression: str) -> str:
        return self._on("GetFlattenedInstances", expression)

    def instances(self, request: Request, clock: Clock) -> Answer:
        return self._reason(
            [self._instances(xml.entity("Class", request.argument))],
            clock,
            lambda found: rows.individuals(xml.names(found[0], "NamedIndividual")),
        )

    def retrieve(self, request: Request, clock: Clock) -> Answer:
        detail = json.loads(request.detail)
        if self._konclude and [condition[0] for condition in detail["of"]] != ["class"]:
            raise UnsupportedError(
                "Over OWLlink, Konclude dies of any query but one for a single class. "
                "Use the preset konclude, which also has its SPARQL engine."
            )

        def read(responses: list[Element]) -> Answer:
            found = [[rows.iri(name)] for name in set(xml.names(responses[0], "NamedIndividual"))]
            return (
                yes_or_no(bool(found)) if detail["ask"] else rows.table([detail["variable"]], found)
            )

        return self._reason([self._instances(xml.expression(detail["of"]))], clock, read)

    def command(self, request: Request, clock: Clock) -> Answer:
        self.require_consent()
        elements = xml.requests_in(request.argument)
        changes = [xml.tag(each) in _CHANGES for each in elements]
        if self._konclude and changes != sorted(changes, reverse=True):
            raise UnsupportedError(
                "Konclude answers wrongly when a change follows a question. "
                "Put the change in a step of its own."
            )
        if any(changes):
            self._before_change()
        for each in elements:
            if xml.tag(each) not in _WITHOUT_KB:
                each.attrib.setdefault("kb", self._kb)
        texts = [xml.text_of(each) for each in elements]
        self._reasoned |= not all(changes)
        responses = self._ask(texts, clock)
        self._changes += texts[: sum(changes)]
        found = ([f"{number}", xml.text_of(each)] for number, each in enumerate(responses, 1))
        return rows.table(("request", "response"), found)
