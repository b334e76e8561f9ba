"""The factory classes of OWL API reasoners: finding them in jars, and what is known of them."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import find_jars

_INTERFACE = "org.semanticweb.owlapi.reasoner.OWLReasonerFactory"
# A fork, a port or a wrapper has the faults of its origin, and so its family.
_FAMILIES = {
    "hermit": "hermit",
    "pellet": "pellet|openllet",
    "elk": r"\belk\b",
    "fact": "jfact|factplusplus",
    "jcel": r"\bjcel\b",
    "snorocket": "snorocket",
    "whelk": "whelk",
}
EL_FAMILIES = frozenset({"elk", "jcel", "snorocket", "whelk"})
_PUBLIC, _ABSTRACT = 0x1, 0x400
# The bytes after the tag of each kind of constant but text (JVM specification, section 4.4).
_CONSTANT_BYTES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, struct.error, LookupError)


class _Class(NamedTuple):
    name: str
    flags: int
    parents: frozenset[str]


def family(factory: str) -> str:
    name = factory.lower()
    known = (family for family, pattern in _FAMILIES.items() if re.search(pattern, name))
    return next(known, name.rpartition(".")[0] or name)


def find(jars: Iterable[str]) -> list[str]:
    """The reasoner factories in jars, folders or patterns, the likeliest first. No code is run."""
    classes = {
        each.name: each
        for jar in reversed(find_jars(jars))
        for each in _remembered(jar, Path(jar).stat().st_mtime_ns)
    }
    found = {_INTERFACE}
    while more := {name for name, each in classes.items() if each.parents & found} - found:
        found |= more
    usable = (
        name
        for name in found
        # The OWL API's own factory only repeats what is stated.
        if not name.startswith("org.semanticweb.owlapi.")
        and classes[name].flags & (_PUBLIC | _ABSTRACT) == _PUBLIC
    )
    return sorted(usable, key=lambda name: ("$" in name, len(name), name))


def choose(jars: Iterable[str]) -> str:
    """The factory of the one reasoner in the jars."""
    found = find(jars)
    if not found:
        raise BenchdeskError("The jars hold no class that implements OWLReasonerFactory.")
    if len(set(map(family, found))) > 1:
        listed = "".join(f"\n  {name}" for name in found)
        raise BenchdeskError(f"The jars hold several reasoners. Name the factory class:{listed}")
    return found[0]


@lru_cache(maxsize=1024)
def _remembered(jar: str, changed: int) -> list[_Class]:
    return list(_classes(jar))


def _classes(jar: str) -> Iterator[_Class]:
    try:
        with zipfile.ZipFile(jar) as archive:
            for entry in archive.infolist():
                # A class names its parents, so all others need not be taken apart.
                if entry.filename.endswith(".class") and b"Factory" in (
                    code := archive.read(entry)
                ):
                    yield _header(code)
    except _UNREADABLE as error:
        raise BenchdeskError(f"{jar} is not a jar that can be read: {error}.") from error


def _header(code: bytes) -> _Class:
    def number(place: int) -> int:
        return int(struct.unpack_from(">H", code, place)[0])

    constants: dict[int, int] = {}
    index, place, total = 1, 10, number(8)
    while index < total:
        tag, constants[index] = code[place], place + 1
        place += 1 + (2 + number(place + 1) if tag == 1 else _CONSTANT_BYTES.get(tag, 4))
        index += 2 if tag in (5, 6) else 1

    def name(at: int) -> str:
        text = constants[number(constants[number(at)])]
        return code[text + 2 : text + 2 + number(text)].decode(errors="replace").replace("/", ".")

    parents = [place + 4, *range(place + 8, place + 8 + 2 * number(place + 6), 2)]
    return _Class(name(place + 2), number(place), frozenset(name(p) for p in parents if number(p)))
