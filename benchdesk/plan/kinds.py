"""The kinds of step, each declared once."""

from dataclasses import dataclass
from functools import cached_property

from benchdesk.plan.fields import Field

LABEL = Field("label", "text", "Label", "A name for this step in tables and plots.")
TIMEOUT = Field("timeout", "duration", "Time limit", "The limit for this step alone, or none.")
EXPECT = Field(
    "expect",
    "path",
    "Expected answer",
    "true, false, inconsistent, a count, or a file with the right answer.",
)
DISABLED = Field("disabled", "flag", "Disabled", "Keep the step, but leave it out of runs.")


@dataclass(frozen=True)
class StepKind:
    name: str
    title: str
    sentence: str  # `{field}` marks a slot
    help: str
    own_fields: tuple[Field, ...] = ()  # the one that bears the kind's name is its argument
    timed: bool = True
    answers: bool = False
    loop: bool = False
    needs_data: bool = True
    changes_data: bool = False  # what follows a failure of this step is meaningless

    @cached_property
    def fields(self) -> dict[str, Field]:
        common = [*[LABEL, TIMEOUT] * self.timed, *[EXPECT] * self.answers, DISABLED]
        return {field.name: field for field in (*self.own_fields, *common)}

    @property
    def argument(self) -> Field | None:
        return self.fields.get(self.name)


_CLASS_HELP = "A full IRI, or the name or label of a class in what is loaded."
_FILES_HELP = "A file, a folder, a pattern such as data/*.owl, a list, or a list file."

_KINDS = (
    StepKind(
        "load",
        "Load",
        "Load {load}",
        "Read an ontology or a data file, and add it to what is loaded.",
        (
            Field("load", "files", "File", _FILES_HELP, required=True),
            Field(
                "profile",
                "choice",
                "Open to",
                "With dl, reasoners for OWL 2 EL sit out until the next fresh start.",
                "any",
                ("any", "dl"),
            ),
        ),
        needs_data=False,
        changes_data=True,
    ),
    StepKind(
        "query",
        "Ask",
        "Ask {query}",
        "Run SPARQL queries and fetch every row. Each query is timed alone.",
        (Field("query", "sparql", "Queries", "SPARQL, or the files that hold it.", required=True),),
        answers=True,
    ),
    StepKind(
        "consistency",
        "Check consistency",
        "Check consistency",
        "Decide whether what is loaded is free of contradictions.",
        answers=True,
    ),
    StepKind("classify", "Classify", "Classify", "Compute the class hierarchy.", answers=True),
    StepKind(
        "realise", "Realise", "Realise", "Compute the classes of every individual.", answers=True
    ),
    StepKind(
        "satisfiable",
        "Check a class",
        "Check that {satisfiable} is satisfiable",
        "Decide whether a class can have instances.",
        (Field("satisfiable", "class", "Class", _CLASS_HELP, required=True),),
        answers=True,
    ),
    StepKind(
        "instances",
        "List instances",
        "List the instances of {instances}",
        "Retrieve every individual that belongs to a class.",
        (Field("instances", "class", "Class", _CLASS_HELP, required=True),),
        answers=True,
    ),
    StepKind(
        "entails",
        "Check entailment",
        "Check that {entails} follows",
        "Decide whether axioms follow from what is loaded.",
        (
            Field(
                "entails",
                "files",
                "Conclusion",
                "Files of axioms, or two names joined by SubClassOf, EquivalentTo, "
                "DisjointWith or Type.",
                required=True,
            ),
        ),
        answers=True,
    ),
    StepKind(
        "match",
        "Match",
        "Match with {match}",
        "Matchmaking: find how well each individual that is loaded fits each request.",
        (
            Field(
                "match",
                "files",
                "Requests",
                "Ontologies whose individuals describe what is wanted. Each file is timed alone.",
                required=True,
            ),
        ),
        answers=True,
    ),
    StepKind(
        "update",
        "Update",
        "Update with {update}",
        "Change the data with SPARQL Update. Each file is one request.",
        (
            Field(
                "update", "sparql", "Updates", "SPARQL, or the files that hold it.", required=True
            ),
        ),
        needs_data=False,
        changes_data=True,
    ),
    StepKind(
        "optimise",
        "Optimise",
        "Optimise",
        "Let the engine prepare for queries, in whatever way it has.",
    ),
    StepKind(
        "command",
        "Send command",
        "Send the command {command}",
        "Send a server commands in its own language: Racer's, OWLlink or SPARQL.",
        (
            Field(
                "command",
                "script",
                "Commands",
                "The commands, or the files that hold them. Each file is timed as one.",
                required=True,
                runs_code=True,
            ),
        ),
        needs_data=False,
        changes_data=True,
    ),
    StepKind(
        "program",
        "Run program",
        "Run the program {program}",
        "Time any program, from its start to its end, and keep what it prints.",
        (
            Field(
                "program",
                "words",
                "Command",
                "The program and its arguments. No shell is involved.",
                required=True,
                runs_code=True,
            ),
        ),
        needs_data=False,
    ),
    StepKind(
        "reset",
        "Start fresh",
        "Start fresh",
        "Forget all that is loaded and all that was computed from it.",
        timed=False,
        needs_data=False,
    ),
    StepKind(
        "set-timeout",
        "Set time limit",
        "Limit the next steps to {set-timeout}",
        "Change the time limit of the steps that follow.",
        (Field("set-timeout", "duration", "Time limit", "Such as 30 s, or none.", required=True),),
        timed=False,
        needs_data=False,
    ),
    StepKind(
        "for-each",
        "For each",
        "For each {as} in {for-each}",
        "Run the enclosed steps once for each file, or for each pair of data and query files.",
        (
            Field("for-each", "files", "Files", _FILES_HELP, required=True),
            Field("as", "name", "Call it", "The enclosed steps write $ and this name.", "file"),
            Field(
                "queries",
                "files",
                "Paired queries",
                "A query file or folder for each file. The enclosed steps write $query.",
            ),
            Field(
                "pair-by",
                "choice",
                "Pair by",
                "By the names or the numbers in them, by order, or whichever fits.",
                "auto",
                ("auto", "name", "order"),
            ),
        ),
        timed=False,
        loop=True,
        needs_data=False,
    ),
    StepKind(
        "repeat",
        "Repeat",
        "Repeat {repeat} times",
        "Run the enclosed steps several times in a row, without starting fresh in between.",
        (Field("repeat", "count", "Times", "How often.", required=True),),
        timed=False,
        loop=True,
        needs_data=False,
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}
