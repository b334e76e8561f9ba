"""Which of a data set's editions of an ontology an engine is given."""

from pathlib import Path

from benchdesk.engines.model import Engine
from benchdesk.inputs.preparer import Prepared, Source
from benchdesk.inputs.syntax import READ_ERRORS, SPELT_OUT, SYNTAXES, unreadable
from benchdesk.paths import remembered_sha256
from benchdesk.plan import datasets
from benchdesk.plan.expand import Action

# benchdesk writes none of these, and their parsers disagree on names. So only a program that asks
# for one gets it, and as it is.
AS_THEY_ARE = ("obo", "krss", "krss2", "dl")


def chosen(action: Action, engine: Engine) -> str:
    """That in the engine's best syntax, or else the one that is to be converted."""
    if not action.editions:
        return action.argument
    there = {datasets.syntax_of(edition): edition for edition in action.editions}
    wanted = ("owlxml" if name == SPELT_OUT else name for name in engine.abilities.syntaxes)
    usable = (name for name in wanted if name not in AS_THEY_ARE or engine.kind.name == "program")
    return next((there[name] for name in usable if name in there), action.argument)


def as_it_is(action: Action, engine: Engine) -> Prepared | None:
    if not action.editions or engine.kind.name != "program":
        return None
    syntax = datasets.syntax_of(file := chosen(action, engine))
    wanted = syntax in AS_THEY_ARE and syntax in engine.abilities.syntaxes
    return Prepared(file, syntax, ()) if wanted else None


def writable(engine: Engine) -> list[str]:
    """Its syntaxes, without those that only a data set can supply."""
    return [name for name in engine.abilities.syntaxes if name in (*SYNTAXES, SPELT_OUT)]


def sources(action: Action) -> list[Source]:
    """All the editions, so that a question is the same one whichever engine is asked."""
    found = []
    for edition in action.editions:
        path = Path(edition).resolve()
        try:
            status = path.stat()
            sha256 = remembered_sha256(path, status.st_mtime_ns, status.st_size)
        except READ_ERRORS as error:
            raise unreadable(path, error) from error
        found.append(Source(str(path), sha256, status.st_size, datasets.syntax_of(edition)))
    return found
