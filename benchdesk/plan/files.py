"""The files that a pattern, a folder or a list names, in the order a person expects."""

import glob
import os
import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from benchdesk.errors import BenchdeskError, nearest
from benchdesk.paths import read_text

LIST_SUFFIXES = (".txt", ".list", ".lst")
MAX_LIST_BYTES = 16 << 20
# What editors and file managers leave in a folder of ontologies or queries.
_CLUTTER = re.compile(
    r"\..*|.*~|.*\.(bak|md|ben|benrun)|(readme|licen[cs]e)(\.txt)?|catalog-v\d+\.xml"
    r"|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
_NO_TEXT = re.compile("[\ud800-\udfff]")  # how Python holds the bytes that it cannot decode


class MissingFileError(BenchdeskError):
    def __init__(self, message: str, fix: str, instead: tuple[str, str] | None = None) -> None:
        super().__init__(f"{message} {fix}")
        self.message, self.fix = message, fix
        self.instead = instead  # the entry as written, and what was probably meant


def natural_key(path: object) -> tuple[list[str | int], str]:
    """Sorts 2 before 10, whatever the letter case."""
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], str(path)


def find(entries: Iterable[str], folder: Path, *, lists: bool = True) -> list[Path]:
    """The files that `entries` name. With `lists`, a .txt file stands for the files it lists."""
    found: list[Path] = []
    for entry in entries:
        files = _find_one(entry, folder)
        if lists and entry.lower().endswith(LIST_SUFFIXES) and not glob.has_magic(entry):
            files = _listed(files[0])
        found += files
    return _nameable(found)


def _nameable(found: list[Path]) -> list[Path]:
    for file in found:
        if _NO_TEXT.search(str(file)):
            shown = _NO_TEXT.sub("?", str(file))
            raise MissingFileError(f"The name {shown} is not UTF-8.", "Rename it.")
    return found


def locate(entry: str, folder: Path) -> Path:
    return folder / os.path.expanduser(entry.replace("\\", "/"))  # noqa: PTH111 (never raises)


def _find_one(entry: str, folder: Path) -> list[Path]:
    path = locate(entry, folder)
    try:
        if path.is_file():
            return [path]
        if path.is_dir():
            files = _entries(path)
        elif glob.has_magic(entry):
            pattern = str(locate(entry, Path()))
            names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
            files = [file for name in names if (file := folder / name).is_file()]
        else:
            # macOS writes é as two characters, and takes either spelling for the other.
            for other in (unicodedata.normalize(form, entry) for form in ("NFC", "NFD")):
                if locate(other, folder).exists() and other != entry:
                    return _find_one(other, folder)
            raise _missing(entry, path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise MissingFileError(f"{entry} cannot be read: {cause}.", "Check the path.") from error
    files = [file for file in files if not _CLUTTER.fullmatch(file.name)]
    if not files:
        raise MissingFileError(f"There are no files in {entry}.", f"Paths start from {folder}.")
    return sorted(files, key=natural_key)


def _entries(folder: Path) -> list[Path]:
    return [Path(item) for item in os.scandir(folder) if item.is_file()]


def within(folder: Path) -> list[Path]:
    """The files of a folder, without clutter. None if there is no such folder."""
    try:
        found = _entries(folder) if folder.is_dir() else []
    except OSError as error:
        message = f"{folder} cannot be read: {error.strerror}."
        raise MissingFileError(message, "Check the path.") from error
    return _nameable([file for file in found if not _CLUTTER.fullmatch(file.name)])


def _missing(entry: str, path: Path) -> MissingFileError:
    message = f"There is no file {entry}."
    if "://" in entry:
        return MissingFileError(message, "Download it, and give the path of the copy.")
    if name := nearest(path.name, _lookalikes(path)):
        meant = name.join(entry.rsplit(path.name, 1))
        return MissingFileError(message, f"Did you mean {meant}?", (entry, meant))
    return MissingFileError(message, f"Correct the path: it leads to {os.path.normpath(path)}.")


def _lookalikes(path: Path) -> Iterator[str]:
    """The files beside it that begin or end most like it. A corpus has too many to compare all."""
    for step in (1, -1) if path.parent.is_dir() else ():
        names = _sorted_names(path.parent, path.parent.stat().st_mtime_ns, step)
        place = bisect(names, (path.name.casefold()[::step],))
        yield from (name for _, name in names[max(place - 15, 0) : place + 15])


@lru_cache(16)
def _sorted_names(folder: Path, changed: int, step: int) -> list[tuple[str, str]]:
    return sorted((item.name.casefold()[::step], item.name) for item in folder.iterdir())


def _listed(list_file: Path) -> list[Path]:
    files: list[Path] = []
    for number, line in enumerate(read_text(list_file, MAX_LIST_BYTES).splitlines(), 1):
        entry = line.strip().strip('"')
        if entry and not entry.startswith("#"):
            try:
                files += _find_one(entry, list_file.parent)
            except MissingFileError as error:
                message = f"{list_file.name}, line {number}: {error.message}"
                raise MissingFileError(message, error.fix) from error
    if not files:
        raise MissingFileError(f"{list_file.name} lists no files.", "Write one path on each line.")
    return files


def stem(path: Path) -> str:
    """`galen` for galen.owl, galen.owl.xml and galen.owl.gz."""
    return re.sub(r"(\.[A-Za-z][A-Za-z0-9]{0,5})+$", "", path.name) or path.name


@dataclass(frozen=True)
class Pairing:
    rows: list[tuple[Path | None, Path | None]]  # None where a file has no partner
    by_name: bool


def pair(data: Sequence[Path], queries: Sequence[Path], by: str) -> Pairing:
    """Give each data file its query file: `by` name, order, or auto for whichever fits."""
    if by != "order":
        names = {stem(path).casefold() for path in data}
        keys: list[Callable[[Path], object]] = [
            lambda path: stem(path).casefold(),
            # pizza.owl and ask_pizza.rq
            lambda path: frozenset(re.split(r"[\W_]+", stem(path).casefold())) & names or path,
            lambda path: tuple(map(int, re.findall("[0-9]+", stem(path)))) or path,
        ]
        rows = min((_pair_by_key(data, queries, key) for key in keys), key=len)
        matched = len(data) + len(queries) - len(rows)
        if by == "name" or 2 * matched > min(len(data), len(queries)):
            return Pairing(rows, by_name=True)
    gap = len(data) - len(queries)
    return Pairing(
        list(zip([*data, *[None] * -gap], [*queries, *[None] * gap], strict=True)), by_name=False
    )


def _pair_by_key(
    data: Sequence[Path], queries: Sequence[Path], key: Callable[[Path], object]
) -> list[tuple[Path | None, Path | None]]:
    waiting: dict[object, list[Path]] = {}
    for query in queries:
        waiting.setdefault(key(query), []).append(query)
    rows: list[tuple[Path | None, Path | None]] = []
    for file in data:
        partners = waiting.get(key(file))
        rows.append((file, partners.pop(0) if partners else None))
    return rows + [(None, query) for rest in waiting.values() for query in rest]
