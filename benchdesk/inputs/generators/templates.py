"""The queries of a suite, as `resources/suites` holds them."""

import re

from benchdesk.paths import bundled


def queries(suite: str) -> dict[str, str]:
    """By name, each with the prefixes that it uses. A line `## NAME` begins a query."""
    text = bundled("resources", "suites", f"{suite}.rq").read_text("utf-8")
    head, *parts = re.split(r"(?m)^## (\w+)\n", text)
    prefixes = {match[1]: match[0] for match in re.finditer(r"(?m)^PREFIX (\w+:).*\n", head)}
    return {
        name: "".join(line for prefix, line in prefixes.items() if prefix in body)
        + f"{body.strip()}\n"
        for name, body in zip(parts[::2], parts[1::2], strict=True)
    }
