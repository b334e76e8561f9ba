"""The W3C's OWL 2 conformance tests, from the one RDF file that holds them all."""

from dataclasses import dataclass
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import rdf, snapshot

_TEST = "http://www.w3.org/2007/OWL/testOntology#"
_SYNTAXES = ("rdfXml", "fs", "owlXml")


@dataclass(frozen=True)
class Case:
    name: str
    types: frozenset[str]  # such as ConsistencyTest
    status: str
    profiles: frozenset[str]  # with the species: dl, el, full and so on
    semantics: frozenset[str]
    premise: str
    conclusion: str
    non_conclusion: str
    imports: dict[str, str]  # the text of each, by IRI


def read_cases(file: Path) -> list[Case]:
    source = snapshot.take(file)
    facts: dict[str, dict[str, list[str]]] = {}
    for subject, predicate, value, _ in (
        rdf.triples(source.file, source.syntax) if source.is_rdf else ()
    ):
        name = predicate.value.rpartition("#")[2]
        facts.setdefault(subject.value, {}).setdefault(name, []).append(
            value.value.removeprefix(_TEST)
        )
    cases = [
        _case(each, facts)
        for each in facts.values()
        if "TestCase" in each.get("type", ()) and "identifier" in each
    ]
    if not cases:
        raise BenchdeskError(
            f"{file.name} holds no OWL 2 test cases. The W3C calls the file all.rdf."
        )
    return cases


def _case(own: dict[str, list[str]], facts: dict[str, dict[str, list[str]]]) -> Case:
    def text(role: str, holder: dict[str, list[str]] = own) -> str:
        return next((t for each in _SYNTAXES for t in holder.get(f"{each}{role}Ontology", ())), "")

    def words(*names: str) -> frozenset[str]:
        return frozenset(word.lower() for name in names for word in own.get(name, ()))

    imported = [facts.get(node, {}) for node in own.get("importedOntology", ())]
    return Case(
        own["identifier"][0],
        frozenset(own["type"]),
        "".join(words("status")),
        words("profile", "species"),
        words("semantics"),
        text("Premise"),
        text("Conclusion"),
        text("NonConclusion"),
        {
            iri: text("Input", each)
            for each in imported
            for iri in each.get("importedOntologyIRI", ())
        },
    )
