"""OWL/XML that leaves a parser nothing to work out.

The OWL API writes relative IRIs such as `IRI="Nothing"`, and parsers differ on what they mean.
"""

import hashlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.rdf import OWL, RDF, RDFS

_XSD = "http://www.w3.org/2001/XMLSchema#"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_STANDARD = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": _XSD}


def _is_plain(literal: Any) -> bool:
    untyped = literal.get("datatypeIRI") in (None, RDF + "PlainLiteral")
    return untyped and not literal.get(f"{_XML}lang")


def spell_out(source: Path | str, target: Path) -> None:
    """Rewrite with absolute IRIs, no prefixes or entities, and a datatype on every string."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    root: Any = etree.parse(str(source), parser).getroot()
    base = root.get(f"{_XML}base") or ""
    prefixes = dict(_STANDARD)
    # Labels of anonymous individuals are local to a file, but a server may share them among files.
    scope = hashlib.sha256(str(source).encode()).hexdigest()[:8]

    def absolute(iri: str) -> str:
        if re.match(r"[A-Za-z][\w+.-]*:", iri):
            return iri
        if base.endswith("#") or iri.startswith("#"):  # the OWL API cut the base off as text
            return base.partition("#")[0] + "#" + iri.removeprefix("#")
        return urljoin(base, iri)

    def expanded(short: str) -> str:
        prefix, _, name = short.strip().rpartition(":")
        prefix, colon, rest = prefix.partition(":")
        if prefix not in prefixes:
            raise BenchdeskError(f"The prefix of {short} is not declared.")
        return prefixes[prefix] + (f"{rest}:{name}" if colon else name)

    for element in root.findall(f"{{{OWL}}}Prefix"):
        prefixes[element.get("name", "").removesuffix(":")] = absolute(element.get("IRI", ""))
        root.remove(element)
    for element in root.iter(etree.Element):
        tag = element.tag.partition("}")[2]
        for name in {"IRI", "datatypeIRI", "facet"}.intersection(element.attrib):
            element.set(name, absolute(element.get(name)))
        if short := element.attrib.pop("abbreviatedIRI", None):
            element.set("IRI", expanded(short))
        if tag in ("IRI", "AbbreviatedIRI"):
            element.text = (absolute if tag == "IRI" else expanded)((element.text or "").strip())
            element.tag = f"{{{OWL}}}IRI"
        elif tag == "AnonymousIndividual":
            element.set("nodeID", f"{element.get('nodeID')}-{scope}")
        elif tag == "Literal" and _is_plain(element):
            element.set("datatypeIRI", _XSD + "string")
    target.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
