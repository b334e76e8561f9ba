"""Declarations of the values that a benchmark, a step or an engine takes.

One declaration feeds the reader, the checks, the forms in the window and the reference docs.
Values are kept as the user typed them, so that a wrong one can be shown and corrected.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from benchdesk.units import parse_bytes, parse_seconds

Value = str | tuple[str, ...]
Values = Mapping[str, Value]

FieldType = Literal[
    "text",
    "name",
    "choice",
    "flag",
    "count",
    "duration",
    "size",
    "class",
    "path",  # one file or folder
    "files",  # a file, a folder, a pattern, a list file, or a list of those
    "sparql",  # as "files", or the text itself
    "lines",  # text of several lines
    "script",  # as "lines", or the files that hold them
    "words",  # a list of texts, or one line that is split at spaces outside quotes
    "paths",  # a list of files, folders or patterns
]
LIST_TYPES = ("files", "sparql", "words", "paths")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    title: str
    help: str
    default: Value = ""
    choices: tuple[str, ...] = ()
    required: bool = False
    least: int = 1
    runs_code: bool = False  # the value decides which program is started

    def read(self, values: Values) -> Any:
        """This field's typed value. A `ValueError` says how to correct a wrong one."""
        value = values.get(self.name) or self.default
        if self.type == "words" and isinstance(value, str):
            return _words(value)
        if self.type in LIST_TYPES:
            return value if isinstance(value, tuple) else (value,) if value else ()
        if isinstance(value, tuple):
            raise ValueError("Write one value, not a list.")
        word = value.strip().lower()
        match self.type:
            case "flag" if word and word not in _FLAGS:
                raise ValueError("Write true or false.")
            case "flag":
                return _FLAGS.get(word, False)
            case "choice" if word and word not in self.choices:
                raise ValueError(f"Write one of: {', '.join(self.choices)}.")
            case "choice":
                return word
            case "count" | "duration" | "size" if not word:
                return None
            case "count" if not re.fullmatch(r"[0-9]{1,12}", word) or int(word) < self.least:
                raise ValueError(f"Write a whole number, {self.least} or more.")
            case "count":
                return int(word)
            case "duration":
                return float("inf") if word == "none" else parse_seconds(word)
            case "size":
                return parse_bytes(word)
            case "name" if word and not re.fullmatch(r"[A-Za-z]\w*", value, re.ASCII):
                raise ValueError("Write one word of letters and digits.")
        return value


def _words(line: str) -> tuple[str, ...]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # \ is part of a path
    try:
        return tuple(lexer)
    except ValueError as error:
        raise ValueError("Close the quotation marks.") from error


@lru_cache(maxsize=1024)
def canonical_name(text: str) -> str:
    """A key or step name as declared, from any letter case, separator or spelling."""
    name = re.sub(r"[\s_]+", "-", text.strip().lower())
    return _SPELLINGS.get(name, name)


_SPELLINGS = {
    "realize": "realise",
    "optimize": "optimise",
    "foreach": "for-each",
    "warm-up": "warmup",
}
