"""From the bindings of all the variables of a conjunctive query to its answer."""

import json
from collections.abc import Iterable, Mapping

from benchdesk.answers import rows
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.protocol import Request


def project(request: Request, bindings: Iterable[Mapping[str, str]]) -> Answer:
    """`bindings` maps the names that were sent to terms. `translations` made the detail."""
    plan = json.loads(request.detail)
    found = {tuple(binding[name] for name in plan["sent"]) for binding in bindings}
    if plan["ask"]:
        return yes_or_no(bool(found))
    by_name = (dict(zip(plan["variables"], row, strict=True)) for row in found)
    table = [tuple(row.get(name, "") for name in plan["selected"]) for row in by_name]
    return rows.table(plan["selected"], set(table) if plan["distinct"] else table)
