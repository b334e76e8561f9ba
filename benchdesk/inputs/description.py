"""What an input is like: its size, its axioms and its OWL 2 profiles."""

from dataclasses import dataclass

from benchdesk.units import counted, format_bytes


@dataclass(frozen=True)
class Description:
    syntax: str
    size: int
    imports: int
    entities: dict[str, int]  # by kind
    axioms: dict[str, int]  # the logical ones, by type
    profiles: list[str]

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
            ("Logical axioms", f"{sum(self.axioms.values()):,}"),
            *((name, f"{count:,}") for name, count in by_type),
        ]
