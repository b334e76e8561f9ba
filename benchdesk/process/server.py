"""A server that the worker starts. It stays in the worker's process group, and ends with it."""

import contextlib
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from benchdesk.errors import BenchdeskError
from benchdesk.process import meters, network, system


def find_program(name: str, folder: Path) -> str | None:
    """A path from `folder`, or a program on the PATH or beside this Python."""
    if "/" in name or os.sep in name:
        return shutil.which(folder / Path(name).expanduser())
    places = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    found = shutil.which(name, path=places)
    return found and str(Path(found).absolute())


class Server:
    def __init__(self, command: Sequence[str], folder: Path, ports: Sequence[int]) -> None:
        """Start it, and wait until it listens on all of `ports`."""
        self.name = Path(command[0]).name
        for port in ports:
            # Some servers run on without their port, and we would then measure its owner.
            if network.accepts(port):
                raise BenchdeskError(f"Port {port} is taken. Leave the port out to get a free one.")
        try:
            self._process = subprocess.Popen(command, cwd=folder)
        except OSError as error:
            raise BenchdeskError(f"{self.name} cannot be started: {error.strerror}.") from error
        self.meter = meters.meter_of(self._process.pid)
        while not self._listens(ports):
            if ending := self.ending(0.01):
                raise BenchdeskError(f"{ending} Its log may say why.")

    def _listens(self, ports: Sequence[int]) -> bool:
        if not network.SEES_LISTENERS:
            return all(map(network.accepts, ports))
        return set(ports) <= {port for _, port in self._listeners()}

    def _listeners(self) -> set[tuple[str, int]]:
        return network.listeners(meters.tree(self._process.pid))

    def exposed(self) -> list[str]:
        """The addresses beyond loopback on which it listens, as far as the system tells."""
        found = self._listeners() if network.SEES_LISTENERS else ()
        return sorted(
            f"{host} port {port}" for host, port in found if not network.is_loopback(host)
        )

    def ending(self, wait: float = 0) -> str:
        """How it ended, if it did so within `wait` seconds."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            return f"{self.name} {system.describe_exit(self._process.wait(wait))}."
        return ""
