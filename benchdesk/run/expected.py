"""The answers that a run is judged against: those that its steps name, and those saved beside it.

A saved answer is filed under a hash of its question, so it applies wherever the same content is
asked the same thing, and lapses as soon as an input changes.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchdesk.answers.answer import Answer
from benchdesk.answers.ordering import as_asked
from benchdesk.paths import file_stem
from benchdesk.plan.expand import Action, Sequence
from benchdesk.plan.kinds import KINDS
from benchdesk.results import judging
from benchdesk.results.judging import Known, fact_name
from benchdesk.results.run import Run
from benchdesk.run import answer_files
from benchdesk.run.job import Job

FOLDER = "expected"
_KEY_LENGTH = 16
_READ_FILES = ("load", "entails")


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


class Expectations:
    def __init__(self, job: Job, run: Path) -> None:
        """Reads every file that a step names, so that a bad one stops a run before it begins."""
        self._run = run
        saved = (job.benchmark.folder / FOLDER).glob("*.json")
        self._saved = {file.stem.rpartition(".")[2]: file for file in saved}
        asked = {(a.expect, a.task) for sequence in job.sequences for a in sequence if a.expect}
        self._named = {
            (expect, task): (word, False)
            if (word := answer_files.from_word(expect))
            else answer_files.read(Path(expect), task)
            for expect, task in asked
        }

    def store(self, sequence: Sequence, infers: bool, hashes: Mapping[str, str]) -> None:
        """Put into the run what is expected of a sequence, which read the files of `hashes`."""
        named = {str(Path(a.argument).resolve()) for a in sequence if a.task in _READ_FILES}
        imports = " ".join(sorted(hashes[file] for file in hashes.keys() - named))
        facts: dict[str, object] = {}
        if imports:
            facts[fact_name("imports", sequence[0].index, infers)] = imports
        answers = []
        commands = (action.command for action in sequence) if self._saved else ()
        files = [
            self._saved.get(_key(each, infers)) for each in _questions(commands, hashes, imports)
        ]
        for action, file in zip(sequence, files or [None] * len(sequence), strict=True):
            if found := self._expected(action, file):
                facts[fact_name("expected", action.index, infers)] = found[0]
                answers.append(found[1])
        if facts:
            judging.note(self._run, facts, answers)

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
    folder = Path(run.facts["folder"]) / FOLDER
    file = next(folder.glob(f"*.{key}.json"), folder / f"{file_stem(about)}.{key}.json")
    answer_files.save(answer, about, file)
    return file
