"""ORE's description of a reasoner, `reasoner.dat`."""

from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.paths import read_text
from benchdesk.plan.fields import Value
from benchdesk.plan.files import locate
from benchdesk.plan.model import EngineRef

_MAX_BYTES = 1 << 20
_DIALECTS = {"OREV1": "2013", "OREV2": "2015"}
_SYNTAXES = {"OWL2XML": "owlxml", "OWL2FUNCTIONAL": "functional"}
_SYNTAXES |= {"RDFXML": "rdfxml", "OWL2RDFXML": "rdfxml", "ANY": "", "ALL": ""}
# The framework's folders, from that of a reasoner: BASE/data/reasoners/NAME.
_ANCHORS = {"ABSOLUTE": ".", "RELATIVETOSOURCEDIRECTORY": ".", "RELATIVETOSOURCE": "."}
_ANCHORS |= {"RELATIVETOBASEDIRECTORY": "../../.."}


def read(path: Path) -> EngineRef:
    """The engine that a `reasoner.dat`, or the folder that holds one, describes."""
    file = (path / "reasoner.dat" if path.is_dir() else path).absolute()
    entries: dict[str, tuple[int, list[str]]] = {}
    for number, line in enumerate(read_text(file, _MAX_BYTES).splitlines(), 1):
        cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
        cells = next((cells[:at] for at, cell in enumerate(cells) if cell[0] == "#"), cells)
        if cells and entries.setdefault(cells[0].lower(), (number, cells[1:]))[1] != cells[1:]:
            raise BenchdeskError(f"{file}, line {number}: {cells[0]} is given twice.")

    def values(key: str) -> list[str]:
        if not (found := entries.get(key.lower(), (0, []))[1]):
            raise BenchdeskError(f"{file} has no line with {key}, a tab and a value.")
        return found

    def choice(key: str, word: str, known: dict[str, str]) -> str:
        if word.upper() not in known:
            line = entries[key.lower()][0]
            raise BenchdeskError(f"{file}, line {line}: {word} is none of {', '.join(known)}.")
        return known[word.upper()]

    def place(key: str) -> str:
        anchor, *rest = values(key)
        if not rest and anchor.upper() not in _ANCHORS:
            anchor, rest = "ABSOLUTE", [anchor]
        start = file.parent / choice(key, anchor, _ANCHORS)
        return str(locate(rest[0] if rest else ".", start))

    settings: dict[str, Value] = {
        "kind": "program",
        "protocol": "ore",
        "command": (place("StarterScript"),),
        "directory": place("WorkingDirectory"),
        "dialect": choice("InterfaceType", values("InterfaceType")[0], _DIALECTS),
    }
    if "ontologyformattype" in entries:
        key = "OntologyFormatType"
        syntaxes = tuple(choice(key, word, _SYNTAXES) for word in values(key))
        if all(syntaxes):
            settings["syntaxes"] = syntaxes
    supported = {word.upper() for word in entries.get("profilesupport", (0, []))[1]}
    if "EL" in supported and supported.isdisjoint({"DL", "FULL"}):
        settings["profile"] = "el"
    return EngineRef(values("ReasonerName")[0], settings)
