"""A reasoner that is a program: one fresh process for each step."""

import hashlib
import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from benchdesk.answers import matches
from benchdesk.answers.answer import INCONSISTENT, Answer, yes_or_no
from benchdesk.engines.adapters import commands, printed
from benchdesk.engines.adapters.base import Adapter
from benchdesk.engines.protocol import Request, Status, StepError
from benchdesk.errors import BenchdeskError
from benchdesk.inputs import result_files
from benchdesk.process.clock import Clock
from benchdesk.process.program import MAX_OUTPUT_BYTES
from benchdesk.process.room import require_room
from benchdesk.process.serve import scratch

_REREADS = "A program has no load: each other time includes its start and reading the file."
_OWN_FORM = "Its matches are in a form of its own, and are held only against other such texts."
_LONGEST_MS = 2**31 - 1  # wrappers read the limit into a 32-bit number
_NO_MEMORY_LIMIT = 1 << 40


class ProgramAdapter(Adapter):
    """A request's `detail` has the task's `command`, and the `options` that hold for it."""

    def start(self) -> None:
        self._source = ""

    def version(self) -> str:
        """The first line of `version-command`. Without one, a jar is known by its content."""
        folder = self.options["directory"] or self.options["folder"]
        if asked := self.options["version-command"]:
            return commands.first_line(asked, folder)
        jar = Path(folder, *self.options["command"][:1])
        if jar.suffix.lower() != ".jar" or not jar.is_file():
            return ""
        with jar.open("rb") as stream:
            return f"sha256:{hashlib.file_digest(stream, 'sha256').hexdigest()[:12]}"

    def reset(self) -> None:
        self._source = ""

    def load(self, request: Request, clock: Clock) -> Answer:
        self._source = request.argument
        self._input = scratch() / "call" / f"input{Path(request.argument).suffix}"
        self._clear()
        return Answer(note=_REREADS)

    stage = load

    def _clear(self) -> None:
        """Leave only a copy of the input, so that no call meets another's result or index."""
        shutil.rmtree(self._input.parent, ignore_errors=True)
        self._input.parent.mkdir()
        shutil.copyfile(self._source, self._input)

    def classify(self, request: Request, clock: Clock) -> Answer:
        if not self._source:
            raise BenchdeskError("Nothing is loaded.")
        self.options |= json.loads(request.detail)["options"]
        yes_no = request.task in ("consistency", "satisfiable")
        tree = self.options["taxonomy"] == "text" and request.task == "classify"
        text = yes_no or tree or request.task == "match"
        output = self._input.with_name("result.txt" if text else "result.owl")
        try:
            stdout = self._call(request, output)
            warning = self._check(stdout, output)
            if yes_no:
                answer = yes_or_no(self._yes_or_no(request, stdout, output))
            elif request.task == "match":
                answer = _matches(request, stdout, output)
            else:
                answer = _structure(request, _written(output), text)
            reported = self._reported(stdout, request.task)
            return replace(answer, note=warning or answer.note, reported_s=reported)
        finally:
            self._clear()

    consistency = satisfiable = realise = match = classify

    def _call(self, request: Request, output: Path) -> str:
        limit = int(request.timeout * 1000) + 1000 if request.timeout else _LONGEST_MS
        values = {
            "input": str(self._input),
            "output": str(output),
            "class": request.argument,
            "timeout_ms": str(min(limit, _LONGEST_MS)),
            "memory_bytes": str(self.memory or _NO_MEMORY_LIMIT),
        }
        if request.task == "match":
            copy = self._input.with_name(f"request{Path(request.argument).suffix}")
            values["request"] = str(shutil.copyfile(request.argument, copy))
        command = commands.fill(json.loads(request.detail)["command"], values)
        folder = self.options["directory"] or self.options["folder"]
        java = self.options["java-options"]
        try:
            done = commands.run(command, folder, self.memory, java_options=java, apart=True)
        finally:
            require_room(scratch())  # or its result may be cut short, and yet look whole
            self._complaints = self._read_complaints(output)
        self._stderr = done.stderr
        return read_text(done.stdout).replace(str(self._input.parent), "")

    def _read_complaints(self, output: Path) -> str:
        """ORE's file of warnings and errors, which goes into the log."""
        file = output.with_name(f"{output.name}_err")
        text = (
            read_text(file).strip() if self.options["protocol"] == "ore" and file.is_file() else ""
        )
        if text:
            print(text, file=sys.stderr, flush=True)
        if text.partition("\n")[0].strip().lower() == "timeout":
            raise StepError(Status.TIMEOUT, "The wrapper gave up at its time limit.")
        return text

    def _check(self, stdout: str, output: Path) -> str:
        """Raise if the program failed in spite of its exit status. Return its warning, if any."""
        if pattern := self.options["error-pattern"]:
            for line in f"{stdout}\n{read_text(self._stderr)}\n{self._complaints}".splitlines():
                if re.search(pattern, line):
                    raise BenchdeskError(f"The program reported an error: {line.strip()[:300]}")
        if self.options["protocol"] != "ore":
            return ""
        first = self._complaints.partition("\n")[0][:300]
        warning = f"The wrapper reported: {first}" if first else ""
        if not output.is_file() or not output.stat().st_size:
            if "OutOfMemoryError" in self._complaints + read_text(self._stderr):
                raise StepError(Status.OUT_OF_MEMORY, warning)
            advice = "Does it expect another number of arguments, 3 or 5?"
            raise BenchdeskError(f"The wrapper wrote no result. {warning or advice}")
        if printed.ore_unfinished(stdout):
            raise BenchdeskError(f"The wrapper started, but did not complete. {warning}".strip())
        return warning

    def _yes_or_no(self, request: Request, stdout: str, output: Path) -> bool:
        protocol = self.options["protocol"]
        if self.options["yes-pattern"]:
            written = read_text(output) if output.is_file() else ""
            patterns = self.options["yes-pattern"], self.options["no-pattern"]
            return printed.by_patterns(f"{stdout}\n{written}", *patterns)
        if protocol == "ore":
            return printed.true_or_false(read_text(output), request.argument)
        if protocol == "evowluator" and request.task == "consistency":
            return printed.evowluator_consistency(stdout)
        return printed.true_or_false(read_text(output) if output.is_file() else stdout)

    def _reported(self, stdout: str, task: str) -> float | None:
        if pattern := self.options["time-pattern"]:
            text = f"{stdout}\n{read_text(self._stderr)}"
            return printed.seconds_by_pattern(text, pattern, self.options["time-unit"])
        if self.options["protocol"] == "ore":
            return printed.ore_seconds(stdout)
        if self.options["protocol"] == "evowluator":
            return printed.evowluator_seconds(stdout, self.options["dialect"], task == "match")
        return None


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_OUTPUT_BYTES:
        raise BenchdeskError(f"The program wrote over {MAX_OUTPUT_BYTES >> 20} MiB of text.")
    return file.read_text("utf-8-sig", "replace")


def _written(output: Path) -> Path:
    if not output.is_file():
        raise BenchdeskError("The program wrote no result to $output.")
    return output


def _matches(request: Request, stdout: str, output: Path) -> Answer:
    answer = Answer()
    if "output" in commands.names_in(json.loads(request.detail)["command"]):
        try:
            answer = matches.from_text(read_text(_written(output)).replace(str(output.parent), ""))
        except ValueError as error:
            raise BenchdeskError(f"The program's result cannot be read: {error}.") from error
    note = _OWN_FORM if matches.is_own_form(answer.value) else ""
    figures = printed.evowluator_phases(stdout)
    if not (figures or answer.value):
        raise BenchdeskError("The program has no $output, and printed no phase of matchmaking.")
    return replace(answer, note=note, figures=figures)


def _structure(request: Request, output: Path, text: bool) -> Answer:
    detail = json.loads(request.detail)
    stated = (
        result_files.read_tree(output, detail["classes"])
        if text
        else result_files.read_ontology(output)
    )
    answer = stated.answer(request.task)
    # A reasoner that could not read its input often writes a well-formed result about nothing.
    if answer != INCONSISTENT and request.task == "classify" and not stated.classes:
        raise BenchdeskError("The program's result names no class.")
    if (
        answer != INCONSISTENT
        and request.task == "realise"
        and detail["individuals"]
        and not stated.types
    ):
        raise BenchdeskError("The program's result names no individual.")
    return answer
