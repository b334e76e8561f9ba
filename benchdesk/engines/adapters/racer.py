"""Racer, over its TCP port."""

import contextlib
import math
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.answers.taxonomy import NOTHING, THING, taxonomy
from benchdesk.engines.adapters import racer_wire as wire
from benchdesk.engines.adapters.bindings import project
from benchdesk.engines.adapters.racer_wire import RacerError, Reply, Symbol, Value
from benchdesk.engines.adapters.served import ServerAdapter
from benchdesk.engines.protocol import Request, Status, StepError
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs import krss
from benchdesk.process import network
from benchdesk.process.clock import Clock

_CONSISTENT = "(abox-consistent-p)"
_NO_TIMEOUT = "(set-server-timeout nil)"
_ABORT_SECONDS = 1.0
_TOP_AND_BOTTOM = {THING: "top", NOTHING: "bottom"}


class RacerAdapter(ServerAdapter):
    def start(self) -> None:
        self._host = self.options["host"] or network.LOOPBACK
        self._port = self.reach() or 8088
        self.address = f"{self._host}:{self._port}"
        self._syntax, self._doubt, self._commanded = "", "", False
        try:
            self._wire = wire.Wire(self._host, self._port, self.options["encoding"])
            if not self._wire.exchange("(get-racer-version)").startswith(b":"):
                # Racer's Java client switches every connection to replies that hide failures.
                self._wire.exchange("(|OWLAPI-disableSimplifiedProtocol|)")
        except OSError as error:
            raise BenchdeskError(f"No Racer answers at {self.address}: {error}.") from error

    def version(self) -> str:
        return str(self._ask("(get-racer-version)").value)

    def reset(self) -> None:
        self.require_consent()
        # The time limit is the whole server's, and outlasts a reset.
        for line in (_NO_TIMEOUT, "(delete-all-aboxes)", "(delete-all-tboxes)", "(full-reset)"):
            self._ask(line)
        self._syntax, self._doubt, self._commanded = "", "", False

    def _read(self, line: bytes) -> Reply:
        reply = wire.reply(line.decode(self.options["encoding"], "replace"))
        if reply.output:
            print(reply.output, file=sys.stderr)
        return reply

    def _ask(self, line: str) -> Reply:
        try:
            return self._read(self._wire.exchange(line))
        except OSError as error:
            raise self.lost(error) from error

    def _timed(
        self, lines: Sequence[str], request: Request, clock: Clock, *, if_consistent: bool = False
    ) -> list[Reply]:
        """The replies, with none at all `if_consistent` does not hold."""
        # A Racer of our own is ended with the worker. Any other has to be told when to stop.
        limit = 0 if self.ours else request.timeout
        if limit:
            self._ask(f"(set-server-timeout {math.ceil(limit)})")
        received: list[bytes] = []
        sending = [_CONSISTENT, *lines] if if_consistent else lines
        line, deadline = "", time.monotonic() + limit
        try:
            with clock, self._aborting(lambda: line):
                for line in sending:
                    if limit:
                        self._wire.socket.settimeout(max(deadline - time.monotonic(), 1e-3))
                    received.append(self._wire.exchange(line))
                    if _is_last(received[-1], if_consistent and len(received) == 1):
                        break
            self._wire.socket.settimeout(None)
            self._wire.exchange(_NO_TIMEOUT)  # which also brings a surplus reply to light
        except OSError as error:
            raise self.lost(error) from error
        replies = [self._read(each) for each in received]
        if if_consistent:
            return replies[1:] if _holds(replies[0]) else []
        return replies

    @contextlib.contextmanager
    def _aborting(self, running: Callable[[], str]) -> Iterator[None]:
        """At our deadline, use the control port: commands that reply `:ok` ignore Racer's own."""
        try:
            yield
        except TimeoutError as error:
            with contextlib.suppress(OSError):  # not every build has that port
                control = wire.Wire(self._host, self._port + 1, "utf-8", _ABORT_SECONDS)
                control.socket.settimeout(_ABORT_SECONDS)
                current = control.exchange("(get-current-request)").decode(errors="replace")
                if _operator(current) == _operator(running()):  # and not another client's
                    control.exchange("(abort)")
            raise StepError(Status.TIMEOUT, "Stopped at the time limit.") from error

    def _reason(
        self, line: str, request: Request, clock: Clock, read: Callable[[Reply], Answer]
    ) -> Answer:
        # Asked first, because Racer classifies and realises an inconsistent ABox without a word.
        replies = self._timed([line], request, clock, if_consistent=True)
        return replace(read(replies[0]), doubt=self._doubt) if replies else INCONSISTENT

    def load(self, request: Request, clock: Clock) -> Answer:
        note = ""
        if self._syntax and request.syntax != "krss":  # Racer would begin another knowledge base
            if self._commanded:
                raise UnsupportedError("Racer would forget the commands since the last load.")
            self.reset()
            note = "This file was read together with those before it."
        self._syntax = request.syntax
        # Racer's `owl-read-file` takes anything but RDF/XML for an empty ontology.
        read = "racer-read-file" if request.syntax == "krss" else "|OWLAPI-readOntology|"
        path = wire.string(self._place(Path(request.argument)))
        (reply,) = self._timed([f"({read} {path})"], request, clock)
        if failure := re.search(r"^Error: .*|There are no RDF triples", reply.output, re.MULTILINE):
            raise RacerError(f"Racer says: {failure[0]}")
        if ignored := re.search(r"Ignoring axiom .{0,200}", reply.output):
            self._doubt = f"Racer says: {ignored[0]}"
        return Answer(note=note)

    def _place(self, file: Path) -> str:
        """Where Racer finds the file. An upload is not timed."""
        upload = self.options["upload"]
        if upload == "never" or (upload == "auto" and network.is_loopback(self._host)):
            return str(file)
        if not _holds(self._ask("(in-unsafe-mode?)")):
            raise BenchdeskError("Racer takes uploads only when it is started with -u.")
        size = file.stat().st_size
        place = self._ask(f"(transmit-file {wire.string(file.suffix[1:])} {size})").value
        try:
            with file.open("rb") as stream:
                self._wire.socket.sendfile(stream)
        except OSError as error:
            raise self.lost(error) from error
        self._ask("(get-racer-version)")  # answered once the file is written
        return str(place)

    def consistency(self, request: Request, clock: Clock) -> Answer:
        consistent = _holds(self._timed([_CONSISTENT], request, clock)[0])
        return replace(yes_or_no(consistent), doubt=self._doubt if consistent else "")

    def _class(self, name: str) -> str:
        return _TOP_AND_BOTTOM.get(name) or krss.symbol(name)

    def satisfiable(self, request: Request, clock: Clock) -> Answer:
        line = f"(concept-satisfiable? {self._class(request.argument)})"
        return self._reason(line, request, clock, lambda reply: yes_or_no(_holds(reply)))

    def instances(self, request: Request, clock: Clock) -> Answer:
        line = f"(concept-instances {self._class(request.argument)})"
        return self._reason(line, request, clock, lambda r: rows.individuals(_names(r.value)))

    def classify(self, request: Request, clock: Clock) -> Answer:
        return self._reason("(classify-tbox)", request, clock, lambda _: self._taxonomy())

    def _taxonomy(self) -> Answer:
        above: dict[str, set[str]] = {}
        for entry in _items(self._ask("(taxonomy)").value):
            names, parents = map(_names, _items(entry)[:2])
            for name in names:
                above[name] = {NOTHING} if NOTHING in names else {*names, *parents}
        return taxonomy(above)

    def realise(self, request: Request, clock: Clock) -> Answer:
        def read(_: Reply) -> Answer:
            types = {}
            for each in _items(self._ask("(all-individuals)").value):
                assert isinstance(each, Symbol)
                name = krss.symbol(each.name) if each.barred else each.name
                types[_names(each)[0]] = _names(self._ask(f"(individual-types {name})").value)
            return rows.realisation(types)

        return self._reason("(realize-abox)", request, clock, read)

    def optimise(self, request: Request, clock: Clock) -> Answer:
        lines = wire.lines(request.argument)
        return Answer() if self._timed(lines, request, clock, if_consistent=True) else INCONSISTENT

    def query(self, request: Request, clock: Clock) -> Answer:
        def read(reply: Reply) -> Answer:
            # Asked afterwards, since it sets up nRQL, which is part of the first query's work.
            mode = self._ask("(describe-query-processing-mode)").text.upper()
            if ":USING-$?-PREFIX-FOR-INJECTIVE" not in mode and "?x2" in request.argument:
                raise UnsupportedError("This Racer never binds two variables to one individual.")
            if isinstance(reply.value, Symbol):
                return project(request, [{}] if _holds(reply) else [])
            return project(request, map(_binding, _items(reply.value)))

        return self._reason(request.argument, request, clock, read)

    def command(self, request: Request, clock: Clock) -> Answer:
        self._commanded = True
        replies = self._timed(request.argument.split("\n"), request, clock)
        found = ([f"{number}", each.text or "ok"] for number, each in enumerate(replies, 1))
        return rows.table(("form", "reply"), found)


def _is_last(line: bytes, must_hold: bool) -> bool:
    if must_hold:
        return not re.match(rb':answer \d+ "T"', line, re.IGNORECASE)
    return bool(re.match(rb':error|:abort|:answer \d+ ":?timeout"', line, re.IGNORECASE))


def _operator(line: str) -> list[str]:
    return re.findall(r"[^\s()|]+", line.lower())[:1]


def _holds(reply: Reply) -> bool:
    value = reply.value
    if value == [] or (isinstance(value, Symbol) and value.is_("T")):
        return value != []
    raise RacerError(f"Racer's answer is neither true nor false: {reply.text[:200]}")


def _items(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise RacerError(f"Racer's answer is no list: {value}")
    return value


def _names(value: Value) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _names(item)]
    if isinstance(value, str) or (value.name.startswith(":") and not value.barred):
        raise RacerError(f"Racer's answer is no name: {value}")
    return [krss.iri(value.name, barred=value.barred)]


def _binding(row: Value) -> dict[str, str]:
    return {
        unquote(name.removeprefix(krss.NAMESPACE))[1:]: rows.iri(found)
        for name, found in map(_names, _items(row))
    }
