"""A competition in the manner of ORE, written as an ordinary benchmark with its list files."""

import os
import shutil
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import tracks
from benchdesk.inputs.corpus import Entry
from benchdesk.inputs.preparer import Preparer
from benchdesk.inputs.tracks import TASKS, Sample, Track
from benchdesk.paths import home, write_text
from benchdesk.plan import writer
from benchdesk.plan.checks import value_problems
from benchdesk.plan.fields import Field, Values
from benchdesk.plan.model import Benchmark, EngineRef, Step
from benchdesk.process.child import StoppedError
from benchdesk.run import answer_files, expected
from benchdesk.run.ore_expectations import Stored
from benchdesk.run.patterns import can_do_any
from benchdesk.units import counted

FILE = "competition.ben"
_FIELDS = (
    Field("per-bin", "count", "Per size bin", "At most, in a track.", "75"),
    Field("seed", "count", "Seed", "Decides the draw.", "1", least=0),
    Field("timeout", "duration", "Reasoning limit", "For each problem.", "150 s"),
    Field("total-timeout", "duration", "Total limit", "With loading.", "180 s"),
    Field(
        "lenient", "flag", "Admit what ORE would not", "Such as small ontologies, or OWL 2 Full."
    ),
    Field("expectations", "path", "Expected answers", "ORE's folder. Without it, engines vote."),
    Field("save", "path", "Keep it in", "A new or empty folder, or else with your settings."),
)
FIELDS = {field.name: field for field in _FIELDS}


def check(values: Values) -> None:
    for name, _, fix in value_problems(values, FIELDS):
        raise BenchdeskError(f"{FIELDS[name].title}: {fix}")


def can_compete(engine: Engine) -> bool:
    return can_do_any(engine, *TASKS.values())


def sample_of(entries: Sequence[Entry], chosen: Sequence[Track], values: Values) -> Sample:
    check(values)
    per_bin, seed, lenient = (FIELDS[name].read(values) for name in ("per-bin", "seed", "lenient"))
    return tracks.draw(entries, chosen, per_bin, seed, lenient)


def make_benchmark(
    corpus: Path,
    entries: Sequence[Entry],
    chosen: Sequence[Track],
    engines: Sequence[str],
    values: Values,
    stop: threading.Event,
    report: Callable[[str], None] = lambda text: None,
) -> Path:
    """Write the benchmark into a folder of its own, whole or not at all."""
    sample = {track: each for track, each in sample_of(entries, chosen, values).items() if each}
    if not sample:
        raise BenchdeskError("No ontology may enter these tracks. The corpus table says why.")
    if FIELDS["timeout"].read(values) > FIELDS["total-timeout"].read(values):
        raise BenchdeskError("The reasoning limit is longer than the total limit. Raise that too.")
    answers = FIELDS["expectations"].read(values)
    stored = Stored(Path(answers).expanduser(), entries) if answers else None
    folder = _new_folder(FIELDS["save"].read(values))
    try:
        for track, drawn in sample.items():
            lines = "".join(f"{_line(entry.path, folder)}\n" for entry in drawn)
            write_text(folder / f"{track.name}.txt", lines)
        known = _store_answers(stored, sample, folder, stop, report) if stored else 0
        benchmark = _benchmark(corpus, sample, engines, values, known)
        write_text(folder / FILE, writer.render(benchmark))
    except BaseException:
        shutil.rmtree(folder / expected.FOLDER, ignore_errors=True)
        for track in sample:
            (folder / f"{track.name}.txt").unlink(missing_ok=True)
        raise
    return folder / FILE


def _new_folder(named: str) -> Path:
    unnamed = home("competitions", datetime.now().strftime("%Y-%m-%d-%H%M%S-%f"))
    folder = Path(named).expanduser().resolve() if named else unnamed
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not each.name.startswith(".") for each in folder.iterdir()):
            raise BenchdeskError(f"{folder} is not empty. Name a new folder for the competition.")
    except OSError as error:
        raise BenchdeskError(f"{folder} cannot be written: {error.strerror}.") from error
    return folder


def _line(file: Path, folder: Path) -> str:
    """Relative if the two lie side by side, so that they can be moved together."""
    if file.is_relative_to(folder.parent):
        return Path(os.path.relpath(file, folder)).as_posix()
    return file.as_posix()


def _store_answers(
    stored: Stored,
    sample: Sample,
    folder: Path,
    stop: threading.Event,
    report: Callable[[str], None],
) -> int:
    count = 0
    with closing(Preparer(stop)) as preparer:
        for track, drawn in sample.items():
            task = TASKS[track.service]
            for entry in drawn:
                if stop.is_set():
                    raise StoppedError
                report(f"Expected answers: {track.title} of {entry.name}")
                if entry.description and (answer := stored.answer(entry, task, preparer)):
                    about = f"{entry.path.name} {task}"
                    key = expected.key_of(entry.path, entry.description.hashes, task)
                    answer_files.save(answer, about, expected.new_file(folder, about, key))
                    count += 1
    return count


def _benchmark(
    corpus: Path, sample: Sample, engines: Sequence[str], values: Values, known: int
) -> Benchmark:
    def typed(name: str) -> str:
        return str(values.get(name) or FIELDS[name].default)

    rules = "lenient rules" if FIELDS["lenient"].read(values) else "ORE's rules"
    settings = {
        "name": f"Competition on {corpus.resolve().name}",
        "description": f"{counted(sum(map(len, sample.values())), 'problem')} under {rules}, "
        f"{known:,} with an expected answer. Up to {typed('per-bin')} per size bin, "
        f"seed {typed('seed')}.",
        "competition": "true",
        "mode": "cold",
        "warmup": "0",
        "repetitions": "1",
        "timeout": typed("timeout"),
        "total-timeout": typed("total-timeout"),
    }
    refs = tuple(map(EngineRef, dict.fromkeys(engines)))
    return Benchmark(settings, refs, tuple(map(_loop, sample)))


def _loop(track: Track) -> Step:
    load = {"load": "$file"} | ({"profile": "dl"} if track.profile == "DL" else {})
    steps = Step("reset"), Step("load", load), Step(TASKS[track.service], {"label": track.title})
    return Step("for-each", {"for-each": f"{track.name}.txt"}, steps)
