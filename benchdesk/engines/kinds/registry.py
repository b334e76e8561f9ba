"""Every kind of engine: ours, and those that other packages add."""

import sys
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from benchdesk.engines import kinds
from benchdesk.engines.model import EngineKind

ENTRY_POINTS = "benchdesk.engine_kinds"


def _gather() -> dict[str, EngineKind]:
    """A module of this package lists its kinds in `DECLARED`; an entry point names one kind."""
    found: dict[str, EngineKind] = {}
    for module in iter_modules(kinds.__path__, f"{kinds.__name__}."):
        found |= {kind.name: kind for kind in getattr(import_module(module.name), "DECLARED", ())}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            kind = entry.load()
            if not isinstance(kind, EngineKind):
                raise TypeError(f"{entry.value} is not an EngineKind.")
            if found.setdefault(kind.name.lower(), kind) is not kind:
                raise ValueError(f"There is already a kind called {kind.name}.")
        except Exception as error:  # another package's fault must not take the other kinds down
            print(f"The engine kind {entry.name} cannot be loaded: {error}", file=sys.stderr)
    return found


KINDS = _gather()
