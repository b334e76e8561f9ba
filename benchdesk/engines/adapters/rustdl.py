"""rustdl. It keeps nothing between calls: each one reads the file again."""

import os
import warnings
from dataclasses import replace
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import rustdl

from benchdesk.answers import matches, rows
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.answers.taxonomy import NOTHING, THING, closure, taxonomy
from benchdesk.engines.adapters import matching
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError, UnsupportedError
from benchdesk.inputs import axioms, descriptions
from benchdesk.process.clock import Clock
from benchdesk.process.serve import scratch

# At each of these limits rustdl gives up and answers as if it had finished: after ten seconds,
# for one, it calls any ontology consistent. Our own time limit takes their place.
_NO_CUT_OFFS = {
    "RUSTDL_CONSISTENCY_FALLBACK_MS": str(10**10),
    "RUSTDL_CLASSIFY_INCONSISTENCY_MS": "0",
    "RUSTDL_REALIZE_PAIR_TIMEOUT_MS": "0",
    "RUSTDL_MAX_NODES": "0",
}
_COMPILED = tuple(EXTENSION_SUFFIXES)
_REREADS = "rustdl has no load of its own: its other times include reading the file."


class RustdlAdapter(Adapter):
    def start(self) -> None:
        _refuse_fixed_cut_offs()
        for name in [name for name in os.environ if name.startswith("RUSTDL_")]:
            del os.environ[name]
        os.environ.update(_NO_CUT_OFFS)
        warnings.simplefilter("ignore")  # the same facts are read from the result
        self._file = self._dropped = ""
        self._facts: dict[str, Answer] = {}

    def version(self) -> str:
        return rustdl.__version__

    def load(self, request: Request, clock: Clock) -> Answer:
        self._file, self._dropped = request.argument, _dropped(request.argument)
        return Answer(note=_REREADS)

    stage = load

    def match(self, request: Request, clock: Clock) -> Answer:
        """Each call reads the file again, so all questions become classes, classified at once."""
        described = descriptions.carried(request.argument) | descriptions.carried(request.detail)
        pairs = matching.pairs(described)
        probes = matching.probes(pairs)
        added: list[axioms.Term] = [*axioms.parse(request.argument)]
        for question, probe in probes.items():
            one, other = described[question.one], described[question.other]
            other = ("ObjectComplementOf", other) if question.outside else other
            added.append(("SubClassOf", f"<{probe}>", ("ObjectIntersectionOf", one, other)))
        file, loaded = scratch() / "match.ofn", Path(self._file).read_text("utf-8")
        lines = [loaded.rpartition(")")[0], *map(axioms.write, added), ")"]
        file.write_text("\n".join(lines), "utf-8")
        with clock:
            result = _classification(str(file))
        if result.inconsistent:
            return INCONSISTENT
        empty = set(result.unsatisfiable)
        found = matches.degrees(pairs, lambda asked: (probes[q] not in empty for q in asked))
        answer = matching.answer(found, doubt=_dropped(str(file)) or _gaps(result))
        return replace(answer, note="rustdl does all four phases in one call.")

    def consistency(self, request: Request, clock: Clock) -> Answer:
        with clock:
            consistent = rustdl.is_consistent(self._file)
        return self._qualified(yes_or_no(consistent))

    def satisfiable(self, request: Request, clock: Clock) -> Answer:
        _refuse_built_in(request.argument)
        with clock:
            satisfiable = rustdl.is_class_satisfiable(self._file, request.argument)
        if not satisfiable and not rustdl.is_consistent(self._file):
            return INCONSISTENT
        return self._qualified(yes_or_no(satisfiable))

    def entails(self, request: Request, clock: Clock) -> Answer:
        calls = {"SubClassOf": rustdl.is_subclass_of, "ClassAssertion": rustdl.is_instance_of}
        asked = []
        for name, *parts in filter(axioms.is_logical, axioms.parse(request.argument)):
            if name not in calls or not all(isinstance(p, str) and p[0] == "<" for p in parts):
                raise UnsupportedError("rustdl decides only subclasses and types between names.")
            asked.append((calls[str(name)], [str(part)[1:-1] for part in parts]))
        try:
            with clock:
                holds = all(call(self._file, *names) for call, names in asked)
        except rustdl.UnknownClassError as error:
            raise UnsupportedError("rustdl takes only the ontology's own names.") from error
        if holds and not rustdl.is_consistent(self._file):
            return INCONSISTENT
        return self._qualified(yes_or_no(holds))

    def classify(self, request: Request, clock: Clock) -> Answer:
        with clock:
            result = _classification(self._file)
        return self._taxonomy(result)

    def instances(self, request: Request, clock: Clock) -> Answer:
        _refuse_built_in(request.argument)
        try:
            with clock:
                names = rustdl.instances_of(self._file, request.argument)
        except rustdl.RustdlError:
            if rustdl.is_consistent(self._file):
                raise
            return INCONSISTENT
        return self._qualified(rows.individuals(names))

    def realise(self, request: Request, clock: Clock) -> Answer:
        try:
            with clock:
                direct = rustdl.realize(self._file)
        except rustdl.RustdlError:
            if rustdl.is_consistent(self._file):
                raise
            return INCONSISTENT
        if self._file not in self._facts:
            self._facts = {self._file: self._taxonomy(_classification(self._file))}
        hierarchy = self._facts[self._file]
        if hierarchy.body is None:
            return INCONSISTENT
        above = closure(hierarchy.body)
        types = {
            individual: set().union(*(above.get(name, {name}) for name in names))
            for individual, names in direct.items()
        }
        return self._qualified(rows.realisation(types), hierarchy.doubt)

    def _taxonomy(self, result: rustdl.Classification) -> Answer:
        if result.inconsistent:
            return INCONSISTENT
        superclasses = {name: [NOTHING] for name in result.unsatisfiable}
        for name in result.classes:
            if name not in superclasses:
                superclasses[name] = result.direct_subsumers(name) + result.equivalent_classes(name)
        return self._qualified(taxonomy(superclasses), _gaps(result))

    def _qualified(self, answer: Answer, doubt: str = "") -> Answer:
        return Answer(answer.value, answer.count, answer.body, self._dropped or doubt)


def _classification(file: str) -> rustdl.Classification:
    return rustdl.classify(file, per_pair_timeout_ms=0, global_timeout_ms=0)


def _dropped(file: str) -> str:
    dropped = rustdl.dropped_axioms(file)
    listed = ", ".join(f"{count} × {kind}" for kind, count in sorted(dropped.items()))
    return f"rustdl ignores axioms of this ontology: {listed}." if dropped else ""


def _gaps(result: rustdl.Classification) -> str:
    gaps = ("wedge_hierarchy_blind", "wedge_clauses_refused")
    complete = result.complete and not any(getattr(result, gap, False) for gap in gaps)
    return "" if complete else "rustdl says that it may have missed subsumptions."


def _refuse_fixed_cut_offs() -> None:
    """rustdl ignores a switch that it does not know, so each is looked for in its compiled code."""
    modules = Path(rustdl.__file__).parent.iterdir()
    code = b"".join(each.read_bytes() for each in modules if each.name.endswith(_COMPILED))
    lacking = [name for name in _NO_CUT_OFFS if name.encode() not in code]
    if lacking:
        raise BenchdeskError(
            f"rustdl {rustdl.__version__} may give up and answer as if it had finished: it lacks "
            f"{', '.join(lacking)}, with which that is switched off. Use a later version."
        )


def _refuse_built_in(iri: str) -> None:
    if iri in (THING, NOTHING):
        raise UnsupportedError("rustdl takes only the ontology's own classes.")
