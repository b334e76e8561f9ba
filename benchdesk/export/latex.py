"""The table for a paper. It needs the packages booktabs and, if it is long, longtable."""

from pathlib import Path

from benchdesk.export import text
from benchdesk.results.comparison import Comparison
from benchdesk.results.findings import findings
from benchdesk.results.summary import protocol

_ONE_PAGE = 45
_NARROW = 13
_COMPACT = r"\footnotesize\setlength{\tabcolsep}{3.5pt}"
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # `\\` would take them for its own
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"×": r"$\times$", "≈": r"$\approx$", "µ": r"\textmu{}", "–": "--", "“": "``", "”": "''"}
)


def _escaped(words: str) -> str:
    return text.one_line(words).translate(_ESCAPES)


def render(comparison: Comparison, target: Path) -> str:
    study, found = comparison.study, findings(comparison)
    headers = ["Step", "Engine", "Median", "Range", "Against the baseline"]
    width = len(headers) if comparison.pairs else len(headers) - 1
    lines = list(text.lines(comparison, study.shown.tolist()))
    # Long names of steps get lines of their own, or the table would be wider than the page.
    apart = max((len(line.step) for line in lines), default=0) > _NARROW
    body: list[str] = []
    for line in lines:
        if line.step and body:
            body.append(r"\midrule" if line.input else r"\addlinespace")
        for style, title in ((r"\itshape ", line.input), ("", line.step * apart)):
            if title:
                body.append(rf"\multicolumn{{{width}}}{{@{{}}l}}{{{style}{_escaped(title)}}} \\*")
        doubt = f"{line.check} answer" if line.check not in ("", "correct", "unchecked") else ""
        median = f"({line.median})" if doubt else line.median
        cells = ("" if apart else line.step, line.engine, median, line.range, doubt or line.ratio)
        body.append(" & ".join(map(_escaped, cells[:width])) + r" \\")
    words = [f"{study.run.name}: wall time of {protocol(study)}.", *found.verdicts]
    words += [found.headline, *found.differences, text.baseline_text(comparison)]
    caption = rf"\caption{{{_escaped(' '.join(words))}}}"
    head = [r"\toprule", " & ".join(headers[:width]) + r" \\", r"\midrule"]
    layout = f"{{@{{}}{'llrrl'[:width]}@{{}}}}"
    if len(body) <= _ONE_PAGE:
        opening = [
            r"% \usepackage{booktabs}",
            r"\begin{table}",
            rf"\centering{_COMPACT}",
            caption,
        ]
        opening += [r"\smallskip", rf"\begin{{tabular}}{layout}", *head]
        closing = [r"\end{tabular}", r"\end{table}"]
    else:
        opening = [r"% \usepackage{booktabs,longtable}", "{" + _COMPACT]
        opening += [rf"\begin{{longtable}}{layout}", caption + r" \\", *head, r"\endfirsthead"]
        opening += [*head, r"\endhead"]
        closing = [r"\end{longtable}}"]
    cautions = [f"% {text.one_line(each)}" for each in found.cautions]
    return "\n".join([*cautions, *opening, *body, r"\bottomrule", *closing, ""])
