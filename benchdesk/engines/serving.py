"""What each kind of server can do, what it is sent, and what may be wrong with its settings."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from benchdesk.engines import passwords
from benchdesk.engines.adapters import racer_wire
from benchdesk.engines.adapters.served import NO_CONSENT, endpoint, may_change, program_of, url_of
from benchdesk.engines.model import Abilities, Engine
from benchdesk.engines.protocol import Request
from benchdesk.engines.retrieval import as_retrieval
from benchdesk.engines.translations import as_konclude_select, as_nrql
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs.conjunctive import Entities
from benchdesk.inputs.syntax import SPELT_OUT
from benchdesk.plan import sparql
from benchdesk.plan.checks import PASSWORD, PASSWORD_FIX
from benchdesk.process import network
from benchdesk.process.server import find_program

Problems = Iterator[tuple[str, str]]
_REASONING = frozenset(
    {"load", "consistency", "satisfiable", "classify", "realise", "instances"}
    | {"query", "optimise", "command"}
)
_NAMING_GRAPHS = {
    "GRAPH",
    "FROM",
    "WITH",
    "USING",
    "NAMED",
    "ALL",
    "DEFAULT",
    "COPY",
    "MOVE",
    "ADD",
}
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")


def _is_ours(engine: Engine) -> bool:
    return bool(program_of(engine.options))


def _is_our_konclude(engine: Engine) -> bool:
    return _is_ours(engine) and not engine.get("command")


def racer_abilities(engine: Engine) -> Abilities:
    # It serves one request at a time, so nothing is timed while abandoned work goes on.
    syntaxes = (SPELT_OUT, "krss")
    return Abilities(_REASONING, syntaxes, infers=True, adds=False, serves=_is_ours(engine))


def owllink_abilities(engine: Engine) -> Abilities:
    once = _is_our_konclude(engine) and engine.mode == "cold"
    return Abilities(
        (_REASONING - {"optimise"} if once else _REASONING) | {"match"},
        (SPELT_OUT,),
        infers=True,
        serves=_is_ours(engine) and not once,
        cancels=_is_ours(engine) or engine.get("cancels"),
    )


def sparql_abilities(engine: Engine) -> Abilities:
    tasks = {"load", "query", "update", "command"} | (
        {"optimise"} if engine.get("optimise") else set()
    )
    try:
        uploads = endpoint(engine.options, url_of(engine.options), "store")
    except ValueError:  # reported as a problem
        uploads = ""
    return Abilities(
        frozenset(tasks),
        ("ntriples", "turtle", "rdfxml") if uploads else ("ntriples",),
        infers=engine.get("infers") or engine.get("inference"),
        serves=_is_ours(engine),
        holds_data=not _is_ours(engine),
        cancels=_is_ours(engine) or engine.get("cancels"),
    )


def _require_language(engine: Engine, request: Request, language: str) -> None:
    opening = request.argument.lstrip()[:1]
    written = {"(": "Racer's language", ";": "Racer's language", "<": "OWLlink"}.get(opening)
    if re.match(r"\s*#\|", request.argument):
        written = "Racer's language"
    if (written or "SPARQL") != language:
        raise UnsupportedError(f"{engine.name} takes commands in {language} only.")


def to_racer(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task == "query":
        return as_nrql(request.argument, entities)
    if request.task == "command":
        _require_language(engine, request, "Racer's language")
    if request.task in ("command", "optimise"):
        text = request.argument or engine.get("optimise")
        return request._replace(argument="\n".join(racer_wire.lines(text)))
    return request


def to_owllink(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task == "query":
        translate = as_konclude_select if _is_our_konclude(engine) else as_retrieval
        return translate(request.argument, entities)
    if request.task == "command":
        _require_language(engine, request, "OWLlink")
    return request._replace(argument="Classify, Realize") if request.task == "optimise" else request


def to_sparql(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task == "optimise":
        return request._replace(argument=engine.get("optimise"))
    if request.task not in ("query", "update", "command"):
        return request
    tokens = sparql.TOKEN.finditer(request.argument)
    words = [token[0].upper() for token in tokens if token.lastgroup == "word"]
    if request.task == "command":
        _require_language(engine, request, "SPARQL")
        first = next((word for word in words if word in (*_FORMS, "INSERT", "DELETE")), "")
        request = request._replace(task="query" if first in _FORMS else "update")
    if engine.get("graph") and (naming := _NAMING_GRAPHS.intersection(words)):
        # It would see the server's other graphs, or leave data in them for the next repetition.
        raise UnsupportedError(
            f"{engine.name} is kept to one graph, so {min(naming)} is of no use."
        )
    form = next((word for word in words if word in _FORMS), "")
    if request.task == "query" and engine.get("inference"):
        request = request._replace(argument=f"{engine.get('inference-prefix')}\n{request.argument}")
    return request._replace(detail="graph" if form in _FORMS[2:] else "")


def _problems(engine: Engine, needs_consent: bool) -> Problems:
    options = engine.options
    if any(PASSWORD.search(str(value)) for value in engine.values.values()):
        yield "Its settings hold a password.", PASSWORD_FIX
    elif re.search(r"[@/\s]", options["host"]) or (options["port"] or 0) > 65535:
        yield "The host or the port cannot be.", "Write a name or number alone, and a port."
    if program := program_of(options):
        if not options["ssh"] and not find_program(program, engine.folder):
            key = "command" if options["command"] else "konclude"
            fix = f"Install it, give its path under {key}, or name a running server's host."
            yield f"There is no program {program}.", fix
    elif not (options.get("url") or options["host"] or options["port"]):
        yield "There is no server to talk to.", "Give its address, or a command that starts it."
    elif needs_consent and not may_change(options):
        yield NO_CONSENT, "If all its data may go, add may-clear: true to the engine."


def _url_problems(engine: Engine) -> Problems:
    try:
        parts = urlsplit(url_of(engine.options))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            if "@" in parts.netloc:
                yield "Its address holds a user or a password.", PASSWORD_FIX
            return
    except ValueError:
        pass
    yield "Its address is no HTTP URL.", "Write one such as http://127.0.0.1:7878/query."


def racer_problems(engine: Engine) -> Problems:
    yield from _problems(engine, bool(engine.planned))


def owllink_problems(engine: Engine) -> Problems:
    yield from list(_url_problems(engine)) or _problems(engine, "command" in engine.planned)


def sparql_problems(engine: Engine) -> Problems:
    if faults := list(_url_problems(engine)):
        yield from faults
        return
    yield from _problems(engine, not engine.planned.isdisjoint({"load", "update", "command"}))
    url = url_of(engine.options)
    parts = urlsplit(url)
    for name in ("update", "store", "reset"):
        other = endpoint(engine.options, url, name) or url
        if urlsplit(other)[:2] != parts[:2]:  # the password would go there too
            yield f"{name}-url leads to another server.", "Write it relative to the address."
    if engine.get("inference") and not engine.get("inference-prefix"):
        fix = "Set inference-prefix or, if the server always infers, write infers: true instead."
        yield "Nothing says how to switch its inference on.", fix
    readable = parts.scheme == "http" and engine.get("auth") != "digest"
    if engine.get("user") and readable and not network.is_loopback(parts.hostname or ""):
        yield "The password would cross the network in the clear.", "Use https, or auth: digest."


def needs_password(engine: Engine) -> bool:
    return "user" in engine.kind.fields and bool(engine.get("user")) and not _is_ours(engine)


def has_password(engine: Engine) -> bool:
    return passwords.find(url_of(engine.options), engine.get("user")) is not None


def store_password(engine: Engine, password: str) -> None:
    """Keep it in the keyring, or with an empty one forget it. Raises `BenchdeskError`."""
    if not needs_password(engine):
        raise BenchdeskError(f"{engine.name} needs an address and a user first.")
    passwords.store(url_of(engine.options), engine.get("user"), password)
