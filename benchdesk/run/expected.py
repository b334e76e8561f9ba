"""The answers that a run is judged against: those that its steps name, and those saved beside it.

A saved answer is filed under a hash of its question, so it applies wherever the same content is
asked the same thing, and lapses as soon as an input changes.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchdesk.answers import ore_hash
from benchdesk.answers.answer import Answer
from benchdesk.answers.matches import is_own_form
from benchdesk.answers.ordering import as_asked
from benchdesk.errors import BenchdeskError
from benchdesk.paths import file_stem, replacing
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.results import judging
from benchdesk.results.judging import Known, fact_name
from benchdesk.results.run import Run
from benchdesk.run import answer_files
from benchdesk.run.job import Job

FOLDER = "expected"
HASHED = "ore-hash:"  # begins the value of an answer of which only that is known
_KEY_LENGTH = 16
_KEY = f"[rs][0-9a-f]{{{_KEY_LENGTH}}}"
_READ_FILES = ("load", "entails", "match")
_HASHED_TASKS = ("classify", "realise")


def _questions(commands: Iterable[str], hashes: Mapping[str, str], imports: str) -> Iterator[str]:
    """For each command of a sequence, a hash of it and of the data that it meets."""
    state = hashlib.sha256(imports.encode())
    for command in commands:
        task, _, argument = command.partition(" ")
        if task in _READ_FILES and (file := str(Path(argument).resolve())) in hashes:
            argument = hashes[file]
        asked = state if KINDS[task].changes_data else state.copy()
        asked.update(f"{task} {' '.join(argument.split())}\n".encode())
        yield asked.hexdigest()[:_KEY_LENGTH]


def _key(question: str, infers: bool) -> str:
    return f"{'r' if infers else 's'}{question}"


def _imports(named: Iterable[str], hashes: Mapping[str, str]) -> str:
    own = {str(Path(file).resolve()) for file in named}
    return " ".join(sorted(hashes[file] for file in hashes.keys() - own))


def key_of(file: Path, hashes: Mapping[str, str], task: str) -> str:
    """That of a reasoner's task on one file, which with its imports has these `hashes`."""
    *_, question = _questions([f"load {file}", task], hashes, _imports([str(file)], hashes))
    return _key(question, True)


def new_file(benchmark_folder: Path, about: str, key: str) -> Path:
    return benchmark_folder / FOLDER / f"{file_stem(about)}.{key}.json"


def carry_over(old: Path, new: Path) -> None:
    """Copy the answers that are saved in one benchmark's folder to that of its copy."""
    known = {file.stem.rpartition(".")[2] for file in (new / FOLDER).glob("*.json")}
    for file in (old / FOLDER).glob("*.json"):
        if re.fullmatch(_KEY, key := file.stem.rpartition(".")[2]) and key not in known:
            with replacing(new / FOLDER / file.name) as scratch:
                shutil.copyfile(file, scratch)


class Expectations:
    def __init__(self, job: Job, run: Path) -> None:
        """Reads every file that a step names, so that a bad one stops a run before it begins."""
        self._run = run
        self._stored: set[tuple[int, bool, int]] = set()
        # By action and sort of engine: where a hash is from, its excess, and the answers that fit.
        self._hashed: dict[tuple[int, bool], tuple[str, int, set[str]]] = {}
        self._excesses: dict[str, set[int]] = {}
        saved = (job.benchmark.folder / FOLDER).glob("*.json")
        self._saved = {file.stem.rpartition(".")[2]: file for file in saved}
        asked = {(a.expect, a.task) for sequence in job.sequences for a in sequence if a.expect}
        self._named = {
            (expect, task): (word, False)
            if (word := answer_files.from_word(expect))
            else answer_files.read(Path(expect), task)
            for expect, task in asked
        }
        for (expect, _), (answer, _) in self._named.items():
            if is_own_form(answer.value) and all(e.kind.name != "program" for e in job.engines):
                raise BenchdeskError(
                    f"{Path(expect).name} is not an answer to 'match' that a reasoner could give. "
                    "Write on each line the IRIs of a request and a resource, and their degree."
                )

    def store(self, sequence: Sequence, infers: bool, hashes: Mapping[str, str]) -> None:
        """Put into the run what is expected of a sequence, which read the files of `hashes`."""
        if (key := (sequence[0].index, infers, len(hashes))) in self._stored:
            return
        self._stored.add(key)
        imports = _imports((a.argument for a in sequence if a.task in _READ_FILES), hashes)
        facts: dict[str, object] = {}
        if imports:
            facts[fact_name("imports", sequence[0].index, infers)] = imports
        answers = []
        commands = (action.command for action in sequence) if self._saved else ()
        files = [
            self._saved.get(_key(each, infers)) for each in _questions(commands, hashes, imports)
        ]
        for action, file in zip(sequence, files or [None] * len(sequence), strict=True):
            if not (found := self._expected(action, file)):
                continue
            right, answer = found
            if re.fullmatch(f"{HASHED}[0-9]{{1,10}}", right.answer):
                excess = int(right.answer.removeprefix(HASHED))
                self._hashed.setdefault((action.index, infers), (right.origin, excess, set()))
                facts[fact_name("hashed", action.index, infers)] = right.origin
            else:
                facts[fact_name("expected", action.index, infers)] = right
                answers.append(answer)
        if facts:
            judging.note(self._run, facts, answers)

    def recognise(self, action: Action, infers: bool, answer: Answer) -> None:
        """Make an answer the expected one if it alone fits the hash that is stored for its step."""
        if not self._hashed:
            return
        if answer.value not in self._excesses and answer.body and action.task in _HASHED_TASKS:
            # A worker sends an answer's content once, and another step may get the same answer.
            self._excesses[answer.value] = ore_hash.excesses(answer.body)
        origin, excess, fitting = self._hashed.get((action.index, infers), ("", -1, set()))
        if excess in self._excesses.get(answer.value, ()) and answer.value not in fitting:
            fitting.add(answer.value)
            right = Known(origin, answer.value, answer.count) if len(fitting) == 1 else None
            judging.note(self._run, {fact_name("expected", action.index, infers): right})

    def _expected(self, action: Action, saved: Path | None) -> tuple[Known, Answer] | None:
        if action.expect:
            answer, bare = self._named[action.expect, action.task]
            if action.task == "query" and not bare and answer.in_order is not None:
                answer = as_asked(answer, action.argument)
        elif saved:
            answer, bare = answer_files.read(saved, action.task)
        else:
            return None
        origin = f"the expected answer ({Path(action.expect or saved or '').name})"
        return Known(origin, answer.value, answer.count, bare), answer


def save(run: Run, action: int, infers: bool, answer: Answer) -> Path:
    """Make an answer the expected one for the benchmark's later runs."""
    asked = run.actions[action]
    sequence = [each for each in run.actions if each.sequence == asked.sequence]
    hashes = {each.path: each.sha256 for each in run.inputs}
    imports = run.facts.get(fact_name("imports", sequence[0].id, infers), "")
    questions = list(_questions((each.command for each in sequence), hashes, imports))
    key = _key(questions[sequence.index(asked)], infers)
    about = f"{asked.input} {asked.task} {asked.query}".strip()
    new = new_file(Path(run.facts["folder"]), about, key)
    file = next(new.parent.glob(f"*.{key}.json"), new)
    answer_files.save(answer, about, file)
    return file
