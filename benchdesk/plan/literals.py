"""Where a value may be either the thing itself or the name of a file, which of the two it is."""

import re

from benchdesk.plan import sparql
from benchdesk.plan.fields import Field

STATEMENT = re.compile(
    r"(?!.*\n)(.*?\S)\s++(SubClassOf|EquivalentTo|DisjointWith|Type):?\s++(.+)", re.IGNORECASE
)


def is_literal(field: Field, entry: str) -> bool:
    if field.name == "entails":
        return STATEMENT.fullmatch(entry.strip()) is not None
    if field.name == "expect":
        return re.fullmatch(r"(?i)\s*(true|false|inconsistent|[0-9]{1,15})\s*", entry) is not None
    if field.type == "script" and entry.lstrip().startswith(("(", "<", ";")):
        return True
    if field.type in ("sparql", "script"):
        return sparql.is_text(entry)
    return field.type not in ("files", "paths", "path")
