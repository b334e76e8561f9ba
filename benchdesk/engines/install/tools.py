"""uv, git and build commands, run so that Stop, or our own death, ends all that they started."""

import shutil
import sys
import sysconfig
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchdesk.engines.install.offers import Offer
from benchdesk.errors import BenchdeskError
from benchdesk.process import launch
from benchdesk.process.child import Child, ChildLostError

Progress = Callable[[str], None]
_LINES_OF_A_FAILURE = 15
# Nobody could answer a prompt, and colours would end up in messages.
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "NO_COLOR": "1"}


@dataclass(frozen=True)
class Tools:
    folder: Path  # for what is needed only meanwhile
    progress: Progress
    stop: threading.Event

    def run(
        self, what: str, command: str | Sequence[str | Path], folder: Path | None = None
    ) -> str:
        """Run a program, or a line of the shell. Return the last line that it printed."""
        self.progress(what)
        words = command if isinstance(command, str) else list(map(str, command))
        lines: deque[str] = deque(maxlen=_LINES_OF_A_FAILURE)
        relay = launch.command("benchdesk.engines.install.relay")
        child = Child(relay, self.stop, environment=_UNATTENDED)
        try:
            reply = child.call({"command": words, "folder": str(folder or self.folder)})
            while "line" in reply:
                if reply["line"]:
                    lines.append(reply["line"])
                    self.progress(reply["line"])
                reply = child.receive()
        except ChildLostError as error:
            raise BenchdeskError(f"{what} failed: its process {error}.") from error
        finally:
            child.close()
        if reply["status"]:
            raise BenchdeskError("\n".join([f"{what} failed.", *lines]))
        return lines[-1] if lines else ""

    def _uv(self, what: str, *words: str | Path) -> None:
        from uv import find_uv_bin

        self.run(what, [find_uv_bin(), *words])

    def environment(self, target: Path, title: str, *requirements: str | Path) -> Path:
        """Make an environment that holds `requirements`, and return its interpreter."""
        self._uv("Making an environment", "venv", "-q", "--python", sys.executable, target)
        scripts = sysconfig.get_path("scripts", "venv", {"base": str(target)})
        python = Path(shutil.which("python", path=scripts) or "")
        # Compiled now, or a module that is first imported during a step is compiled on the clock.
        options = ("--python", python, "--compile-bytecode")
        self._uv(f"Installing {title}", "pip", "install", *options, *requirements)
        return python

    def unpack(self, offer: Offer) -> Path:
        """The content of a pinned wheel. None of its code is run."""
        pin, target = self.folder / "pin.txt", self.folder / "wheel"
        pin.write_text(f"{offer.package}=={offer.version} --hash=sha256:{offer.sha256}\n")
        self._uv(
            f"Fetching {offer.package} {offer.version}",
            *("pip", "install", "--python", sys.executable, "--target", target, "--no-deps"),
            *("--only-binary", ":all:", "--require-hashes", "-r", pin),
        )
        return target

    def check_out(self, repository: str, commit: str) -> tuple[Path, str]:
        """A new copy of a repository at a commit, branch or tag, and that commit's hash."""
        copy = self.folder / "source"
        clone = ("git", "clone", "--quiet", "--no-checkout", "--", repository, copy)
        self.run(f"Cloning {repository}", clone, Path.cwd())
        if commit.startswith("-"):
            raise BenchdeskError(f"{commit} is not the name of a commit.")
        self.run(f"Checking out {commit}", ("git", "checkout", "--quiet", commit, "--"), copy)
        submodules = ("git", "submodule", "--quiet", "update", "--init", "--recursive")
        self.run("Fetching submodules", submodules, copy)
        return copy, self.run("Reading the commit", ("git", "rev-parse", "HEAD"), copy)
