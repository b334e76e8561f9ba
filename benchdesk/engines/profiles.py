"""How much of OWL 2 an engine is built for."""

from pathlib import Path

from benchdesk.engines import reasoner_dat
from benchdesk.engines.factories import EL_FAMILIES
from benchdesk.engines.model import Engine


def is_for_el(engine: Engine) -> bool:
    """By its own setting, or else by its `reasoner.dat`, or else by its family."""
    said = engine.get("profile")
    if said == "auto" and engine.values.get("reasoner-dat"):
        said = reasoner_dat.read(Path(engine.get("reasoner-dat"))).values.get("profile", said)
    return engine.family in EL_FAMILIES if said == "auto" else bool(said == "el")
