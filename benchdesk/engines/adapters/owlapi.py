"""Every OWL API reasoner, on the old API or the new.

Loading is parsing. The reasoner is created by the first step that needs it, on that step's clock:
HermiT does much of its work in the constructor, and others in their first call.
"""

import json
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

import jpype

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.engines.adapters import jena
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.adapters.expressions import expression
from benchdesk.engines.protocol import Request, Status
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import jvm
from benchdesk.inputs.owlapi import OwlApi, api, iri_of, refuse_empty, refuse_guesses
from benchdesk.process.clock import Clock
from benchdesk.units import counted


class OwlApiAdapter(Adapter):
    works_in_background = True

    def start(self) -> None:
        jvm.start(self.options["jars"], self.options["java-options"], self.memory)
        try:
            self._factory = jpype.JClass(self.options["factory"])()
        except TypeError as error:
            raise BenchdeskError(f"The jars hold no class {self.options['factory']}.") from error
        self._owlapi = OwlApi()
        self._ontology: Any = None
        self._reasoner: Any = None
        self._model: Any = None
        inference = api("reasoner.InferenceType")
        self._hierarchy, self._types = inference.CLASS_HIERARCHY, inference.CLASS_ASSERTIONS
        # JPype takes many milliseconds to wrap a class that it sees for the first time.
        self._ontology = self._owlapi.new_ontology()
        self._create()
        self._version = self._detect_version()
        self._pellet = hasattr(self._reasoner, "getKB")
        if self.options["sparql"] == "pellet":
            self._sparql = jena.PelletQueries()

    def _detect_version(self) -> str:
        """The jar's name comes first: several reasoners report an older version, or none."""
        place = self._factory.getClass().getProtectionDomain().getCodeSource().getLocation()
        jar = PurePosixPath(str(place.getPath())).name
        if named := re.search(r"-(\d+\.\d[\w.-]*)\.jar$", jar):
            return named[1]
        try:
            found = self._reasoner.getReasonerVersion()
            parts = found.getMajor(), found.getMinor(), found.getPatch(), found.getBuild()
        except (jpype.JException, AttributeError):
            return ""
        return ".".join(map(str, parts)).removesuffix(".0")

    def version(self) -> str:
        return self._version

    def reset(self) -> None:
        self._dispose()
        self._ontology = None
        super().reset()
        jpype.JClass("java.lang.System").gc()

    def diagnose(self, error: BaseException) -> tuple[Status, str]:
        if not isinstance(error, jpype.JException):
            return super().diagnose(error)
        full = "OutOfMemoryError" in str(error.stacktrace())
        return Status.OUT_OF_MEMORY if full else Status.ERROR, jvm.explain(error)

    def _create(self) -> Any:
        if self._reasoner is None:
            self._reasoner = self._factory.createReasoner(self._ontology)
        return self._reasoner

    def _dispose(self) -> None:
        if self._reasoner is not None:
            self._reasoner.dispose()
        self._reasoner = self._model = None

    def load(self, request: Request, clock: Clock) -> Answer:
        self._dispose()
        loaded = self._owlapi.new_ontology()
        parse = self._owlapi.reading(request.argument, request.syntax, loaded)
        with clock:
            parse()
            if self._ontology is not None:
                self._ontology.getOWLOntologyManager().addAxioms(self._ontology, loaded.getAxioms())
        refuse_guesses(loaded, request.title)
        refuse_empty(loaded, request.title)
        if not loaded.getImportsDeclarations().isEmpty():
            raise BenchdeskError(f"{request.title} has an import that was not resolved.")
        self._ontology = loaded if self._ontology is None else self._ontology
        return Answer(note=f"{counted(self._ontology.getLogicalAxiomCount(), 'logical axiom')}.")

    def _reason(
        self, clock: Clock, work: Callable[[Any], Any], read: Callable[[Any], Answer]
    ) -> Answer:
        with clock:
            reasoner = self._create()
            # Asked first, because each reasoner has an exception of its own for the other case.
            consistent = reasoner.isConsistent()
            result = work(reasoner) if consistent else None
        return read(result) if consistent else INCONSISTENT

    def _class(self, iri: str) -> Any:
        factory = self._ontology.getOWLOntologyManager().getOWLDataFactory()
        return factory.getOWLClass(api("model.IRI").create(iri))

    def _classify(self, reasoner: Any) -> None:
        if self._pellet:  # its precomputeInferences goes on to realise, whatever is asked for
            reasoner.getKB().classify()
        else:
            reasoner.precomputeInferences(self._hierarchy)

    def _realise(self, reasoner: Any) -> None:
        if self._pellet:
            reasoner.getKB().realize()
        else:
            reasoner.precomputeInferences(self._hierarchy, self._types)

    def consistency(self, request: Request, clock: Clock) -> Answer:
        with clock:
            consistent = self._create().isConsistent()
        return yes_or_no(consistent)

    def satisfiable(self, request: Request, clock: Clock) -> Answer:
        asked = self._class(request.argument)
        return self._reason(clock, lambda reasoner: reasoner.isSatisfiable(asked), yes_or_no)

    def classify(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._classify, lambda _: self._taxonomy())

    def realise(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._realise, lambda _: self._realisation())

    def optimise(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._realise, lambda _: Answer())

    def instances(self, request: Request, clock: Clock) -> Answer:
        asked = self._class(request.argument)
        return self._reason(
            clock,
            lambda reasoner: reasoner.getInstances(asked, False),
            lambda nodes: rows.individuals(_names(nodes.getFlattened())),
        )

    def query(self, request: Request, clock: Clock) -> Answer:
        def work(reasoner: Any) -> Any:
            if self._model is None:
                self._model = self._sparql.bind(reasoner.getKB())
            return self._sparql.run(request.argument, self._model)

        return self._reason(clock, work, self._sparql.read)

    def retrieve(self, request: Request, clock: Clock) -> Answer:
        detail = json.loads(request.detail)
        asked = expression(self._ontology.getOWLOntologyManager().getOWLDataFactory(), detail["of"])

        def read(nodes: Any) -> Answer:
            found = [[rows.iri(name)] for name in _names(nodes.getFlattened())]
            return (
                yes_or_no(bool(found)) if detail["ask"] else rows.table([detail["variable"]], found)
            )

        return self._reason(clock, lambda reasoner: reasoner.getInstances(asked, False), read)

    def _taxonomy(self) -> Answer:
        reasoner = self._reasoner
        unsatisfiable = _names(reasoner.getUnsatisfiableClasses().getEntities())
        superclasses = {name: [NOTHING] for name in unsatisfiable}
        for entity in self._ontology.getClassesInSignature().toArray():
            if (name := iri_of(entity)) not in superclasses:
                superclasses[name] = [
                    *_names(reasoner.getSuperClasses(entity, True).getFlattened()),
                    *_names(reasoner.getEquivalentClasses(entity).getEntities()),
                ]
        return taxonomy(superclasses)

    def _realisation(self) -> Answer:
        return rows.realisation(
            {
                iri_of(each): _names(self._reasoner.getTypes(each, False).getFlattened())
                for each in self._ontology.getIndividualsInSignature().toArray()
            }
        )


def _names(entities: Any) -> list[str]:
    return [iri_of(entity) for entity in entities.toArray()]
