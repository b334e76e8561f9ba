"""The syntaxes of ontologies and data, told from a file's content and never from its name."""

import bz2
import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from benchdesk.errors import BenchdeskError

HEAD_BYTES = 256 << 10
READ_ERRORS = (OSError, EOFError, zlib.error)


@dataclass(frozen=True)
class Syntax:
    title: str
    suffix: str
    rdf: bool = False


SYNTAXES = {
    "rdfxml": Syntax("RDF/XML", ".rdf", rdf=True),
    "turtle": Syntax("Turtle", ".ttl", rdf=True),
    "ntriples": Syntax("N-Triples", ".nt", rdf=True),
    "owlxml": Syntax("OWL/XML", ".owx"),
    "functional": Syntax("functional syntax", ".ofn"),
    "manchester": Syntax("Manchester syntax", ".omn"),
    "obo": Syntax("OBO", ".obo"),
    "krss": Syntax("KRSS", ".racer"),
}
# An engine that names this among its syntaxes gets OWL/XML with every IRI written in full.
SPELT_OUT = "owlxml-in-full"

_OPENINGS = {
    "xml": r"<[?!]|<[\w.-]+(:[\w.-]+)?\s+[\w:.-]+\s*=",
    "functional": r"(Prefix|Ontology)\s*\(",
    "manchester": r"(Prefix|Ontology|Class|ObjectProperty|Individual):\s",
    "obo": r"format-version:|\[(Term|Typedef)\]",
    "krss": r";|\(\s*[\w|]",
    "turtle": r"(?i:@?(prefix|base))[\s<:]"
    r"|<[^\s<>]*>\s*(<[^\s<>/]*[:/#]|<\w*>\s|a\s)|_:|\[\s*[]<a]",
}


def open_plain(path: Path) -> IO[bytes]:
    """The file's bytes, unpacked if gzip or bzip2 made it."""
    with path.open("rb") as stream:
        mark = stream.read(3)
    if mark == b"BZh":
        return bz2.open(path)
    return cast(IO[bytes], gzip.open(path)) if mark[:2] == b"\x1f\x8b" else path.open("rb")


def head(path: Path) -> str:
    """The ASCII in the beginning of a file: enough to recognise it by."""
    try:
        with open_plain(path) as stream:
            return stream.read(HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except READ_ERRORS as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: Exception) -> BenchdeskError:
    return BenchdeskError(f"{path.name} cannot be read: {getattr(error, 'strerror', '') or error}.")


def sniff(path: Path) -> str:
    """A key of `SYNTAXES`, or `xml`. N-Triples passes for Turtle here."""
    text = re.sub(r"(?:\s+|(?s:#\|.*?\|#)|[#!][^\r\n]*)*+", "", head(path), count=1)
    if not text:
        raise BenchdeskError(f"{path.name} is empty.")
    for name, opening in _OPENINGS.items():
        if re.match(opening, text):
            return name
    titles = ", ".join(syntax.title for syntax in SYNTAXES.values())
    raise BenchdeskError(
        f"{path.name} is in none of the syntaxes that benchdesk reads ({titles}). "
        f"It begins {text[:30]!r}."
    )
