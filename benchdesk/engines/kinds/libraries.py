"""The engines that live inside the worker."""

from collections.abc import Iterator
from pathlib import Path

from benchdesk.engines.install.offers import OFFERS
from benchdesk.engines.install.places import name_at
from benchdesk.engines.model import Abilities, Engine, EngineKind
from benchdesk.engines.protocol import Request
from benchdesk.engines.retrieval import as_retrieval
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs.conjunctive import Entities
from benchdesk.inputs.jvm import find_jars
from benchdesk.plan import sparql
from benchdesk.plan.fields import Field

_ADAPTERS = "benchdesk.engines.adapters"
_REASONING = frozenset(
    {"load", "consistency", "satisfiable", "classify", "realise", "instances", "entails", "match"}
)
_STORING = frozenset({"load", "query", "update"})
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_RDF = ("ntriples", "turtle", "rdfxml")
_JARS = Field(
    "jars",
    "paths",
    "Jars",
    "The jars of the engine and of the libraries that it needs: files, folders or patterns.",
    required=True,
    runs_code=True,
)
_JAVA_OPTIONS = Field("java-options", "words", "Java options", "Such as -Xss16m.", runs_code=True)


def _missing(engine: Engine) -> Iterator[tuple[str, str]]:
    """The engine's files that are not there, as far as this machine can tell."""
    python, here = engine.get("python"), not engine.get("ssh")
    if here and python and not Path(python).is_file():
        yield f"There is no Python at {python}.", "Correct the path, or install the engine again."
    for entry in engine.get("jars") if "jars" in engine.kind.fields else ():
        offer = OFFERS.get(name_at(entry))
        if offer and not offer.installed:
            yield (
                f"{offer.title} is not installed.",
                f"Install it under Engines, or run: benchdesk engines install {offer.name}",
            )
        elif here and not entry.startswith("package:"):  # the worker's Python looks for those
            try:
                find_jars([entry])
            except BenchdeskError as error:
                yield str(error), "Correct the path."


def _java_store(
    title: str, text: str, adapter: str, reads: tuple[str, ...] = _RDF, *, owl: str = ""
) -> EngineKind:
    """`owl` names its rules for OWL, if it has any."""
    purpose = f"Apply its {'RDFS' + f' or {owl}' * bool(owl)} rules to the ontology among the data."
    choices = ("off", "rdfs", *["owl"] * bool(owl))
    inference = Field("inference", "choice", "Inference", purpose, "off", choices)
    return EngineKind(
        title.lower(),
        title,
        text,
        f"{_ADAPTERS}.{adapter}",
        lambda engine: Abilities(_STORING, reads, infers=engine.get("inference") != "off"),
        (_JARS, _JAVA_OPTIONS, inference),
        problems=_missing,
    )


def _to_owlapi(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task == "query" and engine.get("sparql") == "none":
        return as_retrieval(request.argument, entities)
    if request.task == "query" and sparql.keywords(request.argument) & {"FROM", "GRAPH"}:
        raise UnsupportedError("Pellet has one ontology, and no graphs to name.")
    if request.task == "query" and entities:
        # Pellet is given the logical axioms alone, and would find no rows without saying why.
        annotations = {each.iri for each in entities() if each.kind == "annotation property"}
        annotations |= {f"{_RDFS}{name}" for name in ("label", "comment", "seeAlso", "isDefinedBy")}
        if used := annotations & sparql.iris(request.argument):
            raise UnsupportedError(f"Pellet does not see annotations, such as {min(used)}.")
    return request


DECLARED = (
    EngineKind(
        "owlapi",
        "OWL API reasoner",
        "Any reasoner for the OWL API, version 3, 4 or 5, in a JVM that stays running.",
        f"{_ADAPTERS}.owlapi:OwlApiAdapter",
        lambda _: Abilities(
            _REASONING | {"optimise", "query"}, ("functional", "owlxml", "rdfxml"), infers=True
        ),
        (
            _JARS,
            Field(
                "factory",
                "text",
                "Factory class",
                "The class that implements OWLReasonerFactory. Found in the jars if left out.",
                runs_code=True,
            ),
            _JAVA_OPTIONS,
            Field(
                "profile",
                "choice",
                "Profile",
                "With el, its answers about other ontologies count as possibly incomplete. "
                "ELK, jcel, Snorocket and Whelk are known to need this.",
                "auto",
                ("auto", "el"),
            ),
            Field(
                "sparql",
                "choice",
                "SPARQL",
                "The query engine among the jars, if there is one.",
                "none",
                ("none", "pellet"),
            ),
        ),
        _to_owlapi,
        problems=_missing,
    ),
    EngineKind(
        "rustdl",
        "rustdl",
        "The rustdl reasoner, with its time cut-offs switched off.",
        f"{_ADAPTERS}.rustdl:RustdlAdapter",
        # Without a word, it loses axioms of RDF and misreads the relative IRIs of OWL/XML.
        lambda _: Abilities(_REASONING, ("functional",), infers=True, adds=False),
        problems=_missing,
    ),
    EngineKind(
        "oxigraph",
        "Oxigraph",
        "The Oxigraph store, as a library.",
        f"{_ADAPTERS}.oxigraph:OxigraphAdapter",
        lambda _: Abilities(_STORING | {"optimise"}, _RDF),
        (
            Field(
                "storage",
                "choice",
                "Storage",
                "In memory, or in a temporary folder on disk.",
                "memory",
                ("memory", "disk"),
            ),
        ),
        problems=_missing,
    ),
    EngineKind(
        "rdflib",
        "rdflib",
        "rdflib's graph in memory.",
        f"{_ADAPTERS}.rdflib:RdflibAdapter",
        lambda _: Abilities(_STORING, _RDF),
        problems=_missing,
    ),
    _java_store(
        "Jena",
        "Apache Jena's dataset in memory, from its jars.",
        "jena:JenaAdapter",
        owl="OWL Micro",
    ),
    _java_store("RDF4J", "Eclipse RDF4J's memory store, from its jars.", "rdf4j:Rdf4jAdapter"),
    # From RDF/XML it would add a triple `rdf:type rdf:List` to each cell of every list.
    _java_store(
        "Corese", "Corese's graph in memory.", "corese:CoreseAdapter", _RDF[:2], owl="OWL 2 RL"
    ),
    EngineKind(
        "none",
        "No engine",
        "For a benchmark that only runs programs.",
        f"{_ADAPTERS}.base:Adapter",
        lambda _: Abilities(frozenset()),
    ),
)
