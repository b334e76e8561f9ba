"""The verdict and the table in GitHub's Markdown, as for a pull request."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchdesk.export import stores, text
from benchdesk.results import phases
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


def render(comparison: Comparison, target: Path) -> str:
    study, found = comparison.study, findings(comparison)
    rows = list(text.lines(comparison, study.shown.tolist()))
    headers, *ranked = text.ranking(study)
    stored, phased = stores.lines(study), phases.Table(study)
    blocks = [
        f"# {_escaped(study.run.name)}",
        *(f"**{_escaped(verdict)}**" for verdict in found.verdicts),
        *map(_escaped, (found.headline, *found.differences)),
        "\n".join(_table(text.HEADERS, rows)) if rows else "",
        _escaped(text.baseline_text(comparison)),
        "\n".join(_table(stores.HEADERS, stored)) if stored else "",
        _escaped(stores.KEY) if stored else "",
        "\n".join(_table(phased.headers, list(phased))) if phased else "",
        _escaped(phased.key) if phased else "",
        "\n".join(_table(headers, ranked)) if ranked[1:] else "",
        "\n".join(f"- {_escaped(note)}" for note in (*found.cautions, *found.notes)),
        "## Methods",
        _escaped(methods(comparison)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
