"""The one exception that is the user's business, and the help that goes with it."""

from collections.abc import Iterable
from difflib import get_close_matches


class BenchdeskError(Exception):
    """A bad benchmark, input or call. The message names the place and the cause."""


class StorageError(BenchdeskError):
    """A file cannot be written. That is no engine's doing, so it is never a measurement."""


class UnsupportedError(Exception):
    """An engine cannot do something, for the reason given."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` most likely is a slip for."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None
