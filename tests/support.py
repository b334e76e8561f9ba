"""Shorthands for the tests."""

import json
import subprocess
import sys
import textwrap
import time
import uuid

from benchdesk.paths import bundled
from benchdesk.results.run import open_run
from benchdesk.run import runner
from benchdesk.run.job import open_job

SEEDLING = bundled("resources", "samples", "seedling.ttl")
GARDENS = bundled("resources", "samples", "gardens")
QUERIES = bundled("resources", "samples", "queries")
BENCHDESK = [sys.executable, "-m", "benchdesk"]


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def benchmark(folder, engines, steps, **settings):
    """Write a benchmark. Steps are YAML text, or lists and dicts."""
    settings = {"warmup": 0, "repetitions": 1} | settings
    lines = [f"{key.replace('_', '-')}: {value}" for key, value in settings.items()]
    body = (
        "\n" + textwrap.dedent(steps) if isinstance(steps, str) else json.dumps(steps, default=str)
    )
    path = folder / "test.ben"
    engines = json.dumps(engines, default=str)
    path.write_text("\n".join(["benchdesk: 1", f"engines: {engines}", *lines, f"steps: {body}\n"]))
    return path


def run(folder, engines, steps, **settings):
    out = folder / f"{uuid.uuid4().hex}.benrun"
    runner.run(open_job(benchmark(folder, engines, steps, **settings)), out)
    return open_run(out)


def of(result, engine, task=None):
    """The measurements of one engine, in order."""
    return [
        each
        for each in result.measurements
        if result.engines[each.engine].name == engine
        and task in (None, result.actions[each.action].task)
    ]


def statuses(result, engine):
    return [each.status for each in of(result, engine)]


def command(*arguments, **options):
    words = [*BENCHDESK, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=240, **options)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def pigeons(holes=11):
    """An ontology whose consistency check keeps any reasoner busy for minutes."""
    every = range(holes + 1)
    axioms = [
        f"ClassAssertion(ObjectUnionOf({' '.join(f':P{p}H{h}' for h in range(holes))}) :x)"
        for p in every
    ]
    axioms += [f"DisjointClasses({' '.join(f':P{p}H{h}' for p in every)})" for h in range(holes)]
    return "Prefix(:=<http://example.org/>)\nOntology(\n" + "\n".join(axioms) + "\n)\n"
