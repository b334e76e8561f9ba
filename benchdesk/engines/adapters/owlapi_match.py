"""Matchmaking through the OWL API."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jpype

from benchdesk.answers import matches
from benchdesk.answers.answer import Answer
from benchdesk.answers.matches import Question
from benchdesk.engines.adapters import matching
from benchdesk.engines.adapters.partial import Gaps
from benchdesk.engines.protocol import Request
from benchdesk.errors import UnsupportedError
from benchdesk.inputs import jvm
from benchdesk.inputs.descriptions import is_carrier
from benchdesk.inputs.owlapi import OwlApi, api, iri_of, refuse_guesses
from benchdesk.process.clock import Clock
from benchdesk.process.serve import scratch


def match(
    owlapi: OwlApi,
    factory: Any,
    gaps: Callable[[Any, Any], Gaps],
    loads: Sequence[Request],
    request: Request,
    clock: Clock,
) -> Answer:
    """`gaps` makes those of a reasoner and its ontology."""
    files = [scratch() / name for name in ("requests.ofn", "resources.ofn")]
    described: dict[str, Any] = {}
    for file, text in zip(files, (request.argument, request.detail), strict=True):
        file.write_text(text, "utf-8")
        described |= _carried(owlapi.read(str(file), "functional", "The descriptions"))
    pairs = matching.pairs(described)
    sources = [*((load.argument, load.syntax) for load in loads), (str(files[0]), "functional")]
    parts = [owlapi.new_ontology() for _ in sources]
    readings = [owlapi.reading(*source, part) for source, part in zip(sources, parts, strict=True)]
    whole = parts[0]
    manager = whole.getOWLOntologyManager()
    data = manager.getOWLDataFactory()
    asked: list[tuple[Question, Any, bool]] = []
    # EL has no complement. Others get one, since Pellet's test of subsumption fails on nominals.
    within_el = type(gaps(None, None)) is not Gaps

    def read(numbers: range) -> None:
        for number in numbers:
            readings[number]()
            if number:
                manager.addAxioms(whole, parts[number].getAxioms())

    def ask(questions: list[Question]) -> Iterator[bool]:
        for question in questions:
            one, other = described[question.one], described[question.other]
            if question.outside and within_el:
                thing = data.getOWLSubClassOfAxiom(one, other)
                reply = not reasoner.isEntailed(thing)
            else:
                other = data.getOWLObjectComplementOf(other) if question.outside else other
                thing = data.getOWLObjectIntersectionOf(one, other)
                reply = bool(reasoner.isSatisfiable(thing))
            asked.append((question, thing, reply))
            yield reply

    reasoner: Any = None
    try:
        with clock:
            lap = matching.Laps()
            read(range(len(loads)))
            lap()
            read(range(len(loads), len(sources)))
            lap()
            reasoner = factory.createReasoner(whole)
            consistent = reasoner.isConsistent()
            lap()
            found = matches.degrees(pairs, ask) if consistent else None
            lap()
        refuse_guesses(whole, loads[-1].title)
        return matching.answer(found, lap, _doubt(gaps(reasoner, whole), asked) if found else "")
    except jpype.JException as error:
        if "Unsupported" in type(error).__name__:
            raise UnsupportedError(jvm.explain(error)) from error
        raise
    finally:
        if reasoner is not None:
            reasoner.dispose()


def _carried(ontology: Any) -> dict[str, Any]:
    return {
        iri: axiom.getSuperClass()
        for axiom in ontology.getAxioms(api("model.AxiomType").SUBCLASS_OF).toArray()
        if not axiom.isGCI() and is_carrier(iri := iri_of(axiom.getSubClass()))
    }


def _doubt(gaps: Gaps, asked: list[tuple[Question, Any, bool]]) -> str:
    """Only a yes rests on finding no contradiction."""
    doubts = (
        gaps.entailment([thing]) if question.outside else gaps.satisfiability(thing)
        for question, thing, reply in asked
        if reply
    )
    return next(filter(None, doubts), "")
