"""OWLlink's messages, in its XML binding."""

import re
from collections.abc import Iterable, Mapping, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

from benchdesk.answers.answer import Answer
from benchdesk.answers.matches import Question
from benchdesk.answers.rows import XSD
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.descriptions import is_carrier

LINK, OWL = "http://www.owllink.org/owllink#", "http://www.w3.org/2002/07/owl#"
_PREFIXES = {"owl": OWL, "xsd": XSD, "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
_NO_LOGIC = re.compile("Import|Annotation")  # Konclude refuses to be told annotations
ElementTree.register_namespace("owl", OWL)


class InconsistentError(BenchdeskError):
    pass


def message(requests: Iterable[str]) -> bytes:
    body = "".join(requests)
    return f'<RequestMessage xmlns="{LINK}" xmlns:owl="{OWL}">{body}</RequestMessage>'.encode()


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def entity(kind: str, iri: str) -> str:
    return f"<owl:{kind} IRI={quoteattr(iri)}/>"


def text_of(element: Element) -> str:
    """As it stands in a message, where OWLlink's namespace is the default."""
    for each in element.iter():
        each.tag = each.tag.removeprefix(f"{{{LINK}}}")
    element.tail = None
    return ElementTree.tostring(element, "unicode")


def axioms(file: str) -> str:
    return _logical(ElementTree.parse(file).getroot())


def _logical(root: Element) -> str:
    return "".join(text_of(each) for each in root if not _NO_LOGIC.search(tag(each)))


def descriptions(requests: str, resources: str) -> tuple[dict[str, str], str]:
    """By carrier, the class expressions in both documents; and the axioms of the first."""
    roots = [ElementTree.fromstring(text) for text in (requests, resources)]
    described = {
        iri: text_of(axiom[1])
        for root in roots
        for axiom in root.iterfind(f"{{{OWL}}}SubClassOf")
        if is_carrier(iri := axiom[0].get("IRI", ""))
    }
    return described, _logical(roots[0])


def probing(probes: Mapping[Question, str], described: Mapping[str, str]) -> str:
    """Axioms, because Konclude may call a class expression satisfiable that is not."""

    def axiom(question: Question) -> str:
        one, other = described[question.one], described[question.other]
        other = _around("ObjectComplementOf", other) if question.outside else other
        both = _around("ObjectIntersectionOf", one, other)
        return _around("SubClassOf", entity("Class", probes[question]), both)

    return "".join(map(axiom, probes))


def requests_in(text: str) -> list[Element]:
    """The user's requests, with or without a message around them."""
    try:
        root = ElementTree.fromstring(text if "RequestMessage" in text else message([text]))
    except ElementTree.ParseError as error:
        raise BenchdeskError(f"The command is not well-formed XML: {error}.") from error
    if not len(root):
        raise BenchdeskError("The command holds no request.")
    return list(root)


def responses(body: bytes, expected: int) -> list[Element]:
    """One for each request. Servers report failures here, under HTTP status 200."""
    try:
        found = list(ElementTree.fromstring(body))
    except ElementTree.ParseError as error:
        raise BenchdeskError(f"This is no OWLlink response: {body[:200]!r}") from error
    for each in found:
        if tag(each) == "UnsatisfiableKBError":
            raise InconsistentError("The ontology is inconsistent.")
        if tag(each).endswith("Error"):
            if any(map(_says_false, found[:1])) and each is not found[0]:
                raise InconsistentError("The ontology is inconsistent.")
            text = each.get("error") or "".join(each.itertext())
            causes = dict.fromkeys(re.findall(r"\{error\}, \[.*?\]:(.*)", text))
            raise BenchdeskError(f"The server says: {' '.join(causes or text.split())[:600]}")
    if len(found) != expected:
        raise BenchdeskError(f"The server gave {len(found)} responses to {expected} requests.")
    return found


def _says_false(response: Element) -> bool:
    return tag(response) == "BooleanResponse" and not holds(response)


def holds(response: Element) -> bool:
    result = response.get("result")
    if result not in ("true", "false", "1", "0"):
        raise BenchdeskError(f"The server's answer is neither true nor false: {tag(response)}.")
    return result in ("true", "1")


def names(response: Element, kind: str) -> list[str]:
    return [_iri(each) for each in response.iter(f"{{{OWL}}}{kind}")]


def _iri(element: Element) -> str:
    if iri := element.get("IRI"):
        return iri
    prefix, _, name = element.get("abbreviatedIRI", "").partition(":")
    if prefix not in _PREFIXES:
        raise BenchdeskError(f"The server names {prefix}:{name} with an unknown prefix.")
    return _PREFIXES[prefix] + name


def hierarchy(response: Element) -> Answer:
    if tag(response) != "ClassHierarchy":
        raise BenchdeskError(f"The server gave {tag(response)} in place of a hierarchy.")
    above: dict[str, set[str]] = {}
    for synset in response.iter(f"{{{LINK}}}ClassSynset"):
        members = names(synset, "Class")
        for name in members:
            above[name] = {NOTHING} if NOTHING in members else set(members)
    try:
        for parent, children in response.iter(f"{{{LINK}}}ClassSubClassesPair"):
            parents = names(parent, "Class")
            for name in names(children, "Class"):
                above[name].update(parents)
    except (ValueError, KeyError) as error:
        raise BenchdeskError("The server's hierarchy is not as OWLlink has it.") from error
    return taxonomy(above)


def expression(conditions: Sequence[Sequence[str]]) -> str:
    """The class expression for the conditions of a `retrieve` request."""
    parts = [_part(*condition) for condition in conditions]
    return parts[0] if len(parts) == 1 else _around("ObjectIntersectionOf", *parts)


def _around(name: str, *parts: str) -> str:
    return f"<owl:{name}>{''.join(parts)}</owl:{name}>"


def _part(kind: str, name: str, *rest: str) -> str:
    if kind == "class":
        return entity("Class", name)
    if kind == "data":
        text, datatype, language = rest
        key, value = ("xml:lang", language) if language else ("datatypeIRI", datatype)
        literal = f"<owl:Literal {key}={quoteattr(value or XSD + 'string')}>{escape(text)}"
        return _around("DataHasValue", entity("DataProperty", name), f"{literal}</owl:Literal>")
    role = entity("ObjectProperty", name)
    if kind == "self":
        return _around("ObjectHasSelf", role)
    role = _around("ObjectInverseOf", role) if kind == "inverse" else role
    return _around("ObjectHasValue", role, entity("NamedIndividual", rest[0]))
