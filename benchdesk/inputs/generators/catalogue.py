"""What BSBM's products are made of: words, the tree of types, and the features of each type."""

import math
from random import Random
from typing import NamedTuple

INSTANCES = "http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/"
_SYLLABLES = [c + v + e for c in "bdfghklmnprstvz" for v in "aeiou" for e in ("", "", "n", "r")]
_WORDS = 90_000


class Words:
    """Made-up ones, about as many and as long as those of a dictionary."""

    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._words = [
            "".join(chance.choices(_SYLLABLES, k=chance.randint(2, 5))) for _ in range(_WORDS)
        ]

    def some(self, least: int, most: int) -> str:
        return " ".join(self._chance.choices(self._words, k=self._chance.randint(least, most)))


class ProductType(NamedTuple):
    iri: str
    parent: "ProductType | None"
    features: range  # the numbers of its own

    @property
    def lineage(self) -> "list[ProductType]":
        """Itself first, the root last."""
        return [self, *(self.parent.lineage if self.parent else ())]

    @property
    def all_features(self) -> list[int]:
        return [feature for each in self.lineage for feature in each.features]


class Product(NamedTuple):
    iri: str
    leaf: ProductType
    features: tuple[int, ...]
    numbers: tuple[int, ...]  # the three numeric properties that every product has


def feature_iri(number: int) -> str:
    return f"<{INSTANCES}ProductFeature{number}>"


def _rounded(value: float) -> int:
    return math.floor(value + 0.5)


def type_tree(products: int, chance: Random) -> list[list[ProductType]]:
    """Level by level, from the root to the leaves."""
    size = math.log10(max(products, 10))
    depth = _rounded(size / 2) + 1
    widths = [2 * _rounded(size), *[8] * (depth - 2), (2, 4, 8)[_rounded(1.5 * size + 1) % 3]]
    shares = depth * (depth + 1) // 2 - 1
    levels = [[ProductType(f"<{INSTANCES}ProductType1>", None, range(0))]]
    types, features = 1, 1
    for level, width in enumerate(widths, 1):
        weight, made = min(level + 1, depth), []
        for parent in (each for each in levels[-1] for _ in range(width)):
            count = chance.randint(35 * weight // shares, 75 * weight // shares)
            types, own = types + 1, range(features, features + count)
            made.append(ProductType(f"<{INSTANCES}ProductType{types}>", parent, own))
            features += count
        levels.append(made)
    return levels
