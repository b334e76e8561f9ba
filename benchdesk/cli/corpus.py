"""`benchdesk corpus`, and what `benchdesk competition` shares with it."""

import sys
import threading
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.cli.tables import show_table, terminal
from benchdesk.errors import BenchdeskError
from benchdesk.export.corpus import write_corpus
from benchdesk.inputs import corpus, tracks
from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.tracks import TRACKS, Sample, Track
from benchdesk.plan.checks import value_problems
from benchdesk.plan.fields import Values
from benchdesk.process.child import StoppedError
from benchdesk.run import competition

_NARROW, _WIDE = tracks.HEADERS.index("Note") + 1, 200  # columns of the table, and of a terminal
_NUMBERS = ("Axioms", "TBox", "ABox", "Classes", "Individuals", "Bytes")


def main(arguments: Namespace) -> int:
    values, chosen = values_of(arguments), tracks_of(arguments.track)
    try:
        with stopping() as stop:
            entries = scan(arguments.folder, stop)
    except StoppedError:
        return INTERRUPTED
    sample = competition.sample_of(entries, chosen, values)
    rows = list(tracks.rows(entries, sample, arguments.lenient))
    shown = _NARROW if terminal().width < _WIDE else len(tracks.HEADERS)
    texts = ([f"{c:,}" if isinstance(c, int) else c for c in row[:shown]] for row in rows)
    show_table(tracks.HEADERS[:shown], texts, numbers=_NUMBERS)
    print()
    show_sample(entries, sample)
    if arguments.csv:
        write_corpus(rows, arguments.csv)
        print(f"Wrote {arguments.csv}")
    return 0


def values_of(arguments: Namespace) -> Values:
    given = {name: getattr(arguments, name.replace("-", "_"), "") for name in competition.FIELDS}
    values = {name: str(value) for name, value in given.items() if value}
    for name, _, fix in value_problems(values, competition.FIELDS):
        raise BenchdeskError(f"--{name}: {fix}")
    return values


def tracks_of(words: Sequence[str]) -> list[Track]:
    """Each word is a track, a profile or a task. With none, all tracks."""
    wanted = set()
    for word in words:
        name = word.lower().replace("z", "s").replace(" ", "-")
        if not (found := {t for t in TRACKS if name in (t.name, t.profile.lower(), t.service)}):
            names = ", ".join(track.name for track in TRACKS)
            raise BenchdeskError(f"--track: {word} is none of {names}, nor half of such a name.")
        wanted |= found
    return [track for track in TRACKS if track in wanted or not words]


def scan(folder: Path, stop: threading.Event) -> list[Entry]:
    if not sys.stderr.isatty():
        return corpus.scan(folder, stop)
    from rich.text import Text

    with terminal(stderr=True).status("Reading") as status:

        def report(done: int, total: int, name: str) -> None:
            status.update(Text(f"Reading {done + 1:,} of {total:,}: {name}"))

        return corpus.scan(folder, stop, report)


def show_sample(entries: Sequence[Entry], sample: Sample) -> None:
    show_table(tracks.BIN_HEADERS, tracks.bin_rows(sample), numbers=tracks.BIN_HEADERS[1:])
    print(f"\n{tracks.tally(entries, sample)}")
