"""BSBM's query mixes, with parameters that are drawn again until the query has an answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

from benchdesk.inputs.generators import bsbm, templates
from benchdesk.inputs.generators.catalogue import INSTANCES, Product, ProductType, feature_iri

Parameters = dict[str, str]
ORDERS = {
    "bsbm": (1, 2, 2, 3, 2, 2, 4, 2, 2, 5, 7, 7, 5, 7, 7, 8, 9, 9, 8, 9, 9, 10, 10, 11, 12),
    "bsbm-bi": (1, 3, 2, 2, 4, 5, 5, 6, 5, 6, 6, 7, 8, 7, 6),
}
_TRIES = 20_000
_MONTH = 28


def mix(name: str, market: bsbm.Market) -> dict[str, str]:
    """The queries in order, by a name such as `03-q2`. `market` must have been generated."""
    texts = templates.queries(name)
    drawer = (_Explore if name == "bsbm" else _Intelligence)(market)
    return {
        f"{place:02}-q{number}": _filled(texts[f"q{number}"], getattr(drawer, f"q{number}")())
        for place, number in enumerate(ORDERS[name], 1)
    }


def _filled(text: str, parameters: Parameters) -> str:
    known = parameters | {"today": bsbm.midnight(0)}
    return re.sub(r"%(\w+)%", lambda match: known[match[1]], text)


class _Drawer:
    def __init__(self, market: bsbm.Market) -> None:
        self._market, self._chance = market, Random(f"mix/{market.seed}/{market.size}")
        self._of_type: dict[str, list[Product]] = defaultdict(list)
        for product in market.products:
            for each in product.leaf.lineage:
                self._of_type[each.iri].append(product)

    @staticmethod
    def _until(draw: Callable[[], tuple[Parameters, bool]]) -> Parameters:
        """If the data is too small for any draw to have an answer, the last will do."""
        for _ in range(_TRIES):
            parameters, answered = draw()
            if answered:
                break
        return parameters

    def _product_where(self, alike: Callable[[Product, Product], bool]) -> Parameters:
        """One that shares a feature with another which is `alike`."""

        def draw() -> tuple[Parameters, bool]:
            one = self._chance.choice(self._market.products)
            features = set(one.features)
            return {"product": one.iri}, any(
                other is not one and alike(one, other) and not features.isdisjoint(other.features)
                for other in self._of_type[one.leaf.lineage[-2].iri]
            )

        return self._until(draw)


class _Explore(_Drawer):
    def _search(
        self, matches: Callable[[list[bool], tuple[int, ...], list[int]], bool], least: int = 1
    ) -> Parameters:
        """`matches` gets which of three features a product has, its numbers, and two bounds."""

        def draw(level: list[ProductType]) -> tuple[Parameters, bool]:
            kind = self._chance.choice(level)
            features = self._chance.sample(kind.all_features, 3)
            bounds = [self._chance.randint(1, 500) for _ in range(2)]
            drawn = {f"feature{n}": feature_iri(each) for n, each in enumerate(features, 1)}
            drawn |= {"type": kind.iri, "bound1": str(bounds[0]), "bound2": str(bounds[1])}
            return drawn, least <= sum(
                matches([feature in each.features for feature in features], each.numbers, bounds)
                for each in self._of_type[kind.iri]
            )

        # In a small data set no leaf may have enough products, so inner types get a turn at last.
        levels = iter([self._market.levels[-1]] * (_TRIES // 2))
        return self._until(lambda: draw(next(levels, self._market.levels[1])))

    def q1(self) -> Parameters:
        return self._search(lambda has, n, bound: has[0] and has[1] and n[0] > bound[0])

    def q2(self) -> Parameters:
        return {"product": self._market.product_iri(self._chance.randrange(self._market.size))}

    q7 = q2

    def q3(self) -> Parameters:
        return self._search(
            lambda has, n, bound: has[0] and not has[1] and n[0] > bound[0] and n[2] < bound[1]
        )

    def q4(self) -> Parameters:
        def matches(has: list[bool], n: tuple[int, ...], bound: list[int]) -> bool:
            return has[0] and ((has[1] and n[0] > bound[0]) or (has[2] and n[1] > bound[1]))

        return self._search(matches, 6)  # it skips five

    def q5(self) -> Parameters:
        return self._product_where(
            lambda one, other: (
                abs(one.numbers[0] - other.numbers[0]) < 120
                and abs(one.numbers[1] - other.numbers[1]) < 170
            )
        )

    def q8(self) -> Parameters:
        reviews = self._market.reviews
        english = [each for each in reviews if each.country in ("US", "GB")]
        review = self._chance.choice(english or reviews)
        return {"product": self._market.product_iri(review.product)}

    def q9(self) -> Parameters:
        return {"review": self._chance.choice(self._market.reviews).iri}

    def q10(self) -> Parameters:
        """BSBM asks for the US, where a data set with few vendors may have none."""
        quick = [each for each in self._market.offers if each.valid and each.days <= 3]
        offer = self._chance.choice([each for each in quick if each.country == "US"] or quick)
        product = self._market.product_iri(offer.product)
        return {"product": product, "country": bsbm.country_iri(offer.country)}

    def q11(self) -> Parameters:
        return {"offer": self._chance.choice(self._market.offers).iri}

    q12 = q11


class _Intelligence(_Drawer):
    def _type(self, levels: Iterable[list[ProductType]]) -> ProductType:
        """Every level is as likely as any other."""
        stocked = ([t for t in level if len(self._of_type[t.iri]) > 2] for level in levels)
        return self._chance.choice(self._chance.choice([each for each in stocked if each]))

    def q1(self) -> Parameters:
        review = self._chance.choice(self._market.reviews)
        made_in = self._market.producer_countries[self._market.producer_of(review.product) - 1]
        return {"country": bsbm.country_iri(made_in), "country2": bsbm.country_iri(review.country)}

    def q2(self) -> Parameters:
        return self._product_where(lambda one, other: True)

    def q3(self) -> Parameters:
        def draw() -> tuple[Parameters, bool]:
            first = self._chance.randrange(2 * _MONTH, 365)
            earlier, later = (
                {each.product for each in self._market.reviews if age >= each.age > age - _MONTH}
                for age in (first, first - _MONTH)
            )
            days = {f"day{n + 1}": bsbm.day(first - n * _MONTH) for n in range(3)}
            return days, not earlier.isdisjoint(later)

        return self._until(draw)

    def q4(self) -> Parameters:
        return {"type": self._type(self._market.levels[1:]).iri}

    q5 = q4

    def q6(self) -> Parameters:
        ratings: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for each in self._market.reviews:
            ratings[self._market.producer_of(each.product)][each.reviewer] += each.ratings

        def stands_out(given: list[list[int]], percent: int) -> bool:
            points, count = sum(map(sum, given)), sum(map(len, given))
            return any(100 * sum(each) * count > percent * points * len(each) for each in given)

        # With few producers, everyone rates each too often to be half as high again as the rest.
        for percent in range(150, 90, -10):
            if fit := [n for n, by in ratings.items() if stands_out(list(by.values()), percent)]:
                break
        number = self._chance.choice(fit)
        producer = f"<{INSTANCES}dataFromProducer{number}/Producer{number}>"
        return {"producer": producer, "percent": str(percent)}

    def q7(self) -> Parameters:
        products = self._market.products
        sold = {
            code: {products[n].iri for n in each} for code, each in self._market.sold_in.items()
        }
        offered = set[str]().union(*sold.values())

        def draw() -> tuple[Parameters, bool]:
            kind, country = self._type(self._market.levels), self._chance.choice(list(sold))
            stock = [each.iri for each in self._of_type[kind.iri] if each.iri in offered]
            # Enough for some to be among the thousand that are offered most.
            answered = sum(each not in sold[country] for each in stock) > len(stock) / 5
            return {"type": kind.iri, "country": bsbm.country_iri(country)}, answered

        return self._until(draw)

    def q8(self) -> Parameters:
        return {"type": self._type(self._market.levels).iri}
