"""Put a query together from the ontology's own names, without knowing SPARQL."""

import json
import re
from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from benchdesk.gui.forms.context import Vocabulary
from benchdesk.gui.forms.picker import Picker
from benchdesk.gui.widgets import button, column, label, named, row, say, text_box
from benchdesk.inputs.preparer import Entity

_PROPERTIES = ("object property", "data property", "annotation property")


def _iri(entity: Entity) -> str:
    return "<" + re.sub(r'[\x00-\x20<>"{}|^`\\]', lambda m: f"%{ord(m[0]):02X}", entity.iri) + ">"


def build(kind: Entity | None, conditions: Sequence[tuple[Entity, Entity | str]]) -> str:
    """A condition's value is an individual, a text, or empty to have it listed."""
    variables = ["?thing"]
    patterns = [f"?thing a {_iri(kind)} ."] if kind else []
    for role, value in conditions:
        if isinstance(value, Entity):
            term = _iri(value)
        elif value:
            plain = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?|true|false", value)
            term = value if plain else json.dumps(value, ensure_ascii=False)
        else:
            term = "?" + (re.sub(r"\W", "", role.name, flags=re.ASCII) or "value")
            term += str(len(variables)) * (term in variables)
            variables.append(term)
        patterns.append(f"?thing {_iri(role)} {term} .")
    lines = "".join(f"  {pattern}\n" for pattern in patterns)
    return f"SELECT {' '.join(variables)} WHERE {{\n{lines}}}" if patterns else ""


class QueryBuilder(QDialog):
    def __init__(self, parent: QWidget, vocabulary: Vocabulary) -> None:
        super().__init__(parent)
        self.setWindowTitle("Build a query")
        self._vocabulary = vocabulary
        self.kind = self._picker("Class", "any class", ["class"])
        self.conditions: list[tuple[Picker, Picker]] = []
        self._rows = column()
        self.preview = text_box("The query")
        self._problem = label(role="warning", wrap=True)
        self._use = button("Use this query", self.accept, primary=True)
        self.setLayout(
            column(
                row(label("Find everything that is a"), self.kind.line),
                self._rows,
                row(button("Add a condition", self.add_condition, "add"), None),
                self.preview,
                self._problem,
                row(None, button("Cancel", self.reject), self._use),
                margin=16,
                grow=self.preview,
            )
        )
        self._use.setDefault(True)
        self.resize(680, 400)
        self.add_condition()
        vocabulary.changed.connect(self._renew)

    def _picker(self, name: str, hint: str, kinds: Sequence[str]) -> Picker:
        line = named(QLineEdit(self, placeholderText=hint), name)
        line.textChanged.connect(self._renew)
        return Picker(line, self._vocabulary, kinds)

    def add_condition(self) -> None:
        role = self._picker("Property", "a property", _PROPERTIES)
        value = self._picker("Value", "anything (and list it)", ["individual"])
        self.setTabOrder(
            self.conditions[-1][1].line if self.conditions else self.kind.line, role.line
        )
        self.setTabOrder(role.line, value.line)
        self.conditions.append((role, value))
        self._rows.addLayout(row(label("and whose"), role.line, label("is"), value.line))
        self._renew()

    def _renew(self) -> None:
        conditions: list[tuple[Entity, Entity | str]] = []
        named = [self.kind]
        for role, value in self.conditions:
            named.append(role)
            if entity := role.entity:
                links = entity.kind == "object property"
                named += [value] * links
                conditions.append((entity, (links and value.entity) or value.line.text().strip()))
        unknown = [each.line.text() for each in named if each.line.text() and not each.entity]
        say(
            self._problem,
            f"Pick a name from the list in place of “{unknown[0]}”." if unknown else "",
        )
        self.preview.setPlainText("" if unknown else build(self.kind.entity, conditions))
        self._use.setEnabled(bool(self.preview.toPlainText()))
