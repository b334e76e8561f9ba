"""A KRSS or Racer knowledge base as OWL. What has no counterpart is an error, never left out."""

from collections.abc import Iterator
from typing import Any

from benchdesk.errors import BenchdeskError
from benchdesk.inputs import axioms, krss
from benchdesk.inputs.axioms import OWL, Term

_COUNTS = {"at-least": "Min", "at-most": "Max", "exactly": "Exact"}
_TRAITS = {
    ":transitive": "Transitive",
    ":feature": "Functional",
    ":functional": "Functional",
    ":symmetric": "Symmetric",
    ":asymmetric": "Asymmetric",
    ":reflexive": "Reflexive",
    ":irreflexive": "Irreflexive",
}
# These name or reset a knowledge base, or ask about it, and state nothing.
_SILENT = ("in-", "init-", "full-reset", "delete-all-", "classify-", "realize-", "retrieve")
_SILENT_TOO = ("concept-", "individual-", "all-", "taxonomy")

Form = Any  # a symbol, or a list of forms


def to_functional(text: str, title: str) -> str:
    translator = _Translator()
    stated: list[Term] = []
    for tokens in krss.forms(text, title):
        try:
            stated += translator.axioms(_nested(tokens, title))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            shown = " ".join(tokens).replace("( ", "(").replace(" )", ")")[:200]
            raise BenchdeskError(f"{title}: benchdesk cannot put this into OWL: {shown}") from error
    if not stated and not translator.declared:
        raise BenchdeskError(f"{title} holds no axioms.")
    return axioms.ontology([*(("Declaration", each) for each in translator.declared), *stated])


def _nested(tokens: list[str], title: str) -> Form:
    stack: list[list[Form]] = [[]]
    for token in tokens:
        if token == "(":
            stack.append([])
            if len(stack) > axioms.MAX_DEPTH + 1:
                raise BenchdeskError(f"{title} has a form nested over {axioms.MAX_DEPTH} deep.")
        else:
            done = stack.pop() if token == ")" else token
            stack[-1].append(done)
    return stack[0][0]


def _several(form: Form) -> list[Form]:
    return form if isinstance(form, list) else [] if form.lower() == "nil" else [form]


def _options(forms: list[Form]) -> dict[str, Form]:
    return {key.lower(): value for key, value in zip(forms[::2], forms[1::2], strict=True)}


class _Translator:
    def __init__(self) -> None:
        self.declared: dict[Term, None] = {}
        self._groups: dict[str, list[Term]] = {}

    def _entity(self, kind: str, symbol: str) -> str:
        term = f"<{krss.iri(symbol.strip('|'), barred=symbol.startswith('|'))}>"
        if not term.startswith(f"<{OWL}"):
            self.declared[kind, term] = None
        return term

    def individual(self, symbol: str) -> Term:
        return self._entity("NamedIndividual", symbol)

    def role(self, form: Form) -> Term:
        if isinstance(form, str):
            return self._entity("ObjectProperty", form)
        operator, inner = form
        return ({"inv": "ObjectInverseOf"}[operator.lower()], self.role(inner))

    def concept(self, form: Form) -> Term:
        if isinstance(form, str):
            return self._entity("Class", form)
        operator, *parts = form
        match [operator.lower(), *parts]:
            case ["and" | "or", only]:
                return self.concept(only)
            case ["and" | "or" as word, _, *_]:
                name = "ObjectIntersectionOf" if word == "and" else "ObjectUnionOf"
                return (name, *map(self.concept, parts))
            case ["not", inner]:
                return ("ObjectComplementOf", self.concept(inner))
            case ["some" | "all" as word, role, *filler] if len(filler) < 2:
                name = "ObjectSomeValuesFrom" if word == "some" else "ObjectAllValuesFrom"
                return (name, self.role(role), self.concept((*filler, "top")[0]))
            case [word, number, role, *filler] if word in _COUNTS and len(filler) < 2:
                name = f"Object{_COUNTS[word]}Cardinality"
                return (name, str(int(number)), self.role(role), *map(self.concept, filler))
            case ["one-of", _, *_]:
                return ("ObjectOneOf", *map(self.individual, parts))
            case ["has-value", role, name]:
                return ("ObjectHasValue", self.role(role), self.individual(name))
            case ["self-reference", role]:
                return ("ObjectHasSelf", self.role(role))
        raise ValueError(form)

    def axioms(self, form: Form) -> Iterator[Term]:
        operator, *parts = form
        match [operator := operator.lower(), *parts]:
            case ["define-primitive-concept", name]:
                self.concept(name)
            case ["implies" | "define-primitive-concept", below, above]:
                yield ("SubClassOf", self.concept(below), self.concept(above))
            case ["equivalent" | "define-concept", one, other]:
                yield ("EquivalentClasses", self.concept(one), self.concept(other))
            case ["disjoint", _, _, *_]:
                yield ("DisjointClasses", *map(self.concept, parts))
            case ["define-disjoint-primitive-concept", name, groups, above]:
                yield ("SubClassOf", self.concept(name), self.concept(above))
                for group in _several(groups):
                    members = self._groups.setdefault(group.lower(), [])
                    yield from (("DisjointClasses", each, self.concept(name)) for each in members)
                    members.append(self.concept(name))
            case ["define-primitive-role", name, *options]:
                yield from self._role(name, _options(options))
            case ["define-primitive-attribute", name, *options]:
                yield from self._role(name, _options(options) | {":feature": "t"})
            case [trait, name] if f":{trait}" in _TRAITS:
                yield from self._role(name, {f":{trait}": "t"})
            case ["domain" | "range" | "inverse" | "implies-role" as word, name, value]:
                yield from self._role(
                    name, {":parent" if word == "implies-role" else f":{word}": value}
                )
            case ["instance" | "define-individual", name, concept]:
                yield ("ClassAssertion", self.concept(concept), self.individual(name))
            case ["related", one, other, role]:
                yield (
                    "ObjectPropertyAssertion",
                    self.role(role),
                    *map(self.individual, (one, other)),
                )
            case ["same-as" | "same-individual-as", _, _]:
                yield ("SameIndividual", *map(self.individual, parts))
            case ["different-from" | "all-different", _, _, *_]:
                yield ("DifferentIndividuals", *map(self.individual, parts))
            case ["signature", *options]:
                yield from self._signature(_options(options))
            case _ if not operator.startswith(_SILENT + _SILENT_TOO) and operator[-1] != "?":
                raise ValueError(form)

    def _signature(self, options: dict[str, Form]) -> Iterator[Term]:
        extra: dict[str, dict[str, Form]] = {
            ":roles": {},
            ":transitive-roles": {":transitive": "t"},
            ":features": {":feature": "t"},
        }
        for key, forms in options.items():
            for form in _several(forms):
                if key in (":atomic-concepts", ":individuals"):
                    (self.individual if key == ":individuals" else self.concept)(form)
                else:
                    name, *rest = _several(form)
                    yield from self._role(name, _options(rest) | extra[key])

    def _role(self, name: Form, options: dict[str, Form]) -> Iterator[Term]:
        role = self.role(name)
        for key, value in options.items():
            if not _several(value):
                continue
            if key in (":parent", ":parents"):
                yield from (("SubObjectPropertyOf", role, self.role(p)) for p in _several(value))
            elif key in (":domain", ":range"):
                yield (f"ObjectProperty{key[1:].title()}", role, self.concept(value))
            elif key == ":inverse":
                yield ("InverseObjectProperties", role, self.role(value))
            else:
                yield (f"{_TRAITS[key]}ObjectProperty", role)
