"""The cores that engines are kept to, as a benchmark or an engine names them."""

import re

from benchdesk.plan.fields import Field, Values

_RANGE = re.compile(r"([0-9]{1,4})(?:[-–]([0-9]{1,4}))?")


class _Cores(Field):
    def read(self, values: Values) -> list[int]:
        given = values.get(self.name, "")
        text = re.sub(r"\s*([-–])\s*", r"\1", given if isinstance(given, str) else " ".join(given))
        cores: set[int] = set()
        for word in text.replace(",", " ").split():
            match = _RANGE.fullmatch(word)
            if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
                raise ValueError("Write the numbers of cores, from 0, such as 2 or 0-3,6.")
            cores.update(span)
        return sorted(cores)


PIN = _Cores(
    "pin",
    "words",
    "Pin to cores",
    "The numbers of the only cores to run on, from 0, such as 2 or 0-3,6. An engine's own value "
    "holds over the benchmark's.",
)
