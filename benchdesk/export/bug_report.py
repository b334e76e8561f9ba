"""An explained disagreement, as a report for an engine's authors."""

import re
from pathlib import Path

from benchdesk.paths import write_text
from benchdesk.results.summary import engine_title
from benchdesk.run.explain import Explanation

_REPLIES = {"yes": "derives it", "no": "does not derive it"}


def _block(text: str) -> str:
    """Fenced more widely than anything in it."""
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}\n{text.rstrip()}\n{fence}"


def replies(explanation: Explanation) -> list[tuple[str, str]]:
    titles = {engine.name: engine_title(engine) for engine in explanation.question.run.engines}
    return [
        (titles[name], _REPLIES.get(reply, reply)) for name, reply in explanation.replies.items()
    ]


def render(explanation: Explanation) -> str:
    question, statement = explanation.question, explanation.statement
    in_full = statement.text(lambda iri: f"<{iri}>")
    machine = question.run.facts["machine"]
    trigger = "\n".join(explanation.lines(explanation.trigger))
    parts = [
        "# Reasoners disagree",
        "The step, its input and the statement:",
        _block(f"{question.action.what}\n{question.action.input}\n{in_full}"),
        "On the small ontology at the end of this report:",
        _block("\n".join(f"{engine}: {reply}" for engine, reply in replies(explanation))),
        "The statement is derived from these axioms, and from no fewer of them:",
        _block("\n".join(explanation.lines(explanation.reason))),
        *(["It is missed only if these are there as well:", _block(trigger)] if trigger else []),
        "## The ontology",
        _block(explanation.ontology),
        "Found with:",
        _block(f"benchdesk {question.run.facts['benchdesk']} on {machine['system']}"),
    ]
    return "\n\n".join(parts) + "\n"


def write(explanation: Explanation, target: Path) -> None:
    write_text(target, render(explanation))
