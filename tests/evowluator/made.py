"""What the tests of matchmaking share."""

import sys
from pathlib import Path

from benchdesk.run.evowluator import SAMPLE
from tests.support import write

HOTELS = SAMPLE / "functional" / "hotels.owl"
SEASIDE = SAMPLE / "requests" / "hotels" / "functional" / "seaside.owl"
AT_THE_SEASIDE = {
    "alpenrose": "partial",
    "dunes": "full",
    "harbour": "exact",
    "station": "potential",
}
MATCHMAKER = Path(__file__).parents[1] / "engines" / "wrappers" / "evowluator_matchmaker.py"
WORDS = ["$task", "$input", "$output", "$request"]
RANGE = 262_143_328_850
ZONES = {"intel-rapl:0": "package-0", "intel-rapl:0:0": "core", "intel-rapl:0:1": "dram"}
ZONES |= {"intel-rapl:1": "package-1", "intel-rapl:2": "psys", "intel-rapl-mmio:0": "package-0"}


def ontology(*axioms):
    return "Prefix(:=<http://e/>)\nOntology(\n" + "\n".join(axioms) + "\n)\n"


def table_text(degrees):
    prefix = "http://example.org/hotels#"
    return "".join(f"{prefix}seaside {prefix}{name} {d}\n" for name, d in degrees.items())


def program(name, *words, **values):
    command = [sys.executable, *map(str, words), *WORDS]
    return {"name": name, "kind": "program", "protocol": "evowluator", "command": command, **values}


def writing(name, text, **values):
    """A program that answers with that text."""
    code = f"import sys; open(sys.argv[3], 'w').write({text!r})"
    return program(name, "-c", code, family=name, **values)


def degrees(result, measurement):
    """By the short names of the request and the resource."""

    def short(term):
        return term[:-1].replace("#", "/").rpartition("/")[2]

    return {(short(a), short(b)): d for a, b, d in result.answer(measurement.answer)["rows"]}


def figures(result, measurement):
    place = list(result.measurements).index(measurement)
    found = {name: float(result.figure(name)[place]) for name in result.figure_names}
    return {name: value for name, value in found.items() if value == value}


def executable(file, code):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!{sys.executable} -S\n{code}")
    file.chmod(0o755)


def powercap(folder, zones=ZONES, top=RANGE):
    root = folder / "class" / "powercap"
    for zone, name in zones.items():
        write(
            root / zone,
            {"name": f"{name}\n", "energy_uj": str(top - 5), "max_energy_range_uj": str(top)},
        )
    return root
