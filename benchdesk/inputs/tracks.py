"""ORE's tracks: which ontologies may enter each, their size bins, and the sample that is drawn."""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.description import Description

BINS = ("very small", "small", "medium", "large", "very large")
_BIN_STARTS = (100, 1_000, 10_000, 100_001)  # in logical axioms
LEAST_TBOX, LEAST_ABOX = 50, 100
TASKS = {"consistency": "consistency", "classification": "classify", "realisation": "realise"}


class Track(NamedTuple):
    profile: str
    service: str  # a key of TASKS

    @property
    def title(self) -> str:
        return f"{self.profile} {self.service}"

    @property
    def name(self) -> str:
        return f"{self.profile.lower()}-{self.service}"


TRACKS = tuple(Track(profile, service) for profile in ("DL", "EL") for service in TASKS)
Sample = Mapping[Track, Sequence[Entry]]


def size_bin(found: Description) -> str:
    return BINS[bisect_right(_BIN_STARTS, found.logical)]


def admission(entry: Entry, lenient: bool) -> tuple[list[Track], str]:
    """The tracks that a file may enter, and why it may not enter the others of its profile."""
    found = entry.description
    if found is None:
        return [], entry.fault
    if reason := _bar(entry, found, lenient):
        return [], reason
    own = [each for each in TRACKS if each.profile == ("EL" if "EL" in found.profiles else "DL")]
    if found.abox >= (1 if lenient else LEAST_ABOX):
        return own, ""
    few = f"Under {LEAST_ABOX} ABox axioms to realise." if found.abox else "No ABox to realise."
    return [each for each in own if each.service != "realisation"], few


def _bar(entry: Entry, found: Description, lenient: bool) -> str:
    if entry.twin:
        return f"The same logical axioms as {entry.twin}."
    if not found.logical:
        return "No logical axioms."
    if lenient:
        return ""
    if found.rules:
        return "Has SWRL rules."
    if "DL" not in found.profiles:
        return "Outside OWL 2 DL."
    if found.tbox < LEAST_TBOX:
        return f"Under {LEAST_TBOX} TBox axioms."
    lesser = [name for name in found.profiles if name != "DL"]
    if lesser and "EL" not in lesser:
        return f"Within OWL 2 {' and '.join(lesser)}, which the DL tracks leave out."
    return ""


def draw(
    entries: Sequence[Entry], tracks: Sequence[Track], per_bin: int, seed: int, lenient: bool
) -> Sample:
    """Up to `per_bin` ontologies of each size for each track, in the order in which they run.

    Each ontology's lot is a hash of the seed and its axioms, so the draw is the same on any
    machine, under any file names, and whichever other tracks are chosen.
    """
    lots = sorted(
        (hashlib.sha256(f"{seed} {found.fingerprint}".encode()).digest(), place, size_bin(found))
        for place, entry in enumerate(entries)
        if (found := entry.description)
    )
    drawn: dict[Track, list[Entry]] = {track: [] for track in tracks}
    taken: Counter[tuple[Track, str]] = Counter()
    for _, place, size in lots:
        for track in admission(entries[place], lenient)[0]:
            if track in drawn and taken[track, size] < per_bin:
                taken[track, size] += 1
                drawn[track].append(entries[place])
    return drawn


BIN_HEADERS = ("Track", *(name.capitalize() for name in BINS), "Problems")
HEADERS = (
    *("File", "Size", "Axioms", "Profiles", "Drawn for", "Note"),
    *("TBox", "ABox", "Classes", "Individuals", "Syntax", "Bytes"),
)


def bin_rows(sample: Sample) -> Iterator[list[str]]:
    for track, drawn in sample.items():
        sizes = Counter(size_bin(each.description) for each in drawn if each.description)
        yield [track.title, *(f"{sizes[name]:,}" for name in BINS), f"{len(drawn):,}"]


def rows(entries: Sequence[Entry], sample: Sample, lenient: bool) -> Iterator[list[str | int]]:
    """The corpus table, under `HEADERS`."""
    chosen: dict[str, list[Track]] = {}
    for track, drawn in sample.items():
        for entry in drawn:
            chosen.setdefault(entry.name, []).append(track)
    for entry in entries:
        allowed, note = admission(entry, lenient)
        if (found := entry.description) is None:
            yield [entry.name, *[""] * 4, note, *[""] * 6]
            continue
        own = chosen.get(entry.name, [])
        if not own and any(track in sample for track in allowed):
            note = "Not drawn: its bin is full."
        services = "all three" if len(own) == len(TASKS) else ", ".join(t.service for t in own)
        yield [
            *(entry.name, size_bin(found), found.logical, " ".join(found.profiles) or "Full"),
            f"{own[0].profile}: {services}" if own else "",
            *(note, found.tbox, found.abox, found.entities["class"], found.entities["individual"]),
            *(found.syntax, found.size),
        ]


def tally(entries: Sequence[Entry], sample: Sample) -> str:
    drawn = {entry.name for each in sample.values() for entry in each}
    junk, twins = sum(bool(e.fault) for e in entries), sum(bool(e.twin) for e in entries)
    return (
        f"Files: {len(entries):,}. Drawn: {len(drawn):,}. Duplicates: {twins:,}. "
        f"Unreadable: {junk:,}. Otherwise left out: {len(entries) - len(drawn) - twins - junk:,}."
    )
