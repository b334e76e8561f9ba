"""Problems that show only once the files are read: too slow to look for after every edit."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchdesk.engines.protocol import Outcome, Status
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Preparer
from benchdesk.plan.editing import at
from benchdesk.plan.model import Problem, StepPath
from benchdesk.run import answer_files
from benchdesk.run.job import Job
from benchdesk.run.requests import Translator


def problems(job: Job) -> list[Problem]:
    """Prepare each step where it first runs, without starting an engine."""
    known = {problem.message for problem in job.problems}
    found = dict.fromkeys([*_unreadable_answers(job), *_failing_steps(job)])
    return [problem for problem in found if problem.message not in known]


def _unreadable_answers(job: Job) -> Iterator[Problem]:
    named = {(a.expect, a.task): a.path for sequence in job.sequences for a in sequence if a.expect}
    for (expect, task), path in named.items():
        try:
            if not answer_files.from_word(expect):
                answer_files.read(Path(expect), task)
        except BenchdeskError as error:
            yield Problem(at(job.benchmark.steps, path).line, str(error), "", path)


def _failing_steps(job: Job) -> Iterator[Problem]:
    seen: set[StepPath] = set()
    with closing(Preparer(threading.Event())) as preparer:
        translator = Translator(preparer, job.benchmark.folder, lambda sources: None)
        for sequence in job.sequences:
            if seen.issuperset(paths := [action.path for action in sequence]):
                continue
            seen.update(paths)
            for engine in job.engines:
                for path, request in zip(
                    paths, translator.translate(sequence, engine), strict=True
                ):
                    if isinstance(request, Outcome) and request.status == Status.ERROR:
                        line = at(job.benchmark.steps, path).line
                        yield Problem(line, request.message, "The step will fail.", path, False)
