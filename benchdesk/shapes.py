"""Whether what was read from a file has the types that the code relies on."""

from collections.abc import Callable
from types import UnionType
from typing import Any

# A type or a union of types. Or [shape] for a list, (shape, ...) for a list of just those,
# {name: shape} for a mapping that has at least those, or a test.
Shape = type | UnionType | list[Any] | tuple[Any, ...] | dict[str, Any] | Callable[[Any], bool]


def fits(value: Any, shape: Shape) -> bool:
    if isinstance(shape, type | UnionType):
        return isinstance(value, shape)
    if isinstance(shape, list):
        if isinstance(value, list) and isinstance(shape[0], type):  # for speed
            return set(map(type, value)) <= {shape[0]}
        return isinstance(value, list) and all(fits(each, shape[0]) for each in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(fits(value.get(n), s) for n, s in shape.items())
    return shape(value)


def number(value: Any) -> bool:
    """One that can be calculated with."""
    return isinstance(value, int | float) and abs(value) < 1e30


def optional(shape: Shape) -> Shape:
    return lambda value: value is None or fits(value, shape)


def by_name(shape: Shape) -> Shape:
    """A mapping with any keys."""
    return lambda value: isinstance(value, dict) and all(fits(v, shape) for v in value.values())
