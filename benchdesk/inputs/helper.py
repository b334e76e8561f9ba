"""The process that prepares inputs. It is apart so that Stop can end it, JVM and all."""

import contextlib
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchdesk.errors import BenchdeskError, StorageError
from benchdesk.inputs import cache, imports, krss, krss_owl, rdf, snapshot, spellout, syntax
from benchdesk.inputs.preparer import STEADY
from benchdesk.inputs.snapshot import Snapshot
from benchdesk.process.quiet import settle
from benchdesk.process.serve import Message, Send, serve

Made = dict[str, Any]  # `file` and `syntax`


class Helper:
    def __init__(self, steady: bool = False) -> None:
        self._steady = steady
        self._snapshots: dict[tuple[object, ...], Snapshot] = {}
        self._company: list[Snapshot] = []
        self._kinds: dict[str, str] | None = None
        self._company_paths: list[str] = []

    def take(self, path: Path) -> Snapshot:
        key = (path.resolve(), None if self._steady else snapshot.stamp(path))
        if key not in self._snapshots:
            self._snapshots[key] = snapshot.take(path)
        return self._snapshots[key]

    def company(self, paths: list[str]) -> Message:
        """Name the files that will be loaded together."""
        self._company_paths, self._company, self._kinds = paths, [], None
        return {}

    def prepare(self, paths: list[str], syntaxes: list[str], axioms: bool) -> Message:
        """One file with the content of `paths`, for an engine that reads `syntaxes`."""
        sources = [self.take(Path(path)) for path in paths]
        if "krss" in syntaxes and any(source.syntax == "krss" for source in sources):
            return _as_krss(sources)
        in_full = syntax.SPELT_OUT in syntaxes
        syntaxes = ["owlxml" if name == syntax.SPELT_OUT else name for name in syntaxes]
        if axioms:
            kinds = self._company_kinds()
            sources = imports.closure(sources, self.take, self._company)
            if all(source.hollow for source in sources):
                raise BenchdeskError(f"{sources[0].title} holds no OWL axioms.")
            if len(sources) > 1:
                kinds = kinds | self._kinds_in(sources)
            parts = [self._declared(source, kinds) for source in sources]
        else:
            parts = [_standard(source) for source in sources]
        whole = len(parts) == 1 and (sources[0].is_rdf or not sources[0].imports)
        made = parts[0]
        if not whole or made["syntax"] not in syntaxes:
            key = ["convert", [part["file"] for part in parts], syntaxes]
            made = cache.remember(key, lambda file: _convert(parts, sources, syntaxes, file))
        if made["syntax"] == "owlxml" and (in_full or made is not parts[0]):
            made = _spelt_out(made)
        return {"file": made["file"], "syntax": made["syntax"], "sources": _describe(sources)}

    def entities(self, paths: list[str]) -> Message:
        sources = [self.take(Path(path)) for path in paths]
        with contextlib.suppress(BenchdeskError):  # loading reports a missing import
            sources = imports.closure(sources, self.take)
        return {"entities": [entity for source in sources for entity in _entities(source)]}

    def _alone(self, path: str) -> Message:
        self.company([path])
        return self.prepare([path], ["functional", "owlxml", "rdfxml"], True)

    def signature(self, path: str) -> Message:
        from benchdesk.inputs import owlconvert

        prepared = self._alone(path)
        document = prepared["file"], prepared["syntax"], Path(path).name
        key = ["signature", prepared["file"]]
        return cache.remember(key, lambda _: {"entities": owlconvert.entities(document)})

    def describe(self, path: str) -> Message:
        prepared = self._alone(path)
        source = self.take(Path(path))

        def make(_: Path) -> Made:
            from benchdesk.inputs import owlconvert

            return owlconvert.census((prepared["file"], prepared["syntax"], source.title))

        facts = {"syntax": syntax.SYNTAXES[source.syntax].title, "size": source.size}
        facts["imports"] = len(prepared["sources"]) - 1
        facts["hashes"] = {each[0]: each[1] for each in prepared["sources"]}
        return facts | cache.remember(["description", prepared["file"]], make)

    def _company_kinds(self) -> dict[str, str]:
        if self._kinds is None:
            for path in self._company_paths if len(self._company_paths) > 1 else ():
                with contextlib.suppress(BenchdeskError):  # its own load reports it
                    self._company.append(self.take(Path(path)))
            sources = self._company
            with contextlib.suppress(BenchdeskError):
                sources = imports.closure(sources, self.take)
            self._kinds = self._kinds_in(sources)
        return self._kinds

    @staticmethod
    def _kinds_in(sources: list[Snapshot]) -> dict[str, str]:
        """The declarations without which RDF cannot be read as OWL."""
        kinds: dict[str, str] = {}
        for source in sources if any(source.is_rdf for source in sources) else ():
            with contextlib.suppress(BenchdeskError):
                kinds |= {i: kind for i, kind, _ in _entities(source) if kind != "individual"}
        return kinds

    @staticmethod
    def _declared(source: Snapshot, kinds: dict[str, str]) -> Made:
        """The source with the declarations that it leaves to other files.

        Read alone, `:tom :owns :rex` is an annotation, which a reasoner silently ignores.
        """
        if not source.is_rdf or not (kinds or source.imports):
            return _standard(source)
        own = {iri for iri, kind, _ in _entities(source) if kind != "individual"}
        foreign = {iri: kind for iri, kind in kinds.items() if iri not in own}

        def make(file: Path) -> Made:
            changed = rdf.declare(source.file, source.syntax, file, foreign) or source.imports
            return {"syntax": "rdfxml"} if changed else {}

        made = cache.remember(["declare", source.file, sorted(foreign.items())], make)
        return made or asdict(source)


def _as_krss(sources: list[Snapshot]) -> Message:
    """The last file alone: an engine that reads KRSS adds it to those before."""
    title = next(source.title for source in sources if source.syntax == "krss")
    if any(source.syntax != "krss" for source in sources):
        raise BenchdeskError(f"{title} is KRSS, which cannot be loaded together with OWL.")
    return {"file": sources[-1].file, "syntax": "krss", "sources": _describe(sources)}


def _standard(source: Snapshot) -> Made:
    """In a syntax of the OWL 2 standard, so that no engine's own parser decides what it means."""

    def make(file: Path) -> Made:
        if source.syntax == "krss":
            text = krss_owl.to_functional(Path(source.file).read_text("utf-8"), source.title)
        else:
            from benchdesk.inputs import owlconvert

            owlconvert.convert([(source.file, source.syntax, source.title)], file, ["functional"])
            text = snapshot.tidy_functional(
                file.read_text("utf-8"), "http://purl.obolibrary.org/obo/"
            )
        file.write_text(text, "utf-8")
        return {"syntax": "functional"}

    if source.syntax not in ("krss", "obo"):
        return asdict(source)
    return cache.remember(["standard", source.file], make)


def _spelt_out(part: Made) -> Made:
    def make(file: Path) -> Made:
        spellout.spell_out(part["file"], file)
        return {"syntax": "owlxml"}

    return cache.remember(["in full", part["file"]], make)


def _convert(parts: list[Made], sources: list[Snapshot], syntaxes: list[str], file: Path) -> Made:
    rdf_syntaxes = [name for name in syntaxes if syntax.SYNTAXES[name].rdf]
    if len(parts) == 1 and sources[0].is_rdf and rdf_syntaxes:
        return rdf.convert(parts[0]["file"], parts[0]["syntax"], file, rdf_syntaxes[0])
    from benchdesk.inputs import owlconvert

    documents = []
    for part, source in zip(parts, sources, strict=True):
        # The OWL API's own Turtle parser predates the standard.
        readable = _as_rdfxml(part) if part["syntax"] in ("turtle", "ntriples") else part
        documents.append((readable["file"], readable["syntax"], source.title))
    return {"syntax": owlconvert.convert(documents, file, syntaxes)}


def _as_rdfxml(part: Made) -> Made:
    key = ["rdfxml", part["file"]]
    return cache.remember(key, lambda file: rdf.convert(part["file"], part["syntax"], file))


def _entities(source: Snapshot) -> list[tuple[str, str, str]]:
    def make(_: Path) -> Made:
        if source.is_rdf:
            return {"entities": rdf.entities(source.file, source.syntax)}
        try:
            part = _standard(source)
        except BenchdeskError:
            if source.syntax != "krss":
                raise
            # It has forms that only Racer reads.
            names = krss.class_names(Path(source.file).read_text("utf-8"), source.title)
            found = (krss.iri(name.strip("|"), barred="|" in name) for name in sorted(names))
            return {"entities": [(iri, "class", "") for iri in found]}
        from benchdesk.inputs import owlconvert

        return {"entities": owlconvert.entities((part["file"], part["syntax"], source.title))}

    return list(cache.remember(["entities", source.file], make)["entities"])


def _describe(sources: list[Snapshot]) -> list[list[object]]:
    return [[source.original, source.sha256, source.size, source.syntax] for source in sources]


def main() -> None:
    helper = Helper(STEADY in sys.argv)
    cache.prune()

    def handle(request: Message, _: Send) -> Message:
        began = time.process_time()
        try:
            return dict(getattr(helper, request.pop("do"))(**request))
        except StorageError as error:
            return {"storage": str(error)}
        except BenchdeskError as error:
            return {"error": str(error), "import": getattr(error, "iri", "")}
        finally:
            if "jpype" in sys.modules and time.process_time() - began > 0.005:
                settle()

    serve(handle)
