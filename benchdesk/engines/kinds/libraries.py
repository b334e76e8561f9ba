"""The engines that live inside the worker."""

from benchdesk.engines.model import Abilities, Engine, EngineKind
from benchdesk.engines.protocol import Request
from benchdesk.engines.retrieval import as_retrieval
from benchdesk.inputs.conjunctive import Entities
from benchdesk.plan.fields import Field

_ADAPTERS = "benchdesk.engines.adapters"
_REASONING = frozenset({"load", "consistency", "satisfiable", "classify", "realise", "instances"})
_STORING = frozenset({"load", "query", "update"})
_RDF = ("ntriples", "turtle", "rdfxml")


def _to_owlapi(engine: Engine, request: Request, entities: Entities) -> Request:
    if request.task == "query" and engine.get("sparql") == "none":
        return as_retrieval(request.argument, entities)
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
            Field(
                "jars",
                "paths",
                "Jars",
                "The jars of the reasoner and the OWL API: files, folders or patterns.",
                required=True,
                runs_code=True,
            ),
            Field(
                "factory",
                "text",
                "Factory class",
                "The class that implements OWLReasonerFactory.",
                required=True,
                runs_code=True,
            ),
            Field("java-options", "words", "Java options", "Such as -Xss16m.", runs_code=True),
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
    ),
    EngineKind(
        "rustdl",
        "rustdl",
        "The rustdl reasoner, with its time cut-offs switched off.",
        f"{_ADAPTERS}.rustdl:RustdlAdapter",
        # Without a word, it loses axioms of RDF and misreads the relative IRIs of OWL/XML.
        lambda _: Abilities(_REASONING, ("functional",), infers=True, adds=False),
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
    ),
    EngineKind(
        "rdflib",
        "rdflib",
        "rdflib's graph in memory.",
        f"{_ADAPTERS}.rdflib:RdflibAdapter",
        lambda _: Abilities(_STORING, _RDF),
    ),
    EngineKind(
        "none",
        "No engine",
        "For a benchmark that only runs programs.",
        f"{_ADAPTERS}.base:Adapter",
        lambda _: Abilities(frozenset()),
    ),
)
