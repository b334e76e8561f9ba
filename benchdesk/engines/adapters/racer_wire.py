"""Racer's protocol: one line out, one line back."""

import re
from typing import NamedTuple

from benchdesk.engines.protocol import Status, StepError
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import krss
from benchdesk.process import network

_TOKEN = re.compile(r'[()]|\\"(?:[^\\]|\\[^"])*+\\"|(?:\|(?:[^|\\]|\\.)*+\||[^\s()|])++', re.DOTALL)
_REPLY = re.compile(r':(answer|ok|error) \d+ (.*?) ?"([^"]*)"', re.DOTALL | re.IGNORECASE)


class Symbol(NamedTuple):
    name: str
    barred: bool = False

    def is_(self, *words: str) -> bool:
        """Builds differ in the case of their own symbols."""
        return not self.barred and self.name.upper() in words


Value = Symbol | str | list["Value"]  # NIL is the empty list


class Reply(NamedTuple):
    text: str  # the value, as Racer wrote it
    output: str

    @property
    def value(self) -> Value:
        return parse(self.text or "NIL")


class RacerError(BenchdeskError):
    pass


def string(text: str) -> str:
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", text) + '"'


def lines(text: str) -> list[str]:
    """Each form on one line. Racer never replies to a line that it cannot read."""
    found = []
    for tokens in krss.forms(text, "The command"):
        for token in tokens:
            if re.match(r"[^|\"#]*://", token):
                raise BenchdeskError(f"Racer cannot read the bare name {token}. Write |{token}|.")
        spaced = (
            token if before.endswith("(") or token == ")" else f" {token}"
            for before, token in zip(["(", *tokens], tokens, strict=False)
        )
        found.append(re.sub(r"\r\n?|\n", r"\\N", "".join(spaced)))
    if not found:
        raise BenchdeskError("There is no command here, only comments.")
    return found


def parse(text: str) -> Value:
    stack: list[list[Value]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")" and len(stack) > 1:
            done = stack.pop()
            stack[-1].append(done)
        elif token.startswith('\\"'):
            stack[-1].append(_unescaped(token[2:-2]))
        elif token.startswith("|"):
            stack[-1].append(Symbol(_unescaped(token[1:-1]), barred=True))
        else:
            stack[-1].append([] if token.upper() == "NIL" else Symbol(token))
    if len(stack) > 1 or len(stack[0]) != 1:
        raise BenchdeskError(f"Racer's answer cannot be read: {text[:200]}")
    return stack[0][0]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: {"S": '"', "N": "\n"}.get(match[1], match[1]), text)


def reply(line: str) -> Reply:
    """Raises for every kind of failure, those that Racer calls answers included."""
    if line.upper() == ":ABORT":
        raise StepError(Status.CRASHED, "Racer was told to abort the request.")
    # A quote in a symbol is not escaped, but the output holds none, so the match ends right.
    match = _REPLY.fullmatch(line)
    if not match:
        raise RacerError(f"This is not a reply of Racer's: {line[:200]!r}")
    kind, text, output = match.groups()
    if kind.lower() == "error":
        raise RacerError(f"Racer says: {' '.join(text.split())[:600]}")
    if text.upper() in ('"TIMEOUT"', '":TIMEOUT"'):
        raise StepError(Status.TIMEOUT, "Racer gave up at its time limit.")
    return Reply(text[1:-1], output.replace("\t", "\n").strip())


class Wire:
    def __init__(self, host: str, port: int, encoding: str, timeout: float = 10) -> None:
        self.socket = network.connect(host, port, timeout)
        self.encoding = encoding
        self._number = b""  # that of the line to which the last reply belongs
        self._rest = b""

    def exchange(self, line: str) -> bytes:
        # With CRLF, the LF would be the first byte of an upload.
        self.socket.sendall(line.encode(self.encoding) + b"\n")
        received = self._receive()
        if numbered := re.match(rb":\w+ (\d+) ", received):
            if numbered[1] == self._number:  # every later reply would be the wrong line's
                message = "Racer gave several replies to one form. Send the inner ones one by one."
                raise StepError(Status.CRASHED, message)
            self._number = numbered[1]
        return received

    def _receive(self) -> bytes:
        """The next line that is not empty, whether CR, LF or both end it."""
        network.acknowledge_at_once(self.socket)
        parts: list[bytes] = []
        block = self._rest.lstrip(b"\r\n")
        while not (end := re.search(rb"[\r\n]", block)):
            if block:
                parts.append(block)
            if not (block := self.socket.recv(1 << 20)):
                raise ConnectionError("Racer closed it")
            block = block if parts else block.lstrip(b"\r\n")
        self._rest = block[end.end() :]
        return b"".join([*parts, block[: end.start()]])
