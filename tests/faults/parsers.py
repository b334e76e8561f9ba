"""Each parser that we wrote, with a sound input to start from.

Whatever the input, a parser gives a result or a `BenchdeskError`. For a longer search than the
tests make, install atheris and run: python -m tests.faults.parsers SECONDS [NAME ...]
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from benchdesk.engines import reasoner_dat
from benchdesk.engines.adapters import owllink_xml, printed, racer_wire, sparql_results
from benchdesk.engines.protocol import StepError
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms, krss, krss_owl, result_files, snapshot
from benchdesk.inputs.sparql_syntax import first_mistake
from benchdesk.plan import checks, reader, sparql, writer
from benchdesk.results.comparison import compare
from benchdesk.results.findings import findings
from benchdesk.results.imported.files import import_results
from benchdesk.run import answer_files
from tests.results.test_imports import CORESE_CSV, EVOWLUATOR

OWL = "http://www.w3.org/2002/07/owl#"
BENCHMARK = """benchdesk: 1
engines: [hermit, {name: a, preset: rdflib}]
timeout: 2 s
steps:
  - &first {load: input, label: "a\\tb"}
  - repeat: 2
    steps: [classify, *first, {query: 'ASK {}', expect: true}]
  - program: [a, b]
"""
SPARQL = """PREFIX : <a:> # one
SELECT DISTINCT ?x (1 AS ?y) { ?x :p "a\\"", '''b''' } ORDER BY DESC(?x) LIMIT 3 OFFSET 1
ASK { FILTER(1 < 2) }"""
KRSS = """(in-knowledge-base k) ; one
#| two |# (signature :roles ((r :parent s :inverse t)) :individuals (i))
(implies |A| (and b (some (inv r) top) (at-least 2 r c))) (related i j r) (instance i (not b))"""
FUNCTIONAL = """Prefix(:=<a:>) Ontology(<a:o> Import(<a:i>) Declaration(Class(:A)) # one
SubClassOf(Annotation(:n "x"@en) :A ObjectMinCardinality(1 :r :B)) EquivalentClasses(:A :C)
ClassAssertion(:A :i) DataPropertyAssertion(:d :i "1"^^xsd:int) HasKey(:A (:r) ()))"""
OWL_XML = f"""<Ontology xmlns="{OWL}" xml:base="a:b#"><Prefix name="p" IRI="a:"/>
<Declaration><Class IRI="#A"/></Declaration>
<SubClassOf><Class abbreviatedIRI="p:A"/><Class IRI="B"/></SubClassOf></Ontology>"""
TURTLE = f"@prefix : <{OWL}> . <a:a> a :Class ; :equivalentClass <a:b> . <a:i> a <a:a> ."
SYNSET = '<ClassSynset><o:Class IRI="a:{}"/></ClassSynset>'.format
OWLLINK = (
    f'<R xmlns="{owllink_xml.LINK}" xmlns:o="{OWL}"><ClassHierarchy>{SYNSET("n")}'
    f"<ClassSubClassesPair>{SYNSET('a')}<SubClassSynsets>{SYNSET('b')}</SubClassSynsets>"
    "</ClassSubClassesPair></ClassHierarchy></R>"
)
ROWS = (
    '{"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "literal", "value": "1",'
    ' "datatype": "http://www.w3.org/2001/XMLSchema#decimal"}}]}}'
)
REPORT = (
    '{"metadata": {"os": "x"}, "runs": [{"engine": "e", "dataset": "d", "file": "f", "triples": 2,'
    ' "repetitionsMs": [4, 5.5]}]}'
)
DAT = "ReasonerName\tR\nStarterScript\tAbsolute\tgo\nWorkingDirectory\t.\nInterfaceType\tOREv2\n"


def text(file):
    return file.read_bytes().decode(errors="replace")


def plan(file):
    benchmark, problems = reader.read(file)
    if not problems:
        writer.apply(benchmark)
        if not {"/", "~", ".."} & {*benchmark.text, ".." * (".." in benchmark.text)}:
            checks.check(benchmark)  # which looks at files, and is kept to its own folder


def queries(file):
    for query in sparql.split(text(file)):
        assert len(sparql.split(query)) <= 1
        sparql.shape(query), sparql.iris(query), sparql.reaches_out(query)
    for update in (False, True):
        mistake = first_mistake(text(file), update=update)
        assert not mistake or 1 <= mistake.line <= text(file).count("\n") + 1


def knowledge_base(file):
    krss.class_names(text(file), "it")
    assert not any("\n" in line for line in racer_wire.lines(text(file)))
    axioms.read(krss_owl.to_functional(text(file), "it"), "it")


def functional(file):
    for axiom in axioms.read(text(file), "it"):
        axioms.write(axiom), axioms.signature(axiom), axioms.readable(axiom, str)


def result(file):
    result_files.read_ontology(file).answer("realise")


def output(file):
    said = text(file)
    printed.ore_seconds(said), printed.evowluator_seconds(said, "")
    printed.evowluator_consistency(said), printed.true_or_false(said)


def imported(file):
    (out := file.with_name("out")).unlink(missing_ok=True)
    path = import_results(file, out, "classification")
    try:
        findings(compare([path]))
    except BenchdeskError as error:
        raise AssertionError("what was imported cannot be opened") from error


PARSERS = {
    "benchmark": (plan, BENCHMARK),
    "sparql": (queries, SPARQL),
    "krss": (knowledge_base, KRSS),
    "functional": (functional, FUNCTIONAL),
    "racer": (lambda f: racer_wire.reply(text(f)).value, r':answer 1 "((|a b| NIL) \"s\")" "x"'),
    "owllink": (
        lambda f: owllink_xml.hierarchy(owllink_xml.responses(f.read_bytes(), 1)[0]),
        OWLLINK,
    ),
    "sparql-rows": (lambda f: sparql_results.solutions(f.read_bytes()), ROWS),
    "sparql-graph": (lambda f: sparql_results.graph(f.read_bytes()), r'_:a <a:p> "\u00e9"@fr .'),
    "functional-result": (result, FUNCTIONAL),
    "xml-result": (result, OWL_XML),
    "rdf-result": (result, TURTLE),
    "text-result": (
        lambda f: result_files.read_tree(f, ["a:c"]).answer("classify"),
        "owl:Thing\n\t<a:a> = a:b\n\t\ta:d\n",
    ),
    "output": (output, "Operation time: 12\nReasoning: 1.5 ms\nThe ontology is consistent.\ntrue"),
    "reasoner.dat": (reasoner_dat.read, DAT),
    "evowluator": (imported, EVOWLUATOR),
    "corese-csv": (imported, CORESE_CSV),
    "corese-json": (imported, REPORT),
    "expected": (lambda f: answer_files.read(f, "instances"), ROWS),
    "xml-input": (snapshot.take, OWL_XML),
    "rdf-input": (snapshot.take, TURTLE),
    "functional-input": (snapshot.take, FUNCTIONAL),
}


def feed(name, content, folder):
    (file := folder / "input").write_bytes(content)
    with contextlib.suppress(BenchdeskError, StepError):
        PARSERS[name][0](file)


def search(seconds, names):
    """The first byte of each input chooses its parser."""
    import atheris

    atheris.instrument_all()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["BENCHDESK_HOME"] = scratch
        (corpus := folder / "corpus").mkdir()
        for number, name in enumerate(names):
            (corpus / name).write_bytes(bytes([number]) + PARSERS[name][1].encode())
        options = [f"-max_total_time={seconds}", "-timeout=10", "-max_len=2000", str(corpus)]
        atheris.Setup(
            [sys.argv[0], *options],
            lambda data: data and feed(names[data[0] % len(names)], data[1:], folder),
        )
        atheris.Fuzz()


if __name__ == "__main__":
    search(sys.argv[1], sys.argv[2:] or list(PARSERS))
