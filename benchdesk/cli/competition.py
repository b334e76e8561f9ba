"""`benchdesk competition`."""

import shlex
from argparse import Namespace
from pathlib import Path

from benchdesk.cli import corpus, patterns
from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.engines import catalogue
from benchdesk.errors import BenchdeskError
from benchdesk.plan import reader
from benchdesk.plan.model import EngineRef
from benchdesk.process.child import StoppedError
from benchdesk.results.history import new_run_path
from benchdesk.run import competition


def main(arguments: Namespace) -> int:
    values, chosen = corpus.values_of(arguments), corpus.tracks_of(arguments.track)
    known = catalogue.known()
    for name in arguments.engine:  # before a long wait for the corpus
        engine = catalogue.resolve(EngineRef(name), known, Path.cwd())
        for message, fix in engine.kind.problems(engine):
            raise BenchdeskError(f"Engine {name}: {message} {fix}")
        if not competition.can_compete(engine):
            raise BenchdeskError(f"{name} is no reasoner.")
    try:
        with stopping() as stop:
            entries = corpus.scan(arguments.folder, stop)
            corpus.show_sample(entries, competition.sample_of(entries, chosen, values))
            print(f"To see why: benchdesk corpus {shlex.quote(str(arguments.folder))}")
            file = competition.make_benchmark(
                arguments.folder, entries, chosen, arguments.engine, values, stop
            )
    except StoppedError:
        return INTERRUPTED
    benchmark = reader.read(file)[0]
    print(f"\n{benchmark.get('description')}", flush=True)
    if not arguments.write_only:
        arguments.out = arguments.out or new_run_path(benchmark.name)
        print(f"To watch it: benchdesk scoreboard {shlex.quote(str(arguments.out))}", flush=True)
    return patterns.run_written(file, arguments)
