"""Inputs that are far past a limit, or that would make a careless reader slow.

Run as a program, this gives each to its reader in a process with a cap on memory and on CPU time,
and prints what became of it.
"""

import bz2
import gzip
import json
import os
import resource
import sys
import traceback
from pathlib import Path

from benchdesk.engines import reasoner_dat
from benchdesk.engines.adapters import owllink_xml, printed, racer_wire
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms, krss_owl, result_files, snapshot
from benchdesk.plan import sparql
from benchdesk.results.imported.files import import_results
from benchdesk.run import answer_files
from benchdesk.run.job import open_job

MEMORY_BYTES, CPU_SECONDS = 1 << 30, 5
READ = "It was read."
LONG = 100_000  # a reader whose time grows with the square of this needs minutes
OWL = "http://www.w3.org/2002/07/owl#"


def file(content, name="input"):
    path = Path(name).absolute()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def sparse(size, name="input"):
    path = file("<a:a> <a:b> <a:c> .\n", name)
    os.truncate(path, size)
    return path


def check(steps, top="", engine="oxigraph"):
    file("<a:a> <a:b> <a:c> .", "data.nt")
    text = f"benchdesk: 1\nengines: [{engine}]\n{top}\nsteps: [load: data.nt, {steps}]"
    if errors := open_job(file(text, "test.ben")).errors:
        raise BenchdeskError(errors[0].message)


def query(text, engine="oxigraph"):
    file(text, "q.rq")
    check("query: q.rq", engine=engine)


def anchors(count, inside):
    lines = (f"a{n}: &a{n} {inside.replace('*', f'*a{n - 1}')}" for n in range(1, count))
    return "\n".join(["a0: &a0 classify", *lines])


def laughs(root="Ontology"):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 11))
    return f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]><{root} xmlns="{OWL}">&e10;</{root}>'


def echoes():
    declared = f'<!DOCTYPE x [<!ENTITY e "{"x" * LONG}">]>'
    return f'{declared}<Ontology xmlns="{OWL}">{"&e;" * LONG}</Ontology>'


def nested(opening, core, closing, depth=LONG):
    return opening * depth + core + closing * depth


def deep_ontology():
    inner = nested("ObjectComplementOf(", "<a:a>", ")")
    return f"Ontology(Declaration({inner}) SubClassOf(<a:b> {inner}))"


def gzipped(start, filler):
    return file(gzip.compress(start) + gzip.compress(filler * (1 << 20)) * 4000)


# By name: what the message says, and the attempt.
CASES = {
    "a huge benchmark": ("limit of 16 MiB", lambda: open_job(sparse(1 << 36))),
    "a huge list file": ("limit of 16 MiB", lambda: check(f"load: {sparse(1 << 36, 'l.txt')}")),
    "a huge query file": ("limit of 64 MiB", lambda: check(f"query: {sparse(1 << 36)}")),
    "a huge input": ("64 GiB", lambda: snapshot.take(sparse(65 << 30))),
    "a huge import": ("limit of 64 MiB", lambda: import_results(sparse(1 << 36))),
    "a huge reasoner.dat": ("limit of 1 MiB", lambda: reasoner_dat.read(sparse(1 << 36))),
    "a small expected answer": (READ, lambda: answer_files.read(file("x,y\n1,2\n"), "query")),
    "nested YAML": ("Nested over 64", lambda: check(nested("[", "", "]"))),
    "nested aliases": ("Nested over 64", lambda: check("*a399", anchors(400, "{steps: [*]}"))),
    "multiplied aliases": ("1,000,000 values", lambda: check("*a29", anchors(30, "[*, *, *]"))),
    "aliases of a long text": (
        "with its aliases",
        lambda: check("*q, " * LONG, f"a: &q {{query: 'ASK {{}} #{'x' * LONG}'}}"),
    ),
    "nested repeats": (
        "1,000,000 steps",
        lambda: check(nested("{repeat: 1000, steps: [", "reset", "]}", 9)),
    ),
    "too many measurements": ("10,000,000", lambda: check("reset", "repetitions: 999999999999")),
    "a long line of addresses": (READ, lambda: check("reset", "# " + "://a?" * LONG)),
    "a long statement": ("  ", lambda: check(f"entails: a{' ' * LONG}b", engine="hermit")),
    "nested SPARQL": (READ, lambda: query("ASK " + nested("{", "", "}"))),
    "a long sum in SPARQL": (READ, lambda: query(f"ASK {{ FILTER({'1+' * LONG}1) }}")),
    "nested SPARQL calls": (
        READ,
        lambda: query(f"ASK {{ FILTER {nested('SUBSTR(', '1', ', 1)', 40)} }}"),
    ),
    "nested SPARQL for a reasoner": (
        "cannot answer",
        lambda: query(f"ASK {{ FILTER {nested('SUBSTR(', '1', ', 1)', 40)} }}", "hermit"),
    ),
    "many SPARQL patterns": (
        READ,
        lambda: query(f"ASK {{ {''.join(f'?s{n} ?p ?o{n}. ' for n in range(9999))} }}"),
    ),
    "SPARQL that is slow without data": (
        READ,
        lambda: query(
            f"ASK {{ {''.join(f'VALUES ?v{n} {{1 2 3 4}}' for n in range(20))}"
            f" FILTER({'+'.join(f'?v{n}' for n in range(20))} = 0) }}"
        ),
    ),
    "a long prologue for many queries": (
        "once each",
        lambda: query("PREFIX a: <a:b>\n" * 9999 + "ASK {}\n" * LONG),
    ),
    "SPARQL dots": (READ, lambda: sparql.split("ASK " + "a." * LONG)),
    "SPARQL quotes": (READ, lambda: sparql.split("ASK " + '"\\' * LONG)),
    "SPARQL long quotes": (READ, lambda: sparql.split("ASK " + '\\"""x' * LONG)),
    "a long LIMIT": (READ, lambda: sparql.shape("SELECT * {} LIMIT " + "9" * LONG)),
    "nested entities": ("broken XML", lambda: snapshot.take(file(laughs()))),
    "repeated entities": ("broken XML", lambda: snapshot.take(file(echoes()))),
    "nested XML": ("broken XML", lambda: snapshot.take(file(nested('<a b="">', "", "</a>")))),
    "entities in a result": ("amplification", lambda: result_files.read_ontology(file(laughs()))),
    "entities in an RDF result": (
        "amplification",
        lambda: result_files.read_ontology(file(laughs("RDF"))),
    ),
    "entities from a server": ("no OWLlink", lambda: owllink_xml.responses(laughs().encode(), 1)),
    "gzipped Turtle": ("500 times", lambda: snapshot.take(gzipped(b"@prefix : <a:> .", b" "))),
    "gzipped KRSS": ("500 times", lambda: snapshot.take(gzipped(b"(implies a b)", b" "))),
    "bzip2": (
        "500 times",
        lambda: snapshot.take(file(bz2.compress(b"@prefix : <a:> ." + b" " * (1 << 20)) * 4000)),
    ),
    "gzipped XML": ("500 times", lambda: snapshot.take(gzipped(b'<a b="">', b"<a/>"))),
    "nested functional syntax": (
        "nested over",
        lambda: axioms.ontology(axioms.read(deep_ontology(), "it")),
    ),
    "a nested result": ("nested over", lambda: result_files.read_ontology(file(deep_ontology()))),
    "functional quotes": ("closing bracket", lambda: axioms.read("Ontology(" + '"\\' * LONG, "")),
    "open IRIs": ("brackets", lambda: snapshot.take(file("Ontology(" + "<" * LONG))),
    "open strings": ("brackets", lambda: snapshot.take(file("Ontology(" + '"\\' * LONG))),
    "blank Manchester": (READ, lambda: snapshot.take(file("Class: a" + "\n" * LONG))),
    "nested KRSS": (
        "nested over",
        lambda: krss_owl.to_functional(f"(implies a {nested('(not ', 'b', ')')})", "it"),
    ),
    "KRSS comments": ("never closed", lambda: krss_owl.to_functional("(" + "#|a| " * LONG, "it")),
    "Racer's quotes": ("not a reply", lambda: racer_wire.reply(":answer 1 " + '" ' * LONG + "x")),
    "printed digits": (READ, lambda: printed.evowluator_seconds("a: " + "1" * LONG, "")),
    "printed digits for ORE": (READ, lambda: printed.ore_seconds(f"sat time: {'1' * LONG}x")),
    "printed words": (
        "did not say",
        lambda: printed.evowluator_consistency("The ontology is " * LONG),
    ),
    "nested JSON to import": ("not valid JSON", lambda: import_results(file("[" * LONG))),
    "a nested expected answer": (
        "not an answer",
        lambda: answer_files.read(file('{"benchdesk-answer": ' + "[" * LONG), "query"),
    ),
}


def capped(attempt, folder):
    """What `attempt` ends with, in a new process that works in `folder`."""
    folder.mkdir()
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return f"Ended by signal {-status}" if status else (folder / "said").read_text()
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    try:
        attempt()
        said = READ
    except BenchdeskError as error:
        said = str(error)
    except BaseException:
        said = f"Failed with {traceback.format_exc(-1)}"
    for made in folder.glob("*.*"):  # sparse files would mislead whatever copies this folder
        made.unlink()
    file(said[:1000], "said")
    Path("input").unlink(missing_ok=True)
    os._exit(0)


if __name__ == "__main__":
    top, names = Path(sys.argv[1]), sys.argv[2:] or CASES
    print(json.dumps({n: capped(CASES[n][1], top / str(i)) for i, n in enumerate(names)}))
