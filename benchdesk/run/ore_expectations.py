"""ORE's stored expectations, turned into the saved answers of a benchmark."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchdesk.answers import ore_hash
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.preparer import Preparer
from benchdesk.inputs.tracks import TASKS
from benchdesk.paths import read_text
from benchdesk.run import answer_files
from benchdesk.run.expected import HASHED

_RESULT = "query-result-data.owl"
_QUERIES = {"cons": "consistency", "classify": "classify", "realise": "realise"}
_QUERY = re.compile(rf"(.+)-({'|'.join(_QUERIES)})\.dat", re.IGNORECASE)
_PLAIN = re.compile(r"(.+)\.(consistency|classification|reali[sz]ation)(?:\.hash)?", re.IGNORECASE)
_MAX_HASH_BYTES = 1 << 20


class Stored:
    """Those in and below a folder, by the name of their ontology's file."""

    def __init__(self, folder: Path, entries: Sequence[Entry]) -> None:
        self._namesakes = Counter(entry.path.name for entry in entries)
        # Each result file, even if only its hash is there, with the folder that it is filed in.
        self._found: dict[tuple[str, str], dict[Path, str]] = {}
        if not folder.is_dir():
            raise BenchdeskError(f"There is no folder {folder}.")
        for place, _, names in os.walk(folder):
            here = Path(place)
            if (query := _QUERY.fullmatch(here.name)) and {_RESULT, f"{_RESULT}.hash"} & {*names}:
                self._add(query[1], _QUERIES[query[2].lower()], here / _RESULT, here.parent)
            for plain in filter(None, map(_PLAIN.fullmatch, names)):
                task = TASKS[plain[2].lower().replace("z", "s")]
                self._add(plain[1], task, here / f"{plain[1]}.{plain[2]}", here)
        if not any(name in self._namesakes for name, _ in self._found):
            raise BenchdeskError(
                f"{folder} holds no expected answer for these ontologies. That of pizza.owl would "
                f"be pizza.owl-classify.dat/{_RESULT}, or pizza.owl.classification."
            )

    def _add(self, ontology: str, task: str, result: Path, folder: Path) -> None:
        self._found.setdefault((ontology, task), {})[result] = folder.name

    def answer(self, entry: Entry, task: str, preparer: Preparer) -> Answer | None:
        """The result itself if it was kept, and otherwise what its hash says."""
        found = self._found.get((entry.path.name, task), {})
        results = list(found)
        if results[1:] or (results and self._namesakes[entry.path.name] > 1):
            results = [each for each in found if found[each] == entry.path.parent.name]
            if results[1:] or (not results and self._namesakes[entry.path.name] == 1):
                one, other, *_ = results or found
                raise BenchdeskError(f"{entry.name} has two expected answers: {one} and {other}.")
        if not results:
            return None
        try:
            if results[0].is_file():
                return _result(results[0], task)
            return _hashed(Path(f"{results[0]}.hash"), entry, task, preparer)
        except BenchdeskError as error:
            raise BenchdeskError(f"In {results[0].parent}: {error}") from error


def _result(file: Path, task: str) -> Answer:
    answer = answer_files.read(file, task)[0]
    if task == "consistency" and answer.value not in ("true", "false"):
        raise BenchdeskError(f"{file.name} must say true or false.")
    if task != "consistency" and not answer.body and answer != INCONSISTENT:
        raise BenchdeskError(f"{file.name} must be an ontology.")
    return answer


def _hashed(file: Path, entry: Entry, task: str, preparer: Preparer) -> Answer | None:
    text = read_text(file, _MAX_HASH_BYTES).strip()
    if not re.fullmatch(r"-?[0-9]{1,10}", text) or not -(1 << 31) <= int(text) < 1 << 31:
        raise BenchdeskError(f"{file.name} must hold one 32-bit integer, not {text[:30]!r}.")
    code = int(text)
    if code == ore_hash.EMPTY:
        return None
    if task == "consistency":
        if code not in (ore_hash.CONSISTENT, ore_hash.INCONSISTENT):
            raise BenchdeskError(f"{file.name} holds {code}, the hash of neither true nor false.")
        return yes_or_no(code == ore_hash.CONSISTENT)
    if code == ore_hash.INCONSISTENT:
        return INCONSISTENT
    kind = "individual" if task == "realise" else "class"
    names = (each.iri for each in preparer.signature(str(entry.path)) if each.kind == kind)
    return Answer(f"{HASHED}{ore_hash.excess(code, task, names)}")
