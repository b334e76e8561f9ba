"""An engine for faults and known timings. Its "queries" are Python, run on the clock."""

import os
import sys

from benchdesk.answers.answer import Answer
from benchdesk.engines.adapters.base import Adapter


class StandIn(Adapter):
    def reset(self):
        self.state = {"log": [], "os": os, "sys": sys, "adapter": self}
        self.resets = getattr(self, "resets", 0) + 1

    def update(self, request, clock):
        self.state["answer"] = "true"
        with clock:
            exec(request.argument.partition("\n")[2], self.state)
        return Answer(str(self.state["answer"]))

    query = update


def python(code, task="query", **values):
    """A step that the stand-in runs."""
    return {task: f"ASK {{}} #\n{code}", **values}


START = python("pass", "update")
