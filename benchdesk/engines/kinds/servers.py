"""The engines that are servers: started by us, or running at an address."""

from benchdesk.engines import serving
from benchdesk.engines.model import EngineKind
from benchdesk.plan.fields import Field

_ADAPTERS = "benchdesk.engines.adapters"
_URL = Field("url", "text", "Address", "The URL of a running server. Nothing is started then.")
_PATH = Field("path", "text", "Path", "What follows the host and port in the URL.")
_CANCELS = Field(
    "cancels",
    "flag",
    "Drops abandoned requests",
    "The running server stops work when its client is gone. If not, a timeout ends its turn.",
)
_SERVER = (
    Field("host", "text", "Host", "That of a running server. Nothing is started then."),
    Field("port", "count", "Port", "A server that benchdesk starts gets a free one if left out."),
    Field(
        "may-clear",
        "flag",
        "May delete its data",
        "Your consent that benchdesk deletes and changes all data on the running server.",
    ),
    Field(
        "command",
        "words",
        "Start command",
        "What starts the server, in a temporary folder. It may use $port, $port2, $config, "
        "$scratch (that folder) and $folder (this file's).",
        runs_code=True,
    ),
    Field(
        "config",
        "lines",
        "Configuration",
        "The text of the file that the command knows as $config. It may use the same names.",
        runs_code=True,
    ),
    Field(
        "loopback",
        "flag",
        "Listens on loopback only",
        "The command keeps the server to 127.0.0.1. If not, it gets a network of its own.",
        runs_code=True,
    ),
    Field(
        "may-expose",
        "flag",
        "May be reached from the network",
        "Start the server as it is, although anyone on the network can then use it.",
        runs_code=True,
    ),
)

DECLARED = (
    EngineKind(
        "racer",
        "Racer server",
        "Racer over TCP. It reads OWL and KRSS, and gets SPARQL queries as nRQL.",
        f"{_ADAPTERS}.racer:RacerAdapter",
        serving.racer_abilities,
        (
            *_SERVER,
            Field(
                "upload",
                "choice",
                "Upload files",
                "Auto uploads unless Racer is on this machine. Racer must be started with -u.",
                "auto",
                ("auto", "always", "never"),
            ),
            Field(
                "encoding",
                "choice",
                "Encoding",
                "That of Racer's socket. Allegro builds use Latin-1 without -ef @UTF8.",
                "utf-8",
                ("utf-8", "latin-1"),
            ),
            Field(
                "optimise",
                "lines",
                "Optimise with",
                "The commands that an optimise step sends.",
                "(prepare-abox) (prepare-racer-engine) (compute-index-for-instance-retrieval) "
                "(prepare-nrql-engine)",
                runs_code=True,
            ),
        ),
        serving.to_racer,
        serving.racer_problems,
    ),
    EngineKind(
        "owllink",
        "OWLlink server",
        "Konclude, or any other reasoner that speaks OWLlink over HTTP.",
        f"{_ADAPTERS}.konclude:adapter",
        serving.owllink_abilities,
        (
            _URL,
            *_SERVER,
            _CANCELS,
            Field(
                "konclude",
                "text",
                "Konclude",
                "Konclude's program, which needs no start command.",
                runs_code=True,
            ),
            Field("workers", "count", "Konclude's threads", "It hangs with one.", "2", least=2),
            Field(
                "settings",
                "words",
                "Konclude's settings",
                "Such as Konclude.Calculation.Optimization.Backjumping=false.",
                runs_code=True,
            ),
        ),
        serving.to_owllink,
        serving.owllink_problems,
    ),
    EngineKind(
        "sparql",
        "SPARQL server",
        "Any store that speaks the SPARQL 1.1 Protocol.",
        f"{_ADAPTERS}.sparql:SparqlAdapter",
        serving.sparql_abilities,
        (
            _URL,
            *_SERVER,
            _PATH,
            _CANCELS,
            Field(
                "update-url",
                "text",
                "Address for updates",
                "Relative to the address, or after $url. By default it, or /update for /query.",
            ),
            Field(
                "store-url",
                "text",
                "Address for files",
                "The Graph Store: by default /store for /query. Without one, files are inserted.",
            ),
            Field(
                "reset-url",
                "text",
                "Address that clears caches",
                "Fetched before every repetition, for a server that remembers results.",
            ),
            Field(
                "graph",
                "text",
                "Graph",
                "The IRI of the one graph that is loaded, asked and cleared, in place of all.",
            ),
            Field("user", "text", "User", "The password is in the keyring or the environment."),
            Field(
                "auth",
                "choice",
                "Authentication",
                "How the password is sent. Bearer sends it as a token.",
                "basic",
                ("basic", "digest", "bearer"),
            ),
            Field("ca-file", "path", "Certificates", "Those to trust, in place of the system's."),
            Field("infers", "flag", "Infers", "Judge its answers with those of the reasoners."),
            Field(
                "inference", "flag", "Inference", "Switch it on, with the two texts that follow."
            ),
            Field(
                "inference-prefix",
                "lines",
                "Put before each query",
                "What makes the server infer while it answers. Used only with inference.",
                runs_code=True,
            ),
            Field(
                "inference-setup",
                "lines",
                "Ask after each change",
                "The query that makes rules of the loaded ontology, timed with each load and "
                "update. It may use $graph. Used only with inference.",
                runs_code=True,
            ),
            Field(
                "optimise",
                "lines",
                "Optimise with",
                "The SPARQL update that an optimise step sends, if the server has one.",
                runs_code=True,
            ),
        ),
        serving.to_sparql,
        serving.sparql_problems,
    ),
)
