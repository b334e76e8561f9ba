"""What is kept of a build, for each sort of engine: jars, an environment, or one program."""

import glob
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchdesk.engines import catalogue, factories
from benchdesk.engines.install.offers import OFFERS
from benchdesk.engines.install.tools import Tools
from benchdesk.engines.kinds.registry import KINDS
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import find_jars
from benchdesk.plan.fields import Value
from benchdesk.plan.files import locate

_PROGRAM_FIELDS = ("command", "konclude")


@dataclass(frozen=True)
class Build:
    kind: str  # one of `buildable()`
    # A project's folder or a wheel; jars as files, folders and patterns; or a server's program.
    # With a repository they are relative to its top, which is also the default.
    paths: Sequence[str] = ()
    repository: str = ""
    commit: str = ""  # or a branch or a tag; by default the repository's HEAD
    command: str = ""  # a line of the shell, run first: in the repository, else in the working one
    factory: str = ""  # needed only where the jars hold several reasoners
    name: str = ""


def _libraries() -> list[str]:
    return [offer.name for offer in OFFERS.values() if offer.any_version]


def _in_jars() -> list[str]:
    return [name for name, kind in KINDS.items() if "jars" in kind.fields]


def _servers() -> dict[str, str]:
    """The presets that start a program, each with the field that names it."""
    presets = catalogue.presets().values()
    return {each.name: name for each in presets for name in _PROGRAM_FIELDS if name in each.values}


def buildable() -> list[str]:
    """The kinds of engine, and the presets of servers, that can be made from a build."""
    return [*_libraries(), *_in_jars(), *_servers()]


def check(build: Build) -> None:
    if build.kind not in buildable():
        raise BenchdeskError(f"A build is one of: {', '.join(buildable())}. {build.kind} is not.")
    if not build.paths and not build.repository:
        raise BenchdeskError("Say where the build is: give its path or its git repository.")
    if build.commit and not build.repository:
        raise BenchdeskError("A commit needs its git repository.")
    if build.factory and build.kind != "owlapi":
        raise BenchdeskError(f"{build.kind} takes no factory class.")


def take(build: Build, top: Path, target: Path, tools: Tools) -> tuple[dict[str, Value], str]:
    """Copy what was built under `top` to `target`. Return the engine's settings and short name."""
    patterns = [_pattern(entry, top) for entry in build.paths or ["."]]
    if build.kind in _in_jars():
        copy_jars(map(Path, find_jars(patterns)), target)
        values: dict[str, Value] = {"kind": build.kind, "jars": str(target)}
        if build.kind != "owlapi":
            return values, build.kind
        factory = build.factory or factories.choose([str(target)])
        tools.progress(f"The factory class is {factory}")
        return values | {"factory": factory}, _reasoner_name(factory)
    files = [file for pattern in patterns for file in _matches(pattern)]
    if build.kind in _libraries():
        # uv would otherwise reuse what it built from the same folder before.
        python = tools.environment(target, "the build", "--refresh", *files)
        return {"kind": build.kind, "python": str(python)}, build.kind
    if len(files) > 1 or not Path(files[0]).is_file():
        raise BenchdeskError(f"A build of {build.kind} is one file: its program.")
    target.mkdir()
    program, field = str(shutil.copy(files[0], target)), _servers()[build.kind]
    before = catalogue.presets()[build.kind].get(field)
    after = program if isinstance(before, str) else (program, *before[1:])
    return {"preset": build.kind, field: after}, build.kind


def copy_jars(jars: Iterable[Path], target: Path) -> None:
    """Numbered, since their order on the class path decides which copy of a class is used."""
    target.mkdir()
    for number, jar in enumerate(jars):
        shutil.copyfile(jar, target / f"{number:04}_{jar.stem}.jar")


def _reasoner_name(factory: str) -> str:
    """`elk` for org.semanticweb.elk.owlapi.ElkReasonerFactory."""
    words = re.sub(r"(OWL)?(Reasoner)?(Factory)?$", "", re.split(r"[.$]", factory)[-1], count=1)
    return words.lower() or factories.family(factory).rpartition(".")[2]


def _pattern(entry: str, top: Path) -> str:
    path = locate(entry, top)
    return str(path if path.exists() else locate(entry, Path(glob.escape(str(top)))))


def _matches(pattern: str) -> list[str]:
    found = [pattern] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    if not found:
        raise BenchdeskError(f"There is nothing at {pattern}.")
    return found
