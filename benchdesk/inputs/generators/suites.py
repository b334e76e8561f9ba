"""The suites that can be generated, their scales, and writing one scale of one."""

import re
import shutil
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.generators import bsbm, lubm, mixes, templates
from benchdesk.paths import replacing, write_text
from benchdesk.process.child import StoppedError
from benchdesk.units import format_bytes

MAX_TRIPLES = 200_000_000  # which keeps a file under the size that is loaded
_REPORT_EVERY = 20 << 20


class Suite(NamedTuple):
    title: str
    data: str  # the name of its data sets, which two suites may share
    unit: str
    scales: Mapping[str, int]
    least: float
    triples: int  # for each unit, roughly
    size: int  # in bytes, likewise


_BSBM = ("bsbm", "products", {"small": 300, "medium": 3000, "large": 30_000}, 100, 360, 93_000)
SUITES = {
    "lubm": Suite(
        "LUBM",
        "lubm",
        "universities",
        {"small": 1, "medium": 10, "large": 100},
        0.05,
        135_000,
        23_000_000,
    ),
    "bsbm": Suite("BSBM explore", *_BSBM),
    "bsbm-bi": Suite("BSBM business intelligence", *_BSBM),
}


def read_scales(suite: Suite, words: Iterable[str]) -> list[float]:
    """From the smallest up. A `ValueError` says how to correct a wrong one."""
    found: set[float] = set()
    most = MAX_TRIPLES // suite.triples
    number = r"[0-9]{1,9}" + r"(\.[0-9]{1,2})?" * (suite.least < 1)
    for word in (each for given in words for each in re.split(r"[;\s]+", given.lower())):
        # A comma between digits is left alone: 1,000 and 0,5 are no lists.
        for part in filter(None, re.split(r"(?<![0-9]),|,(?![0-9])", word)):
            scale = suite.scales.get(part) or (float(part) if re.fullmatch(number, part) else 0)
            if not suite.least <= scale <= most:
                raise ValueError(
                    f"'{part}' is no scale. Write small, medium, large, or numbers of {suite.unit} "
                    f"from {suite.least:g} to {most}, with spaces between them."
                )
            found.add(scale)
    if not found:
        raise ValueError("Write at least one scale, such as small.")
    return sorted(found)


class DataSet(NamedTuple):
    suite: str
    scale: float
    seed: int
    entailed: bool = False  # what the ontology implies is written out

    @property
    def name(self) -> str:
        return f"{SUITES[self.suite].data}-{self.scale:g}" + "-inferred" * self.entailed

    def write(
        self, folder: Path, progress: Callable[[str], None], stop: threading.Event
    ) -> tuple[Path, Path]:
        """The file of data and the folder of queries. A query that was edited is not replaced."""
        file, suite = folder / f"{self.name}.nt", SUITES[self.suite]
        size = self.scale * suite.size * (1.4 if self.entailed else 1)
        if self.suite == "lubm":
            blocks = lubm.generate(self.scale, self.seed, entailed=self.entailed)
            _stream(blocks, file, size, progress, stop)
            asked, queries = folder / "queries" / self.suite, templates.queries(self.suite)
        else:
            market = bsbm.Market(int(self.scale), self.seed)
            _stream(market.generate(), file, size, progress, stop)
            asked = folder / "queries" / self.suite / self.name
            queries = mixes.mix(self.suite, market)
        for name, text in queries.items():
            if (query := asked / f"{name}.rq").is_file() and query.read_bytes() != text.encode():
                raise BenchdeskError(
                    f"{query} has been changed. Move it, or choose another folder."
                )
            write_text(query, text)
        return file, asked


def _stream(
    blocks: Iterable[str],
    file: Path,
    size: float,
    progress: Callable[[str], None],
    stop: threading.Event,
) -> None:
    with replacing(file) as scratch, scratch.open("wb") as stream:
        if size > (free := shutil.disk_usage(scratch.parent).free):
            raise BenchdeskError(
                f"{file.name} needs about {format_bytes(size)}, and {file.parent} has "
                f"{format_bytes(free)} free. Choose another folder or a smaller scale."
            )
        written = reported = 0
        progress(f"Generating {file.name}")
        for block in blocks:
            written += stream.write(block.encode())
            if stop.is_set():
                raise StoppedError
            if written > reported + _REPORT_EVERY:
                reported = written
                progress(f"Generating {file.name}: {min(written / size, 0.99):.0%}")
