"""The verdict and the table in GitHub's Markdown, as for a pull request."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchdesk.export import stores, text
from benchdesk.export.sections import Section, sections
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.methods import methods


def _escaped(words: str) -> str:
    plain = re.sub(r"[\\`*_\[\]<>|&~$#@]", r"\\\g<0>", text.one_line(words))
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", plain)  # or it would start a list


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    used = [place for place in range(len(headers)) if any(row[place] for row in rows)]
    rule = [
        "---:" if headers[place] in (*text.NUMBERS, *stores.NUMBERS) else "---" for place in used
    ]
    for number, row in enumerate([headers, *rows]):
        yield f"| {' | '.join(_escaped(row[place]) for place in used)} |"
        if not number:
            yield f"|{'|'.join(rule)}|"


def _section(section: Section) -> Iterator[str]:
    yield f"## {section.title}"
    yield "\n".join(_table(section.headers, list(section.lines)))
    yield _escaped(section.key)


def render(comparison: Comparison, target: Path) -> str:
    study, found = comparison.study, findings(comparison)
    rows = list(text.lines(comparison, study.shown.tolist()))
    steps = Section("steps", "Steps", text.HEADERS, rows, text.baseline_text(comparison), False)
    tables = sorted([steps, *sections(study)], key=lambda each: not each.leading)
    blocks = [
        f"# {_escaped(study.run.name)}",
        *(f"**{_escaped(verdict)}**" for verdict in found.verdicts),
        *map(_escaped, (found.headline, *found.differences)),
        "\n".join(f"- {_escaped(caution)}" for caution in found.cautions),
        *(block for each in tables if each.lines for block in _section(each)),
        "\n".join(f"- {_escaped(note)}" for note in found.notes),
        "## Methods",
        _escaped(methods(comparison)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
