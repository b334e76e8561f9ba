"""`benchdesk answers`: show where a run's answers differ, and settle it."""

import sys
import threading
from argparse import Namespace
from collections.abc import Iterator

from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.errors import BenchdeskError
from benchdesk.export import bug_report
from benchdesk.process.child import StoppedError
from benchdesk.results.run import Run, open_run
from benchdesk.run import expected, explain
from benchdesk.run.disputes import Difference, Question, open_questions, read_labels

_SHOWN = 10


def main(arguments: Namespace) -> int:
    run = open_run(arguments.run)
    if arguments.save:
        return _save(run, arguments.save)
    questions = [Question(run, *each) for each in open_questions(run)]
    listed = [(question, each) for question in questions for each in _differences(question)]
    number = arguments.explain or arguments.right
    if number is None:
        _list(questions, listed)
        return 0
    if not 1 <= number <= len(listed):
        raise BenchdeskError(f"There is no difference {number}. List them: benchdesk answers RUN")
    question, difference = listed[number - 1]
    if arguments.right:
        if not arguments.engine:
            raise BenchdeskError("Say whose answer is right: --right NUMBER --engine NAME.")
        question.rule(question.side_of(arguments.engine))
        print(
            f"Stored: {arguments.engine} is right on {question.action.what} "
            f"{question.action.input}."
        )
        return 0
    try:
        with stopping() as stop:
            question.read_labels(stop)
            print(f"Explaining: {difference.statement.text(question.name)}", file=sys.stderr)
            explanation = explain.explain(question, difference, explain.job_of(run), stop)
    except StoppedError:
        return INTERRUPTED
    print(bug_report.render(explanation), end="")
    return 0


def _differences(question: Question) -> Iterator[Difference]:
    """Between the best supported answer and each other one."""
    first, *others = sorted(
        question.sides.values(), key=lambda s: (not s.known_as, -len(s.engines))
    )
    for other in others:
        yield from question.differences(first, other)


def _list(questions: list[Question], listed: list[tuple[Question, Difference]]) -> None:
    read_labels(questions, threading.Event())
    numbered: dict[Question, list[tuple[int, Difference]]] = {each: [] for each in questions}
    for number, (question, each) in enumerate(listed, 1):
        numbered[question].append((number, each))
    for question, own in numbered.items():
        print(f"Step {question.action.step}, {question.action.what} {question.action.input}")
        for side in question.sides.values():
            print(
                f"  {side.title}: {question.describe(side)}",
                *[f"({side.known_as})"] * bool(side.known_as and side.engines),
            )
        if question.known and not question.known.answer:
            print(f"  {question.known.origin}: {question.known.size}")
        if question.hash_note:
            print(f"  {question.hash_note}")
        for name in question.unsteady:
            print(f"  The answer of {name} changed between repetitions.")
        for number, each in own[:_SHOWN]:
            text = each.statement.text(question.name)
            print(f"  {number:>3}. {text}   (by {each.has.title}; not by {each.lacks.title})")
        print(f"       … and {len(own) - _SHOWN:,} more\n" if own[_SHOWN:] else "")
    print("To explain one: --explain NUMBER" if listed else "No answers differ.")


def _save(run: Run, name: str) -> int:
    engine = next((each for each in run.engines if each.name == name), None)
    if engine is None:
        raise BenchdeskError(f"The run has no engine {name}.")
    answered = {
        each.action for each in run.measurements if each.engine == engine.id and each.answer
    }
    for action in sorted(answered):
        question = Question(run, action, bool(engine.infers))
        if name in question.unsteady:
            print(f"Left out step {question.action.step}: its answer changed.", file=sys.stderr)
        else:
            answer = question.side_of(name).answer
            print(f"Wrote {expected.save(run, action, question.infers, answer)}")
    return 0
