"""A checked, plain UTF-8 copy of a user's file.

Engines read the copy, so they all get the same bytes, and none of them meets a BOM, a legacy
encoding, an external entity, or junk that it would take for an empty ontology.
"""

import hashlib
import io
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import urljoin

from lxml import etree

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import cache, krss, rdf, syntax
from benchdesk.inputs.owlxml import ELEMENTS

MAX_BYTES = 64 << 30
MAX_EXPANSION = 500  # gzip manages about 1,000 on nothing but zeros, and 30 on RDF
_BLOCK = 1 << 20
_NO_AXIOM = r"\b(Prefix|Ontology|Import|Annotation\w*)$"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


@dataclass(frozen=True)
class Snapshot:
    original: str
    sha256: str  # of the original
    size: int
    file: str
    syntax: str
    names: list[str]  # the IRIs by which other ontologies import this one
    imports: list[str]
    hollow: bool = False  # it is plain to see that it has no axioms

    @property
    def title(self) -> str:
        return Path(self.original).name

    @property
    def is_rdf(self) -> bool:
        return syntax.SYNTAXES[self.syntax].rdf


def take(path: Path) -> Snapshot:
    path = path.resolve()
    before = stamp(path)
    if before[0] > MAX_BYTES:
        raise BenchdeskError(f"{path.name} is over the limit of {MAX_BYTES >> 30} GiB.")
    try:
        with path.open("rb") as stream:
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise syntax.unreadable(path, error) from error

    def make(file: Path) -> dict[str, Any]:
        _check_packing(path)
        made = _clean(path, file)
        if stamp(path) != before:  # the copy would lie under a wrong hash
            raise BenchdeskError(f"{path.name} was changed while it was being read.")
        return made

    # The place is part of the key because relative IRIs resolve against it.
    made = cache.remember(["snapshot", sha256, str(path)], make)
    return Snapshot(str(path), sha256, before[0], **made)


def stamp(path: Path) -> tuple[int, int]:
    """Its size, and when it was last changed."""
    try:
        status = path.stat()
    except OSError as error:
        raise syntax.unreadable(path, error) from error
    return status.st_size, status.st_mtime_ns


def _check_packing(path: Path) -> None:
    """Unpack it into nothing first, so that a small packed file fills neither disk nor memory."""
    try:
        with syntax.open_plain(path) as stream:
            while not isinstance(stream, io.BufferedReader) and stream.read(_BLOCK):
                packed = os.lseek(stream.fileno(), 0, os.SEEK_CUR)
                if stream.tell() > min(MAX_BYTES, max(packed * MAX_EXPANSION, 16 * _BLOCK)):
                    raise BenchdeskError(
                        f"{path.name} unpacks to over {MAX_EXPANSION} times its size, or to over "
                        f"{MAX_BYTES >> 30} GiB."
                    )
    except syntax.READ_ERRORS as error:
        raise syntax.unreadable(path, error) from error


def _clean(path: Path, target: Path) -> dict[str, Any]:
    kind = syntax.sniff(path)
    with syntax.open_plain(path) as stream:
        if kind == "xml":
            return _xml(stream, path, target)
        text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
        try:
            return {"turtle": _turtle, "krss": _krss}.get(kind, _owl_text)(text, kind, path, target)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.start + 5]
            raise BenchdeskError(
                f"{path.name} is not UTF-8 text, near {near!r}. Save it as UTF-8."
            ) from error


def _xml(stream: IO[bytes], path: Path, target: Path) -> dict[str, Any]:
    blank = re.match(rb"\s+(?=<\?xml)", stream.read(syntax.HEAD_BYTES))
    stream.seek(blank.end() if blank else 0)
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    try:
        root: Any = etree.parse(stream, parser).getroot()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip()
        raise BenchdeskError(f"{path.name}, line {error.lineno}: broken XML: {cause}.") from error
    if root.get(_XML_BASE) is None:
        root.set(_XML_BASE, root.get("ontologyIRI") or path.as_uri())
    for value in root.xpath("//@IRI[contains(., ' ')]"):
        value.getparent().set("IRI", rdf.valid_iri(value))
    target.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
    if root.tag == f"{{{rdf.RDF}}}RDF" or root.get(f"{{{rdf.RDF}}}about") is not None:
        return rdf.survey(target, "rdfxml", path.name)
    if root.tag != f"{{{rdf.OWL}}}Ontology":
        name = etree.QName(root).localname
        raise BenchdeskError(f"{path.name} is XML, but its root <{name}> is neither RDF nor OWL.")
    for element in root.iter(etree.Element):
        if element.tag not in ELEMENTS:  # parsers would skip it, and the axiom with it
            name = etree.QName(element).localname
            raise BenchdeskError(
                f"{path.name}, line {element.sourceline}: OWL/XML has no <{name}>."
            )
    return {
        "syntax": "owlxml",
        "hollow": all(re.search(_NO_AXIOM, item.tag) for item in root.iterchildren(etree.Element)),
        "names": [iri for key in ("ontologyIRI", "versionIRI") if (iri := root.get(key))],
        "imports": [(item.text or "").strip() for item in root.iterfind(f"{{{rdf.OWL}}}Import")],
    }


def _krss(stream: IO[str], kind: str, path: Path, target: Path) -> dict[str, Any]:
    """Racer would keep the forms that come before a break."""
    text = stream.read()
    if not sum(1 for _ in krss.forms(text, path.name)):
        raise BenchdeskError(f"{path.name} holds nothing but comments.")
    target.write_text(text, "utf-8", newline="")
    return {"syntax": kind, "names": [], "imports": []}


def _turtle(stream: IO[str], kind: str, path: Path, target: Path) -> dict[str, Any]:
    base = f"@base <{path.as_uri()}> . "  # on the first line, so that line numbers hold
    with target.open("w", encoding="utf-8", newline="") as copy:
        first = stream.read(_BLOCK)
        if not re.match(_N_TRIPLES, first[: first.rfind("\n") + 1] or first):
            copy.write(base)
        else:
            kind = "ntriples"
        copy.write(first)
        while block := stream.read(_BLOCK):
            copy.write(block)
    return rdf.survey(target, kind, path.name)


_TERM = r"(?:<\w[\w+.-]*:[^>\n]*+>|_:\S++)"
_LITERAL = r'"(?:[^"\\\n]++|\\.)*+"(?:@[\w-]++|\^\^<[^>\n]*+>)?'
_TRIPLE = rf"{_TERM}[ \t]*+{_TERM}[ \t]*+(?:{_TERM}|{_LITERAL})[ \t]*+\.[ \t]*+(?=[\r\n#]|\Z)"
_N_TRIPLES = rf"(?:\s++|#.*+|{_TRIPLE})*+\Z"

_FUNCTIONAL_TOKEN = re.compile(
    r'("(?:[^"\\]++|\\.)*+"?)|<([^>\r\n]*+)>|(<[^>\r\n]*+)|(?<![^\s()])#[^\r\n]*', re.DOTALL
)
_HEADERS = {  # the ontology's names, and its imports
    "functional": (r"\bOntology\s*\(\s*<(.*?)>(?:\s*<(.*?)>)?", r"\bImport\s*\(\s*(\S+?)\s*\)"),
    "manchester": (r"(?m)^[ \t]*Ontology:\s*<(.*?)>(?:\s*<(.*?)>)?", r"(?m)^[ \t]*Import:\s*(\S+)"),
    "obo": (r"(?m)^ontology:\s*(\S+)", r"(?m)^import:\s*(\S+)"),
}


def tidy_functional(text: str, base: str) -> str:
    """With valid IRIs, and without the comments that Protégé writes and older parsers refuse."""

    def tidy(match: re.Match[str]) -> str:
        if (iri := match[2]) is None:
            return match[1] or match[3] or ""
        return f"<{rdf.valid_iri(iri if ':' in iri else urljoin(base, iri))}>"

    return _FUNCTIONAL_TOKEN.sub(tidy, text)


def _owl_text(stream: IO[str], kind: str, path: Path, target: Path) -> dict[str, Any]:
    text = bare = stream.read()
    if kind == "functional":
        text = tidy_functional(text, path.as_uri())
        bare = _FUNCTIONAL_TOKEN.sub(lambda match: match[0] if match[0][0] == "<" else "", text)
        brackets = re.sub(r"<[^<>\s]*+>", "", bare)
        if brackets.count("(") != brackets.count(")") or not re.search(r"Ontology\s*\(", bare):
            line = text.rstrip().count("\n") + 1
            raise BenchdeskError(
                f"{path.name}, line {line}: the brackets do not add up. Is the file cut off?"
            )
    target.write_text(text, "utf-8", newline="")
    names, imports = _HEADERS[kind]
    header = re.search(names, bare)
    return {
        "syntax": kind,
        "hollow": kind == "functional"
        and all(re.search(_NO_AXIOM, word[1]) for word in re.finditer(r"\b(\w+)\s*\(", bare)),
        "names": [name for name in header.groups() if name] if header else [],
        "imports": [_expanded(name, bare) for name in re.findall(imports, bare)],
    }


def _expanded(name: str, text: str) -> str:
    prefix, _, rest = name.partition(":")
    declared = re.search(rf"\bPrefix\s*[(:]\s*{re.escape(prefix)}:\s*=?\s*<(.*?)>", text)
    return declared[1] + rest if declared else name.removeprefix("<").removesuffix(">")
