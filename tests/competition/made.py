"""Small ontologies of a chosen size and profile."""

HARD = "SubClassOf(:C0 ObjectUnionOf(:X ObjectAllValuesFrom(:r :Y)))"  # in no profile but DL


def ontology(tbox, abox=0, *more, name="x"):
    """`tbox` classes in a binary tree below C0, and `abox` individuals in them."""
    axioms = [f"SubClassOf(:C{n + 1} :C{n // 2})" for n in range(tbox)]
    axioms += [f"ClassAssertion(:C{n % (tbox + 1)} :i{n})" for n in range(abox)]
    lines = f"Prefix(:=<http://example.org/{name}#>)", "Ontology(", *axioms, *more, ")"
    return "\n".join(lines) + "\n"


def hashed(axioms):
    """ORE's hash of the texts of a normalised result."""
    total = -1271608333
    for text in axioms:
        units, code = text.encode("utf-16-be"), 0
        for high, low in zip(units[::2], units[1::2], strict=True):
            code = 31 * code + 256 * high + low
        total += code
    return (total + 2**31) % 2**32 - 2**31
