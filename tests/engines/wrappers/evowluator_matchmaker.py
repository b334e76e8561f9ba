"""A matchmaker on Konclude, as evOWLuator expects one: table|own TASK INPUT OUTPUT REQUEST.

It shares no code with benchdesk, and goes another way: it names every description and classifies.
It reads functional syntax with one axiom on each line.
"""

import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

NOTHING = "http://www.w3.org/2002/07/owl#Nothing"
style, task, ontology, output, request = sys.argv[1:]
last = time.perf_counter()


def done(phase):
    global last
    print(f"{phase}: {(time.perf_counter() - last) * 1000:.3f} ms")
    last = time.perf_counter()


def read(file):
    text = Path(file).read_text("utf-8")
    namespace, told = re.search(r"Prefix\(:=<(.*?)>", text)[1], defaultdict(list)
    for expression, name in re.findall(r"^ClassAssertion\((.*) :(\w+)\)$", text, re.M):
        told[namespace + name].append(expression)
    return text, {name: " ".join([*parts, parts[0]]) for name, parts in told.items()}


text, resources = read(ontology)
done("Resource parsing")
_, requests = read(request)
done("Request parsing")
pairs = [(one, other) for one in requests for other in resources]
named = {f"{name}-class": parts for name, parts in (resources | requests).items()}
named |= {f"urn:pair:{n}": f"{requests[a]} {resources[b]}" for n, (a, b) in enumerate(pairs)}
added = (f"EquivalentClasses(<{name}> ObjectIntersectionOf({p}))\n" for name, p in named.items())
work = Path(output).with_name("work.ofn")
work.write_text(text.rpartition(")")[0] + "".join(added) + ")\n", "utf-8")
done("Reasoner initialization")
command = ["Konclude", "classification", "-w", "2", "-i", work, "-o", f"{work}.xml"]
subprocess.run(command, capture_output=True, check=True)
same = defaultdict(set)
for axiom in ElementTree.parse(f"{work}.xml").getroot():
    if axiom.tag.endswith("EquivalentClasses"):
        group = {part.get("IRI") for part in axiom}
        same |= dict.fromkeys(group, group)
lines = []
for number, (one, other) in enumerate(pairs):
    both = same[f"urn:pair:{number}"]
    degree = "exact" if f"{one}-class" in both else "full"
    degree = "partial" if NOTHING in both else degree if f"{other}-class" in both else "potential"
    own = f"{other.partition('#')[2]}: {degree}"
    lines.append(f"{one}\t{other}\t{degree}\n" if style == "table" else f"{own}\n")
done("Reasoning")
Path(output).write_text("".join(lines), "utf-8")
