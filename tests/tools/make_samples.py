"""Write the sample gardens: `python -m tests.tools.make_samples`.

A garden of size n has 40n species in a tree of genera, classes defined by what the species bear,
attract and need, and 60n plants in beds. Few subsumptions are stated and many follow.
"""

import random
from pathlib import Path

SIZES = (1, 2, 5, 10)
FOLDER = Path(__file__).parents[2] / "resources" / "samples" / "gardens"

COLOURS = {"Warm": ("Red", "Orange", "Yellow"), "Cool": ("Blue", "Violet", "White")}
VISITORS = {"Insect": ("Bee", "Moth", "Beetle", "Hoverfly"), "Bird": ("Sunbird", "Finch")}
SOILS = {"DrySoil": ("Sand", "Chalk"), "WetSoil": ("Clay", "Peat")}
HEAD = """\
# An invented botanical garden, made for benchdesk's examples.
@prefix : <http://example.org/garden#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .

<http://example.org/garden> a owl:Ontology .

:hasPart a owl:ObjectProperty, owl:TransitiveProperty .
:bears a owl:ObjectProperty ; rdfs:subPropertyOf :hasPart .
:hasColour a owl:ObjectProperty .
:attracts a owl:ObjectProperty .
:needs a owl:ObjectProperty .
:growsIn a owl:ObjectProperty ; rdfs:domain :Plant ; rdfs:range :Bed .
:tends a owl:ObjectProperty ; rdfs:domain :Gardener ; rdfs:range :Bed .
:plantedIn a owl:DatatypeProperty .

:Plant a owl:Class ; owl:disjointWith :Animal, :Bed .
:Flower a owl:Class .
:Bed a owl:Class .
:Gardener a owl:Class .
"""


def some(role, filler):
    return f"[ a owl:Restriction ; owl:onProperty :{role} ; owl:someValuesFrom {filler} ]"


def both(*parts):
    return f"[ a owl:Class ; owl:intersectionOf ( {' '.join(parts)} ) ]"


def flower(role, colour):
    return some(role, both(":Flower", some("hasColour", f":{colour}")))


def defined(name, *parts):
    return f":{name} a owl:Class ; owl:equivalentClass\n  {both(*parts)} ."


def leaves(tree):
    return [leaf for kinds in tree.values() for leaf in kinds]


def vocabulary():
    for top, tree in (("Colour", COLOURS), ("Animal", VISITORS), ("Soil", SOILS)):
        yield f":{top} a owl:Class ."
        for group, kinds in tree.items():
            yield f":{group} a owl:Class ; rdfs:subClassOf :{top} ."
            yield from (f":{kind} a owl:Class ; rdfs:subClassOf :{group} ." for kind in kinds)
    for colour in (*COLOURS, *leaves(COLOURS)):
        yield defined(f"{colour}FloweredPlant", ":Plant", flower("hasPart", colour))
    for visitor in (*VISITORS, *leaves(VISITORS)):
        yield defined(f"{visitor}Plant", ":Plant", some("attracts", f":{visitor}"))
    for soil in (*SOILS, *leaves(SOILS)):
        yield defined(f"{soil}Plant", ":Plant", some("needs", f":{soil}"))
    yield defined("MeadowPlant", ":BeePlant", ":DrySoilPlant")


def garden(size):
    pick = random.Random(size)
    yield HEAD
    yield from vocabulary()
    genera = [f"Genus{number}" for number in range(1, 5 * size + 1)]
    for number, genus in enumerate(genera):
        parent = pick.choice(["Plant", *genera[: number // 2]])
        yield f":{genus} a owl:Class ; rdfs:subClassOf :{parent} ."
        visitor = some("attracts", f":{pick.choice(list(VISITORS))}")
        yield defined(f"Showy{genus}", f":{genus}", flower("hasPart", "Warm"), visitor)
    species = [f"Species{number}" for number in range(1, 40 * size + 1)]
    for name in species:
        traits = (
            flower("bears", pick.choice(leaves(COLOURS))),
            some("attracts", f":{pick.choice(leaves(VISITORS))}"),
            some("needs", f":{pick.choice(leaves(SOILS))}"),
        )
        yield f":{name} a owl:Class ; rdfs:subClassOf :{pick.choice(genera)},"
        yield "  " + ",\n  ".join(traits) + " ."
    beds = range(1, 4 * size + 1)
    for bed in beds:
        yield f":bed{bed} a :Bed ."
        yield f":gardener{pick.randint(1, 2 * size)} a :Gardener ; :tends :bed{bed} ."
    for plant in range(1, 60 * size + 1):
        yield (
            f":plant{plant} a :{pick.choice(species)} ; :growsIn :bed{pick.choice(beds)} ; "
            f":plantedIn {pick.randint(1990, 2025)} ."
        )


def text(size):
    return "\n".join(garden(size)) + "\n"


if __name__ == "__main__":
    for each in SIZES:
        (FOLDER / f"garden-{each}.ttl").write_text(text(each))
