"""Data sets as evOWLuator keeps them: `SET/SYNTAX/FILE`, the same ontologies in several syntaxes.

The requests for `FILE` are a data set of their own, in `SET/requests/STEM`, or on evOWLuator's
dev branch in `SET/matchmaking/STEM`.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from benchdesk.plan import files

Editions = tuple[str, ...]  # the paths of one ontology in each of its syntaxes
# Those that lose least come first. The first in which a file exists is the one that is converted.
SYNTAXES = (
    *("functional", "owlxml", "rdfxml", "turtle", "manchester"),
    *("obo", "krss", "krss2", "dl"),
)
_REQUESTS = ("requests", "matchmaking")
_NOTES = (".txt", ".json", ".csv", ".pdf", ".log", ".zip")


def _folders(folder: Path) -> dict[str, Path]:
    """By their names in lower case."""
    try:
        return {item.name.lower(): Path(item) for item in os.scandir(folder) if item.is_dir()}
    except (OSError, ValueError):
        return {}


def syntaxes(folder: Path) -> dict[str, Path]:
    found = _folders(folder)
    return {name: found[name] for name in SYNTAXES if name in found}


def strays(folder: Path) -> list[Path]:
    """The files that make a folder a plain folder of files, whatever else it holds."""
    return [file for file in files.within(folder) if file.suffix.lower() not in _NOTES]


def members(folder: Path) -> dict[Path, Editions]:
    """Each ontology's first edition, with all its editions. Nothing if this is no data set."""
    if not (found := syntaxes(folder)) or strays(folder):
        return {}
    editions: dict[str, list[Path]] = {}
    for inner in found.values():
        for file in files.within(inner):
            editions.setdefault(file.name, []).append(file)
    groups = (editions[name] for name in sorted(editions, key=files.natural_key))
    return {group[0]: tuple(map(str, group)) for group in groups}


def find(entries: Iterable[str], folder: Path) -> list[tuple[Path, Editions]]:
    """As `files.find`, but a data set stands for its members."""
    found: list[tuple[Path, Editions]] = []
    for entry in entries:
        there = members(files.locate(entry, folder))
        found += there.items() or [(file, ()) for file in files.find([entry], folder)]
    return found


def syntax_of(edition: str) -> str:
    return Path(edition).parent.name.lower()


def requests_of(file: Path) -> Path | None:
    """The folder of the requests for a file of a data set."""
    beside = _folders(file.parent.parent)
    folders = (beside[name] / file.stem for name in _REQUESTS if name in beside)
    return next((each for each in folders if members(each) or files.within(each)), None)
