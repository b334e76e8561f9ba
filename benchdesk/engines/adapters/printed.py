"""What programs say in text: a yes or no, and how long they think they took."""

import re

from benchdesk.answers.matches import PHASES
from benchdesk.errors import BenchdeskError

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
_SECONDS |= {"d": 86400.0}
_NUMBER = r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,2})?"
_ORE_TIME = re.compile(
    r"^[ \t]*(?:operation|classification|consistency|reali[sz]ation|sat|satisfiability) time"
    rf"[^:\n]*:[ \t]*({_NUMBER})[ \t]*$",
    re.I | re.M,
)
_PHASE = re.compile(rf"^(.+): *({_NUMBER}) *({'|'.join(_SECONDS)})[ \t]*$", re.M)
_PHASE_LABELS = ("resource parsing", "request parsing", "initiali[sz]ation", "reasoning")
_MEMORY = re.compile(rf"\bMemory: *({_NUMBER}) *([KMG]?)i?B\b", re.I)
_SAMPLES = re.compile(r"\bsamples: *(\d[\d.;eE \t-]*)$", re.I | re.M)
_INTERVAL = re.compile(rf"Energy sampling interval: *({_NUMBER}) ms")
_REASONING = re.compile(rf"Reasoning: ({_NUMBER}) ms")
_VERDICT = re.compile(r"(?<![\w/\\.-])(not +|in)?consistent[.!]?$", re.I)
_ASKING = re.compile(
    r"\b(whether|if|unknown|cannot|could|assum\w+|may|might|possibly|probably)\b", re.I
)


def ore_seconds(text: str) -> float | None:
    found = _ORE_TIME.search(text)
    return float(found[1]) / 1000 if found else None


def ore_unfinished(text: str) -> bool:
    started, completed = (
        re.search(rf"^[ \t]*{word}", text, re.I | re.M) for word in ("started", "completed")
    )
    return bool(started and not completed)


def evowluator_seconds(text: str, dialect: str, matching: bool = False) -> float | None:
    """The time of reasoning, without that of parsing."""
    if dialect != "dev" and (found := _REASONING.search(text)):
        return float(found[1]) / 1000 + evowluator_phases(text).get(PHASES[2], 0) * matching
    phases = [
        float(number) * _SECONDS[unit]
        for label, number, unit in _PHASE.findall(text)
        if not re.search("parsing|sampling interval", label, re.I)
    ]
    return sum(phases) if phases and dialect != "master" else None


def evowluator_phases(text: str) -> dict[str, float]:
    """Those of matchmaking, by the names of their figures."""
    found: dict[str, float] = {}
    for label, number, unit in _PHASE.findall(text):
        for name, pattern in zip(PHASES, _PHASE_LABELS, strict=True):
            if re.search(rf"\b{pattern}\s*$", label, re.I):
                found.setdefault(name, float(number) * _SECONDS[unit])
    return found


def evowluator_parsing(text: str) -> float:
    phases = (each for each in _PHASE.findall(text) if "parsing" in each[0].lower())
    return sum(float(number) * _SECONDS[unit] for _, number, unit in phases)


def evowluator_memory(text: str) -> int | None:
    found = _MEMORY.search(text)
    size = float(found[1]) * 1024 ** " KMG".index(found[2].upper() or " ") if found else 0
    return round(size) or None


def evowluator_score(text: str) -> float | None:
    """An app's samples of power, times their interval if it gives one. They have no unit."""
    samples, interval = _SAMPLES.search(text), _INTERVAL.search(text)
    if not samples:
        return None
    total = sum(map(float, re.findall(_NUMBER, samples[1])))
    return total * (float(interval[1]) / 1000 if interval else 1)


def evowluator_consistency(text: str) -> bool:
    """Stricter than evOWLuator, for which "consistent: false" means consistent."""
    stated = re.findall(r"The ontology is [\w ]{0,200}\.", text)
    lines = [line.strip() for line in stated or text.splitlines() if not _ASKING.search(line)]
    verdicts = (_VERDICT.search(line.replace("n't ", " not ")) for line in lines)
    return only({not found[1] for found in verdicts if found}, "whether the ontology is consistent")


def by_patterns(text: str, yes: str, no: str) -> bool:
    """A line that fits both patterns is a no: "consistent" is part of "inconsistent"."""
    found = {
        not re.search(no, line)
        for line in text.splitlines()
        if re.search(yes, line) or re.search(no, line)
    }
    return only(found, "yes or no, as the patterns have it")


def true_or_false(text: str, subject: str = "") -> bool:
    """ORE's `true`, or with a `subject` its `IRI,true`."""
    found = set()
    for line in text.splitlines():
        about, _, word = line.rpartition(",")
        word = word.strip().lower()
        if word in ("true", "false") and about.strip(' \t<>"') == subject:
            found.add(word == "true")
    return only(found, f"'{subject},true' or '{subject},false'" if subject else "true or false")


def only(answers: set[bool], what: str) -> bool:
    if len(answers) != 1:
        raise BenchdeskError(
            "The program said both yes and no." if answers else f"The program did not say {what}."
        )
    return answers.pop()


def seconds_by_pattern(text: str, pattern: str, unit: str) -> float | None:
    """The sum of every hit. Raises if one is not a plain number, such as 1,234."""
    hits = [found[1] or "" for found in re.finditer(pattern, text, re.M)]
    for hit in hits:
        if not re.fullmatch(_NUMBER, hit.strip()):
            raise BenchdeskError(f"The time pattern found {hit[:40]!r}, which is not a number.")
    return sum(map(float, hits)) * _SECONDS[unit] if hits else None
