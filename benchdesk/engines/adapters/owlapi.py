"""Every OWL API reasoner, on the old API or the new.

Loading is parsing. The reasoner is created by the first step that needs it, on that step's clock:
HermiT does much of its work in the constructor, and others in their first call.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import jpype

from benchdesk.answers import rows
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.answers.taxonomy import NOTHING, taxonomy
from benchdesk.engines import factories
from benchdesk.engines.adapters import jena, matching, owlapi_match
from benchdesk.engines.adapters.expressions import expression
from benchdesk.engines.adapters.java import JavaAdapter, java
from benchdesk.engines.adapters.partial import Gaps, MonitoredGaps, ProfileGaps
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs import jvm
from benchdesk.inputs.owlapi import OwlApi, api, iri_of, refuse_empty, refuse_guesses
from benchdesk.process.clock import Clock
from benchdesk.process.serve import scratch
from benchdesk.units import counted

_SAYS_NOTHING = {"org", "com", "net", "semanticweb", "owlapi", "owlapiv3", "owl", "reasoner"}


class OwlApiAdapter(JavaAdapter):
    def start(self) -> None:
        super().start()
        self._factory = java(self.options["factory"])()
        if not isinstance(
            self._factory, java("org.semanticweb.owlapi.reasoner.OWLReasonerFactory")
        ):
            raise BenchdeskError(f"{self.options['factory']} is not an OWLReasonerFactory.")
        self._owlapi = OwlApi()
        self._reasoner: Any = None
        self._model: Any = None
        self._gaps: Gaps | None = None
        self._loads: list[Request] = []
        inference = api("reasoner.InferenceType")
        self._hierarchy, self._types = inference.CLASS_HIERARCHY, inference.CLASS_ASSERTIONS
        # JPype takes many milliseconds to wrap a class that it sees for the first time.
        self._ontology: Any = self._owlapi.new_ontology()
        self._create()
        self._version = self._detect_version()
        self._pellet = hasattr(self._reasoner, "getKB")
        if self.options["sparql"] == "pellet":
            self._sparql = jena.PelletQueries()

    def _detect_version(self) -> str:
        """The jar comes first: several reasoners report an older version, or none."""
        words = set(self.options["factory"].lower().split(".")[:-1]) - _SAYS_NOTHING
        if version := jvm.version_of(self._factory.getClass(), words):
            return version
        try:
            found = self._reasoner.getReasonerVersion()
            parts = found.getMajor(), found.getMinor(), found.getPatch(), found.getBuild()
        except (jpype.JException, AttributeError):
            return ""
        return ".".join(map(str, parts)).removesuffix(".0") if any(parts) else ""

    def version(self) -> str:
        return self._version

    def reset(self) -> None:
        self._dispose()
        self._ontology, self._loads = None, []
        super().reset()

    def _create(self) -> Any:
        if self._reasoner is None:
            self._reasoner = self._factory.createReasoner(self._ontology)
        return self._reasoner

    def _dispose(self) -> None:
        if self._reasoner is not None:
            self._reasoner.dispose()
        self._reasoner = self._model = self._gaps = None

    def _doubts(self) -> Gaps:
        if self._gaps is None:
            self._gaps = self._gaps_of(self._reasoner, self._ontology)
        return self._gaps

    def _gaps_of(self, reasoner: Any, ontology: Any) -> Gaps:
        known = factories.family(self.options["factory"]) in factories.EL_FAMILIES
        sort = ProfileGaps if known or self.options["profile"] == "el" else Gaps
        sort = MonitoredGaps if hasattr(reasoner, "checkIsConsistent") else sort
        return sort(reasoner, ontology)

    def stage(self, request: Request, clock: Clock) -> Answer:
        self._loads.append(request)
        return matching.STAGED

    def match(self, request: Request, clock: Clock) -> Answer:
        engine = (self._owlapi, self._factory, self._gaps_of)
        return owlapi_match.match(*engine, self._loads, request, clock)

    def load(self, request: Request, clock: Clock) -> Answer:
        self._dispose()
        self._loads.append(request)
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
            return
        reasoner.precomputeInferences(self._hierarchy)
        # A reasoner may ignore that call, and would then do its work in the untimed read-out.
        if not _precomputed(reasoner, self._hierarchy):
            for each in self._ontology.getClassesInSignature().toArray():
                reasoner.getSuperClasses(each, True)

    def _realise(self, reasoner: Any) -> None:
        if self._pellet:
            reasoner.getKB().realize()
            return
        reasoner.precomputeInferences(self._hierarchy, self._types)
        if not _precomputed(reasoner, self._types):
            for each in self._ontology.getIndividualsInSignature().toArray():
                reasoner.getTypes(each, False)

    def consistency(self, request: Request, clock: Clock) -> Answer:
        with clock:
            consistent = self._create().isConsistent()
        return replace(
            yes_or_no(consistent), doubt=self._doubts().consistency() if consistent else ""
        )

    def satisfiable(self, request: Request, clock: Clock) -> Answer:
        asked = self._class(request.argument)

        def read(holds: bool) -> Answer:
            doubt = self._doubts().satisfiability(asked) if holds else ""
            return replace(yes_or_no(holds), doubt=doubt)

        return self._reason(clock, lambda reasoner: reasoner.isSatisfiable(asked), read)

    def entails(self, request: Request, clock: Clock) -> Answer:
        file = scratch() / "conclusion.ofn"
        file.write_text(request.argument, "utf-8")
        # All at once, since axioms that share an anonymous individual say one thing together.
        asked = self._owlapi.read(str(file), "functional", "The conclusion").getLogicalAxioms()

        def read(holds: bool) -> Answer:
            return replace(
                yes_or_no(holds), doubt="" if holds else self._doubts().entailment(asked)
            )

        try:
            return self._reason(clock, lambda reasoner: reasoner.isEntailed(asked), read)
        except jpype.JException as error:
            if "Unsupported" in type(error).__name__:
                raise UnsupportedError(jvm.explain(error)) from error
            raise

    def classify(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._classify, lambda _: self._taxonomy())

    def realise(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._realise, lambda _: self._realisation())

    def optimise(self, request: Request, clock: Clock) -> Answer:
        return self._reason(clock, self._realise, lambda _: Answer())

    def instances(self, request: Request, clock: Clock) -> Answer:
        return self._instances(clock, self._class(request.argument), rows.individuals)

    def _instances(self, clock: Clock, asked: Any, form: Callable[[list[str]], Answer]) -> Answer:
        def read(nodes: Any) -> Answer:
            answer = form(_names(nodes.getFlattened()))
            proved = answer.value == "true"
            return answer if proved else replace(answer, doubt=self._doubts().instances(asked))

        return self._reason(clock, lambda reasoner: reasoner.getInstances(asked, False), read)

    def query(self, request: Request, clock: Clock) -> Answer:
        def work(reasoner: Any) -> Any:
            if self._model is None:
                self._model = self._sparql.bind(reasoner.getKB())
            return self._sparql.run(request.argument, self._model)

        return self._reason(clock, work, self._sparql.read)

    def retrieve(self, request: Request, clock: Clock) -> Answer:
        detail = json.loads(request.detail)
        asked = expression(self._ontology.getOWLOntologyManager().getOWLDataFactory(), detail["of"])

        def form(names: list[str]) -> Answer:
            if detail["ask"]:
                return yes_or_no(bool(names))
            return rows.table([detail["variable"]], ([rows.iri(name)] for name in names))

        answer = self._instances(clock, asked, form)
        if answer.value in ("true", "inconsistent"):
            return answer
        anonymous = getattr(self._ontology, "getAnonymousIndividuals", None)  # late OWL API 3 on
        if (anonymous or self._ontology.getReferencedAnonymousIndividuals)().isEmpty():
            return answer
        return replace(answer, doubt="Instance retrieval leaves out anonymous individuals.")

    def _taxonomy(self) -> Answer:
        reasoner = self._reasoner
        unsatisfiable = _names(reasoner.getUnsatisfiableClasses().getEntities())
        superclasses = {name: [NOTHING] for name in unsatisfiable}
        for entity in self._ontology.getClassesInSignature().toArray():
            if (name := iri_of(entity)) not in superclasses:
                superclasses[name] = _names(reasoner.getSuperClasses(entity, True).getFlattened())
                if (same := reasoner.getEquivalentClasses(entity)).getSize() > 1:
                    superclasses[name] += _names(same.getEntities())
        return replace(taxonomy(superclasses), doubt=self._doubts().taxonomy())

    def _realisation(self) -> Answer:
        types = {
            iri_of(each): _names(self._reasoner.getTypes(each, False).getFlattened())
            for each in self._ontology.getIndividualsInSignature().toArray()
        }
        return replace(rows.realisation(types), doubt=self._doubts().realisation())


def _precomputed(reasoner: Any, inference: Any) -> bool:
    try:
        return bool(reasoner.isPrecomputed(inference))
    except jpype.JException:  # jcel does not have the method
        return False


def _names(entities: Any) -> list[str]:
    array = entities.toArray()  # JPype's iterator over it is written in Python, and slower
    return [iri_of(array[place]) for place in range(len(array))]
