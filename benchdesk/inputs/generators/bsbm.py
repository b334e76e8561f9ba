"""Products, offers and reviews after the profile of the Berlin SPARQL Benchmark."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import NamedTuple

from benchdesk.answers.rows import XSD
from benchdesk.inputs.generators.catalogue import (
    INSTANCES,
    Product,
    Words,
    feature_iri,
    type_tree,
)
from benchdesk.inputs.rdf import RDF, RDFS

BSBM = "http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/vocabulary/"
TODAY = date(2008, 6, 20)
_DC, _FOAF = "http://purl.org/dc/elements/1.1/", "http://xmlns.com/foaf/0.1/"
_REV = "http://purl.org/stuff/rev#"
# Each with its language.
COUNTRIES = {"US": "en", "GB": "en", "JP": "ja", "CN": "zh", "DE": "de"}
COUNTRIES |= {"FR": "fr", "ES": "es", "RU": "ru", "KR": "ko", "AT": "de"}
_COUNTRY_SHARES = (40, 10, 10, 10, 5, 5, 5, 5, 5, 5)
# How likely the properties 4, 5 and 6 are, in each fifth of the products.
_OPTIONAL = ((1, 1, 0), (1, 1, 0), (0.5, 0.25, 0), (0, 0.25, 0.5), (0, 0.25, 0.5))
_KEPT = 20_000  # of each sort, for the queries; so memory does not grow with the scale

Said = list[tuple[str, str]]  # properties, each with a value as N-Triples has it


class Offer(NamedTuple):
    iri: str
    product: int
    country: str  # the vendor's
    days: int  # to deliver
    valid: bool  # after today


class Review(NamedTuple):
    iri: str
    product: int
    reviewer: str
    country: str  # the reviewer's
    age: int  # in days
    ratings: tuple[int, ...]


def country_iri(code: str) -> str:
    return f"<http://downlode.org/rdf/iso-3166/countries#{code}>"


@cache
def day(age: int) -> str:
    return f'"{TODAY - timedelta(age)}"^^<{XSD}date>'


@cache
def midnight(age: int) -> str:
    return f'"{TODAY - timedelta(age)}T00:00:00"^^<{XSD}dateTime>'


def _integer(number: int) -> str:
    return f'"{number}"^^<{XSD}integer>'


def _about(subject: str, kind: str, publisher: str, age: int, said: Said) -> str:
    every = ((f"{RDF}type", f"<{kind}>"), *said, (f"{_DC}publisher", publisher))
    lines = "".join([f"{subject} <{link}> {value} .\n" for link, value in every])
    return f"{lines}{subject} <{_DC}date> {day(age)} .\n"


class Market:
    """One data set. Once it has been generated, it knows the first of its things of each sort."""

    def __init__(self, size: int, seed: int) -> None:
        """`size` is the number of products."""
        self.size, self.seed = size, seed
        self._chance = Random(f"bsbm/{seed}/{size}")
        self._words = Words(self._chance)
        self.levels = type_tree(size, self._chance)
        self.products: list[Product] = []
        self.offers: list[Offer] = []
        self.reviews: list[Review] = []
        self.sold_in: dict[str, set[int]] = {each: set() for each in COUNTRIES}  # of `products`
        self.producer_countries: list[str] = []
        self._firsts: list[int] = []  # of each producer's products

    def generate(self) -> Iterator[str]:
        """N-Triples. Call it once."""
        yield from self._types()
        for number, products in self._groups(range(self.size), 50):
            yield from self._producer(number, products)
        for number, offers in self._groups(range(20 * self.size), 2000):
            yield from self._vendor(number, offers)
        people = 0
        for site, hosted in self._groups(range(10 * self.size), 10_000):
            for _, reviews in self._groups(hosted, 20):
                people += 1
                yield from self._reviewer(site, people, reviews)

    def producer_of(self, product: int) -> int:
        """Products are counted from 0 here, and from 1 in IRIs."""
        return bisect_right(self._firsts, product)

    def product_iri(self, product: int) -> str:
        return f"<{INSTANCES}dataFromProducer{self.producer_of(product)}/Product{product + 1}>"

    def _groups(self, things: range, mean: int) -> Iterator[tuple[int, range]]:
        number = 0
        while things:
            number, size = number + 1, max(1, round(self._chance.gauss(mean, mean / 3)))
            yield number, things[:size]
            things = things[size:]

    def _normal(self, mean: float, deviation: float, low: int, high: int) -> int:
        """From `low` up to, and without, `high`."""
        while not low <= (value := self._chance.gauss(mean, deviation)) < high:
            pass
        return int(value)

    def _half_normal(self, count: int) -> int:
        return self._normal(0, count / 2, 0, count)

    def _popular(self) -> int:
        return self._normal(self.size / 2, self.size / 4, 0, self.size)

    def _country(self) -> str:
        return self._chance.choices(list(COUNTRIES), _COUNTRY_SHARES)[0]

    def _described(self, least: int = 20, most: int = 50) -> Said:
        return [
            (f"{RDFS}label", f'"{self._words.some(1, 3)}"'),
            (f"{RDFS}comment", f'"{self._words.some(least, most)}"'),
        ]

    def _types(self) -> Iterator[str]:
        body = f"<{INSTANCES}StandardizationInstitution1>"
        for each in (each for level in self.levels for each in level):
            above = [(f"{RDFS}subClassOf", each.parent.iri)] if each.parent else []
            age = self._chance.randint(2890, 2920)
            yield _about(each.iri, f"{BSBM}ProductType", body, age, self._described() + above)
            for feature in map(feature_iri, each.features):
                yield _about(feature, f"{BSBM}ProductFeature", body, age, self._described())

    def _company(self, kind: str, number: int, country: str) -> tuple[str, str]:
        """Its IRI, and its triples."""
        iri = f"<{INSTANCES}dataFrom{kind}{number}/{kind}{number}>"
        said = self._described()
        said.append((f"{_FOAF}homepage", f"<http://{kind.lower()}{number}.example/>"))
        said.append((f"{BSBM}country", country_iri(country)))
        return iri, _about(iri, BSBM + kind, iri, self._chance.randint(1, 2800), said)

    def _producer(self, number: int, products: range) -> Iterator[str]:
        chance, leaves = self._chance, self.levels[-1]
        self._firsts.append(products.start)
        self.producer_countries.append(self._country())
        producer, text = self._company("Producer", number, self.producer_countries[-1])
        yield text
        for iri in map(self.product_iri, products):
            leaf = leaves[self._half_normal(len(leaves))]
            features = tuple(each for each in leaf.all_features if chance.random() < 1 / 4)
            shares = (1, 1, 1, *chance.choice(_OPTIONAL))
            numeric, textual = (
                [n for n, share in enumerate(shares, 1) if chance.random() < share] for _ in "nt"
            )
            numbers = [1 + self._half_normal(2000) for _ in numeric]
            said = self._described(50, 150)
            said += [(f"{RDF}type", each.iri) for each in leaf.lineage]
            said += [(f"{BSBM}productFeature", feature_iri(each)) for each in features]
            for n, value in zip(numeric, numbers, strict=True):
                said.append((f"{BSBM}productPropertyNumeric{n}", _integer(value)))
            for n in textual:
                words = f'"{self._words.some(3, 15)}"^^<{XSD}string>'
                said.append((f"{BSBM}productPropertyTextual{n}", words))
            said.append((f"{BSBM}producer", producer))
            if len(self.products) < _KEPT:
                self.products.append(Product(iri, leaf, features, tuple(numbers[:3])))
            yield _about(iri, f"{BSBM}Product", producer, chance.randint(1, 2800), said)

    def _vendor(self, number: int, offers: range) -> Iterator[str]:
        chance, country = self._chance, self._country()
        vendor, text = self._company("Vendor", number, country)
        yield text
        for offer in offers:
            name = f"{INSTANCES}dataFromVendor{number}/Offer{offer + 1}"
            product, age, days = self._popular(), chance.randint(0, 97), self._normal(4, 1.5, 1, 22)
            ends = age - chance.randint(7, 90)
            said = [
                (f"{BSBM}product", self.product_iri(product)),
                (f"{BSBM}vendor", vendor),
                (f"{BSBM}price", f'"{chance.uniform(5, 10_000):.2f}"^^<{BSBM}USD>'),
                (f"{BSBM}validFrom", midnight(age + chance.randint(0, 90))),
                (f"{BSBM}validTo", midnight(ends)),
                (f"{BSBM}deliveryDays", _integer(days)),
                (f"{BSBM}offerWebpage", f"<{name}/>"),
            ]
            if product < _KEPT:
                self.sold_in[country].add(product)
            if offer < _KEPT:
                self.offers.append(Offer(f"<{name}>", product, country, days, ends < 0))
            yield _about(f"<{name}>", f"{BSBM}Offer", vendor, age, said)

    def _reviewer(self, site: int, number: int, reviews: range) -> Iterator[str]:
        chance, words, country = self._chance, self._words, self._country()
        home = f"{INSTANCES}dataFromRatingSite{site}/"
        publisher, reviewer = f"<{home}RatingSite{site}>", f"<{home}Reviewer{number}>"
        said = [
            (f"{_FOAF}name", f'"{words.some(1, 2).title()}"'),
            (f"{_FOAF}mbox_sha1sum", f'"{chance.getrandbits(160):040x}"'),
            (f"{BSBM}country", country_iri(country)),
        ]
        yield _about(reviewer, f"{_FOAF}Person", publisher, chance.randint(365, 730), said)
        for review in reviews:
            iri, product, age = (
                f"<{home}Review{review + 1}>",
                self._popular(),
                chance.randrange(365),
            )
            ratings = {n: chance.randint(1, 10) for n in range(1, 5) if chance.random() < 0.7}
            said = [
                (f"{BSBM}reviewFor", self.product_iri(product)),
                (f"{_REV}reviewer", reviewer),
                (f"{_DC}title", f'"{words.some(4, 15)}"'),
                (f"{_REV}text", f'"{words.some(50, 200)}"@{COUNTRIES[country]}'),
                *((f"{BSBM}rating{n}", _integer(value)) for n, value in ratings.items()),
                (f"{BSBM}reviewDate", midnight(age)),
            ]
            if review < _KEPT:
                self.reviews.append(
                    Review(iri, product, reviewer, country, age, (*ratings.values(),))
                )
            yield _about(iri, f"{BSBM}Review", publisher, age, said)
