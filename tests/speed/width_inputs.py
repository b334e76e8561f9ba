"""Seeded inputs of any size for `width`. Each function writes into a folder, and names a file."""

import gzip
import json
import random

from benchdesk.answers import rows
from benchdesk.answers.taxonomy import taxonomy
from benchdesk.results.records import Measurement
from benchdesk.results.writer import RunWriter
from tests.results.made import FACTS, actions, engines, made
from tests.support import benchmark, write

TRIPLE = "<a:s{0}> <a:p{1}> <a:o{2}> .\n".format
QUERY = "SELECT * {{ ?s <a:p{0}> ?o }}\n".format


def _parents(size):
    chance = random.Random(size)
    return [(n, chance.randrange(n // 2, n)) for n in range(1, size + 1)]


def paired_files(folder, size):
    write(folder, {f"data/set {n}.nt": TRIPLE(n, n, n) for n in range(size)})
    write(folder, {f"queries/q{n}.rq": QUERY(n) for n in range(size)})
    body = ["reset", {"load": "$file"}, {"query": "$query"}]
    loop = {"for-each": "data/", "queries": "queries/", "steps": body}
    return benchmark(folder, ["oxigraph"], [loop], repetitions=3)


def written_steps(folder, size):
    write(folder, {"data.nt": TRIPLE(0, 0, 0)})
    lines = (f"- query: {json.dumps(QUERY(n).strip())}\n  label: q{n}\n" for n in range(size))
    return benchmark(folder, ["oxigraph"], "- load: data.nt\n" + "".join(lines))


def missing_files(folder, size):
    write(folder, {f"ontology-{n}.nt": TRIPLE(n, n, n) for n in range(size)})
    return benchmark(folder, ["oxigraph"], [{"load": f"ontology_{n}.ttl"} for n in range(size)])


def query_file(folder, size):
    write(folder, {"data.nt": TRIPLE(0, 0, 0), "q.rq": "".join(map(QUERY, range(size)))})
    return benchmark(folder, ["oxigraph"], [{"load": "data.nt"}, {"query": "q.rq"}])


def piled_loads(folder, size):
    write(folder, {f"data/{n}.nt": TRIPLE(n, n, n) for n in range(size)})
    return benchmark(folder, ["oxigraph"], [{"load": "data/"}])


def repetitions(folder, size):
    write(folder, {"data.nt": TRIPLE(0, 0, 0)})
    steps = [{"load": "data.nt"}, {"query": QUERY(0)}]
    return benchmark(folder, ["oxigraph"], steps, repetitions=size, launches=1)


def triples(folder, size):
    text = "".join(TRIPLE(n, 0, parent) for n, parent in _parents(size))
    write(folder, {"data.gz": gzip.compress(text.encode())})
    return benchmark(folder, ["oxigraph"], [{"load": "data.gz"}, {"query": QUERY(0)}])


def ontology(folder, size):
    axioms = "".join(f"SubClassOf(<a:c{n}> <a:c{parent}>)\n" for n, parent in _parents(size))
    write(folder, {"in.ofn": f"Ontology(\n{axioms})"})
    return folder / "in.ofn"


def to_convert(folder, size):
    return benchmark(folder, ["oxigraph"], [{"load": ontology(folder, size)}])


def krss(folder, size):
    write(folder, {"in": "".join(f"(implies c{n} (some r c{p}))\n" for n, p in _parents(size))})
    return benchmark(folder, ["rustdl"], [{"load": "in"}])


def foreign_results(folder, size):
    lines = (f"o{n // 5}.owl,{n % 7 + 1},{n % 11 + 1},2,{n % 13 + 1}\n" for n in range(size))
    header = "Ontology,A: parsing,A: reasoning,B: parsing,B: reasoning\n"
    write(folder, {"classification_x/results.csv": header + "".join(lines)})
    return folder / "classification_x/results.csv"


def _run(folder, names=4, inputs=10, each=1):
    def outcome(name, action, repetition):
        if (action.id + int(name[1:])) % 41 == 40:
            return "timeout"
        return 1e-3 * (1 + action.id % 97) * (1 + int(name[1:]) / 4), f"h{action.id}"

    tasks = ("load", "query before", "optimise", "query after")
    names = [f"e{n}" for n in range(names)]
    return made(folder, outcome, names, inputs, tasks, launches=5, each=each, noise=0.05).path


def run_of_inputs(folder, size):
    return _run(folder, inputs=size)


def run_of_engines(folder, size):
    return _run(folder, names=size + 1)


def run_of_repetitions(folder, size):
    return _run(folder, each=max(size // 5, 1))


def _disputed(folder, task, steps, answer):
    path = folder / "disputed.benrun"
    writer = RunWriter(path, FACTS, engines("ab", True), actions(steps, [task]))
    for step in range(steps):
        for engine in (0, 1):
            given = answer(step, engine)
            measured = Measurement(engine, step, 1, False, "ok", 1, answer=given.value)
            writer.add(measured._replace(answer_count=given.count), given.body)
    writer.close({})
    return path


def disputes(folder, size):
    return _disputed(folder, "query", size, lambda *key: rows.table("x", [[f"<a:{key}>"]]))


def disputed_rows(folder, size):
    def answer(_, engine):
        return rows.table("xy", ([f"<a:{n}>", f"<a:{p + engine}>"] for n, p in _parents(size)))

    return _disputed(folder, "query", 1, answer)


def disputed_classes(folder, size):
    def answer(_, engine):
        return taxonomy({f"a:{n}": {f"a:{p}"} for n, p in _parents(size) if not engine or n % 9})

    return _disputed(folder, "classify", 1, answer)
