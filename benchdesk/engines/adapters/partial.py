"""Whether a reasoner for OWL 2 EL may have missed something.

Such reasoners skip what they do not support and answer all the same. What they find does hold, so
only an answer that rests on finding nothing more is in doubt. All of this is asked off the clock.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

# The part of the profile that old ELK has in full. It lacks ranges, data, keys and more of EL, so
# the OWL API's profile check would pass ontologies on which it is incomplete.
_SUPPORTED = {
    *("SubClassOf", "EquivalentClasses", "DisjointClasses", "ObjectPropertyDomain"),
    *("SubObjectPropertyOf", "ObjectPropertyChain", "EquivalentObjectProperties"),
    *("TransitiveObjectProperty", "ClassAssertion", "ObjectPropertyAssertion"),
    *("ObjectIntersectionOf", "ObjectSomeValuesFrom"),
    "ObjectHasValue",  # a safe use of nominals, as in a property assertion
}
# In functional syntax, which every version of the OWL API prints. IRIs and texts are passed over.
_CONSTRUCT = re.compile(r"""<[^>]*>|"(?:[^"\\]|\\.)*"|(\w+(?=\()|owl:\w+Property|_:)""")


class Gaps:
    """Each method gives the reason to doubt one sort of answer. A complete reasoner has none."""

    def __init__(self, reasoner: Any, ontology: Any) -> None:
        self._reasoner, self._ontology = reasoner, ontology

    def consistency(self) -> str:
        return ""

    def satisfiability(self, asked: Any) -> str:
        return self.consistency()

    def instances(self, asked: Any) -> str:
        return self.consistency()

    def entailment(self, asked: Any) -> str:
        return self.consistency()

    def taxonomy(self) -> str:
        return self.consistency()

    def realisation(self) -> str:
        return self.consistency()


class MonitoredGaps(Gaps):
    """ELK 0.6 keeps track of them itself."""

    def consistency(self) -> str:
        return self._verdict(self._reasoner.checkIsConsistent())

    def satisfiability(self, asked: Any) -> str:
        return self._verdict(self._reasoner.checkSatisfiability(asked))

    def instances(self, asked: Any) -> str:
        return self._verdict(self._reasoner.computeInstances(asked, False))

    def entailment(self, asked: Any) -> str:
        return "".join({self._verdict(self._reasoner.checkEntailment(each)) for each in asked})

    def taxonomy(self) -> str:
        return self._verdict(self._reasoner.getInternalReasoner().getTaxonomyQuietly())

    def realisation(self) -> str:
        return self._verdict(self._reasoner.getInternalReasoner().getInstanceTaxonomyQuietly())

    @staticmethod
    def _verdict(result: Any) -> str:
        if result.getIncompletenessMonitor().isIncompletenessDetected():
            return "ELK says that this may be incomplete: it does not support all that is used."
        return ""


class ProfileGaps(Gaps):
    def consistency(self) -> str:
        return self._in_ontology

    def instances(self, asked: Any) -> str:
        return self._in_ontology or _beyond([asked])

    satisfiability = instances

    def entailment(self, asked: Any) -> str:
        return self._in_ontology or _beyond(asked)

    @cached_property
    def _in_ontology(self) -> str:
        axioms = self._ontology.getLogicalAxioms().toArray()
        return _beyond(axiom.getAxiomWithoutAnnotations() for axiom in axioms)


def _beyond(things: Iterable[Any]) -> str:
    for thing in things:
        for name in _CONSTRUCT.findall(str(thing.toString())):
            if name and name not in _SUPPORTED:
                what = "anonymous individuals" if name == "_:" else name
                return f"This may be incomplete: a reasoner for EL may skip {what}."
    return ""
