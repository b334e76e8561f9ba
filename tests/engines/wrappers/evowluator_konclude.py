"""Konclude as evOWLuator expects a reasoner: master|dev|text TASK INPUT OUTPUT."""

import re
import subprocess
import sys
from collections import defaultdict
from xml.etree import ElementTree

THING, NOTHING = (f"http://www.w3.org/2002/07/owl#{name}" for name in ("Thing", "Nothing"))


def as_text(file):
    groups, below = {THING: [THING]}, defaultdict(set)
    axioms = [
        (axiom.tag.partition("}")[2], [part.get("IRI") for part in axiom])
        for axiom in ElementTree.parse(file).getroot()
    ]
    for kind, names in axioms:
        if kind == "EquivalentClasses":
            groups |= dict.fromkeys(names, sorted(names, key=lambda name: (name != THING, name)))
    for kind, names in axioms:
        if kind == "SubClassOf" and NOTHING not in groups.get(names[0], names[:1]):
            child, parent = (groups.get(name, [name])[0] for name in names)
            below[parent].add(child)

    def lines(name, depth):
        yield "\t" * depth + " = ".join(groups.get(name, [name])) + "\n"
        for child in sorted(below[name]):
            yield from lines(child, depth + 1)

    return "".join(lines(THING, 0))


style, task, ontology, output = sys.argv[1:]
command = ["Konclude", task, "-w", "2", "-v", "-i", ontology, "-o", output]
log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
parsing, total = (int(re.search(rf"{w} (\d+) ms", log)[1]) for w in ("parsed in", "time:"))
consistent = "is inconsistent" not in log
if style == "dev":
    print(f"Ontology parsing: {parsing} ms\nInference: {(total - parsing) / 1000} s")
    print("Consistent" if consistent else "Inconsistent")
else:
    print(f"Parsing: {parsing} ms\nReasoning: {total - parsing} ms")
    print(f"The ontology is {'' if consistent else 'not '}consistent.")
if style == "text" and task == "classification":
    text = as_text(output)
    with open(output, "w", encoding="utf-8") as stream:  # noqa: PTH123
        stream.write(text)
