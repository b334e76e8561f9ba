"""What an input is like: its size, its axioms and its OWL 2 profiles."""

from dataclasses import dataclass

from benchdesk.units import counted, format_bytes

_ABOX = ("Assertion", "SameIndividual", "DifferentIndividuals")


@dataclass(frozen=True)
class Description:
    syntax: str
    size: int
    imports: int
    entities: dict[str, int]  # by kind
    axioms: dict[str, int]  # the logical ones, by type
    profiles: list[str]
    fingerprint: str  # of the logical axioms, whatever their syntax, order and annotations
    hashes: dict[str, str]  # by path, of the file and its imports

    @property
    def logical(self) -> int:
        return sum(self.axioms.values())

    @property
    def abox(self) -> int:
        return sum(count for name, count in self.axioms.items() if name.endswith(_ABOX))

    @property
    def rules(self) -> int:
        return self.axioms.get("Rule", 0)

    @property
    def tbox(self) -> int:
        """With the axioms about properties."""
        return self.logical - self.abox - self.rules

    @property
    def lines(self) -> list[tuple[str, str]]:
        plurals = {
            "class": "classes",
            "object property": "object properties",
            "data property": "data properties",
        }
        entities = (
            counted(n, kind, plurals.get(kind, "")) for kind, n in self.entities.items() if n
        )
        by_type = sorted(self.axioms.items(), key=lambda item: -item[1])
        imports = f", with {counted(self.imports, 'import')}" * bool(self.imports)
        return [
            ("File", f"{format_bytes(self.size)} of {self.syntax}{imports}"),
            ("OWL 2 profiles", ", ".join(self.profiles) or "none (OWL 2 Full)"),
            ("Names", ", ".join(entities) or "none"),
            ("Logical axioms", f"{self.logical:,}"),
            *((name, f"{count:,}") for name, count in by_type),
        ]
