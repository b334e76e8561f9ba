"""Find imported ontologies on disk. Nothing is fetched here."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from lxml import etree

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import syntax
from benchdesk.inputs.fetching import FETCH_ADVICE, MissingImportError, place_of
from benchdesk.inputs.snapshot import Snapshot
from benchdesk.plan.files import stem

CATALOG = "catalog-v001.xml"
_MAX_NEARBY = 500
Take = Callable[[Path], Snapshot]


def closure(
    roots: Iterable[Snapshot], take: Take, known: Iterable[Snapshot] = ()
) -> list[Snapshot]:
    """`roots` and all that they import. An import may be one of the `known` files."""
    found = {root.original: root for root in roots}
    named = {_bare(name): each for each in (*known, *found.values()) for name in each.names}
    waiting = [(root, Path(root.original).parent) for root in found.values()]
    for importer, top in waiting:
        for iri in importer.imports:
            imported = named.get(_bare(iri)) or _resolve(iri, importer, top, take)
            named[_bare(iri)] = imported
            if imported.original not in found:
                found[imported.original] = imported
                waiting.append((imported, top))
    return list(found.values())


def _bare(iri: str) -> str:
    return iri.rstrip("#/")


def _resolve(iri: str, importer: Snapshot, top: Path, take: Take) -> Snapshot:
    file = Path(importer.original)
    places = [_catalog(folder / CATALOG).get(iri, "") for folder in (top, file.parent)]
    for place in (*places, urljoin(file.as_uri(), iri)):
        address = urlsplit(place)
        path = Path(url2pathname(address.path))
        if address.scheme == "file" and not address.netloc and path.is_file():
            return take(path)
    name = _bare(iri).rpartition("/")[2]
    for path in _nearby(file.parent, name):
        with contextlib.suppress(BenchdeskError):
            mentioned = name in path.name or name in syntax.head(path)
            if mentioned and _bare(iri) in map(_bare, take(path).names):
                return take(path)
    # An ontology is often imported by the address it was published at, and declares another.
    namesakes = [p for p in file.parent.iterdir() if stem(p) == stem(Path(name)) and p != file]
    if len(namesakes) == 1:
        return take(namesakes[0])
    if place_of(iri).is_file():
        return take(place_of(iri))
    raise MissingImportError(
        f"{importer.title} imports {iri}, which is not among the files near it. Save that ontology "
        f"in {file.parent}, name it in {CATALOG} there, {FETCH_ADVICE}",
        iri,
    )


def _catalog(file: Path) -> dict[str, str]:
    if not file.is_file():
        return {}
    try:
        entries = etree.parse(file, etree.XMLParser(resolve_entities=False)).iter("{*}uri")
    except etree.XMLSyntaxError as error:
        raise BenchdeskError(f"{file}, line {error.lineno}: broken XML: {error.msg}.") from error
    return {item.get("name", ""): urljoin(file.as_uri(), item.get("uri", "")) for item in entries}


def _nearby(folder: Path, name: str) -> Iterator[Path]:
    """The files in a folder, below it and above it, those called `name` first."""
    files = [
        path
        for place, pattern in ((folder, "*"), (folder, "*/*"), (folder.parent, "*"))
        for path in sorted(place.glob(pattern))
    ]
    files.sort(key=lambda path: stem(path) != stem(Path(name)))
    return filter(Path.is_file, files[:_MAX_NEARBY])
