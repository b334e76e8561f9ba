"""A reasoner on a phone, called as evOWLuator calls it.

adb and xcodebuild only carry messages, so nothing of theirs is measured. A step's time and memory
are those that the app prints.
"""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from benchdesk.answers import matches
from benchdesk.answers.answer import Answer, yes_or_no
from benchdesk.engines.adapters import printed
from benchdesk.engines.adapters.program import ProgramAdapter, read_text
from benchdesk.engines.protocol import Request
from benchdesk.errors import BenchdeskError
from benchdesk.process.clock import Clock, Timing
from benchdesk.process.serve import notify, scratch
from benchdesk.process.server import find_program
from benchdesk.process.system import describe_exit

LAUNCHER = "it.poliba.sisinflab.owl.evowluator"
FOLDER = "/sdcard/evowluator"
_NOT_TIMED = "Not timed: the app reads the file in each step."
# What logcat puts before a message: in its threadtime format, and in the brief one of old devices.
_LOG_PREFIX = re.compile(
    r"^(?:[\d-]+ [\d:.]+ +\d+ +\d+ [VDIWEF] [^:\n]*|[VDIWEF]/[^(\n]*\( *\d+\)): ", re.M
)


def adapter(options: dict[str, Any], memory: int | None) -> ProgramAdapter:
    return {"android": Android, "ios": Ios}.get(options["device"], ProgramAdapter)(options, memory)


class _Device(ProgramAdapter):
    def _tool(self, *arguments: str) -> str:
        """Into a file, since adb may leave a server behind that would keep a pipe open."""
        folder = self.options["directory"] or self.options["folder"]
        (name, *options), file = self.options["command"], scratch() / "device"
        if not (program := find_program(name, Path(folder))):
            raise BenchdeskError(f"There is no program {name}.")
        with file.open("wb") as stream:
            command = [program, *options, *arguments]
            code = subprocess.call(command, cwd=folder, stdout=stream, stderr=stream)
        text = read_text(file)
        print(text, end="", file=sys.stderr, flush=True)
        if code:
            last = text.strip().rpartition("\n")[2][:300]
            raise BenchdeskError(f"{name} {describe_exit(code)}. {last}".strip())
        return text

    def reset(self) -> None:
        self._loads: list[Request] = []

    def load(self, request: Request, clock: Clock) -> Answer:
        self._loads.append(request)
        return Answer(note=_NOT_TIMED)

    stage = load

    def _own_copy(self, file: Request) -> str:
        """The name by which the app finds a file that it has itself."""
        if self._loads[1:]:
            raise BenchdeskError("The app reads its own copy of one file, and several are loaded.")
        return PurePosixPath(file.title).name

    def _run(self, task: str, files: list[Request]) -> str:
        raise NotImplementedError

    def classify(self, request: Request, clock: Clock) -> Answer:
        if not self._loads:
            raise BenchdeskError("Nothing is loaded.")
        matching = request.task == "match"
        text = self._run(
            json.loads(request.detail)["task"], [self._loads[-1], *[request] * matching]
        )
        if "OutOfMemoryError" in text:
            raise BenchdeskError("The app ran out of the memory that the device allows it.")
        self._check(text, scratch())
        reasoning = printed.evowluator_seconds(text, self.options["dialect"], matching)
        if reasoning is None:
            raise BenchdeskError(
                "The app printed no time of reasoning. The log has what it did print."
            )
        answer, figures = Answer(), printed.evowluator_phases(text) if matching else {}
        if request.task == "consistency":
            answer = yes_or_no(printed.evowluator_consistency(text))
        elif matching and (found := list(matches.stated(text.splitlines()))):
            answer = matches.table(found)
        if (score := printed.evowluator_score(text)) is not None:
            figures["energy_score"] = score
        wall = printed.evowluator_parsing(text) + reasoning
        notify({"timing": Timing(wall or None, None, printed.evowluator_memory(text))})
        return replace(answer, reported_s=reasoning, figures=figures)

    consistency = match = classify


class Android(_Device):
    def start(self) -> None:
        self.reset()
        listed = self._tool("shell", f"cmd package list packages {LAUNCHER}")
        if f"package:{LAUNCHER}" not in listed.split():
            if not self.options["launcher"]:
                raise BenchdeskError(
                    "The device lacks evOWLuator's launcher. Name its APK as launcher."
                )
            self._tool("install", self.options["launcher"])
        # After a timeout the app is still at work.
        self._shell(f"am force-stop {self.options['package']}")
        if self.options["dialect"] != "master":
            self._shell(f"mkdir -p {FOLDER}")

    def _shell(self, line: str) -> str:
        return self._tool("shell", "-x", line)

    def _run(self, task: str, files: list[Request]) -> str:
        if self.options["dialect"] == "master":
            return self._instrument(task, list(map(self._own_copy, files)), "")
        names = [
            re.sub(r"[^\w.-]", "_", PurePosixPath(f.title).name, flags=re.ASCII) for f in files
        ]
        names[1:] = [f"request-{name}" if name == names[0] else name for name in names[1:]]
        places = [f"{FOLDER}/{name}" for name in names]
        for file, place in zip(files, places, strict=True):
            self._tool("push", file.argument, place)
        text = self._instrument(task, places, "-v raw ")
        for place in places:
            self._shell(f"rm {place}")
        return text

    def _instrument(self, task: str, names: list[str], form: str) -> str:
        for name in (name for name in (task, *names) if re.search(r"\s", name)):
            raise BenchdeskError(f"The app would take '{name}' for several words. Rename it.")
        given = zip(("task", "resource", "request"), (task, *names), strict=False)
        # All that the device's shell acts on between double quotes.
        extras = re.sub(r'[\\"$`]', r"\\\g<0>", " ".join(map(":".join, given)))
        package = self.options["package"]
        line = (
            "logcat -c",
            f'am instrument -w -e "target" "{package}" -e "args" "{extras}" {LAUNCHER}/.Launcher',
            f"am force-stop {package}",
            f"am kill {package}",
            f"logcat {form}-d -s {self.options['log-tag']}",
        )
        return _LOG_PREFIX.sub("", self._shell(";".join(line)))


class Ios(_Device):
    def _xcodebuild(self, *arguments: str) -> str:
        project, scheme, name = (self.options[key] for key in ("project", "scheme", "device-name"))
        common = (
            "-project",
            project,
            "-scheme",
            scheme,
            "-destination",
            f"platform=iOS,name={name}",
        )
        return self._tool(*common, *arguments)

    def start(self) -> None:
        self.reset()
        self._xcodebuild("build-for-testing")

    def _run(self, task: str, files: list[Request]) -> str:
        names = list(map(self._own_copy, files))
        for name in (name for name in names if "$" in name):
            raise BenchdeskError(
                f"Xcode would take the $ in {name} for a build setting. Rename it."
            )
        settings = map("=".join, zip(("RESOURCE", "REQUEST"), names, strict=False))
        return self._xcodebuild(f"-only-testing:{task}", "test-without-building", *settings)
