"""The OWL API class expression for the conditions of a `retrieve` request."""

from typing import Any

import jpype

from benchdesk.inputs.owlapi import api


def expression(factory: Any, conditions: list[list[str]]) -> Any:
    parts = jpype.JClass("java.util.HashSet")()
    for condition in conditions:
        parts.add(_part(factory, *condition))
    return (
        parts.iterator().next() if parts.size() == 1 else factory.getOWLObjectIntersectionOf(parts)
    )


def _part(factory: Any, kind: str, name: str, *rest: str) -> Any:
    iri = api("model.IRI").create
    if kind == "class":
        return factory.getOWLClass(iri(name))
    if kind == "data":
        text, datatype, language = rest
        qualifier = factory.getOWLDatatype(iri(datatype)) if datatype else language
        literal = (
            factory.getOWLLiteral(text, qualifier) if qualifier else factory.getOWLLiteral(text)
        )
        return factory.getOWLDataHasValue(factory.getOWLDataProperty(iri(name)), literal)
    role = factory.getOWLObjectProperty(iri(name))
    if kind == "self":
        return factory.getOWLObjectHasSelf(role)
    role = factory.getOWLObjectInverseOf(role) if kind == "inverse" else role
    return factory.getOWLObjectHasValue(role, factory.getOWLNamedIndividual(iri(rest[0])))
