"""The processes that descend from one, and the share of a timed program among them."""

import contextlib
import time
from collections.abc import Iterable

import psutil

from benchdesk.process import orphans, system

_LONGEST_UNSEARCHED_SECONDS = 1.0  # far less than it takes for a number to come round again


class Tree:
    """A session's leader with all that it started, orphans included."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._members: dict[int, psutil.Process] = {}
        self._parents: dict[int, int] = {}
        self._seen: set[int] = set()
        self._sampled: set[int] = set()
        self._program: set[int] | None = None
        self._program_pid = self._starter = 0
        self._newest: tuple[int | None, int | None] = None, None  # at the last two searches
        self._searched = 0.0

    def _nothing_after(self, pid: int | None) -> bool:
        """Whether `pid` is the last number that the machine gave out."""
        recent = time.monotonic() - self._searched < _LONGEST_UNSEARCHED_SECONDS
        return recent and pid is not None and system.newest_pid() == pid

    def glance(self) -> None:
        """`refresh`, unless nothing has started. A process shows just after it gets its number."""
        if self._newest[0] != self._newest[1] or not self._nothing_after(self._newest[1]):
            self.refresh()

    def refresh(self) -> None:
        """Find new members. Each process of the machine is looked at once, so this is cheap."""
        self._newest, self._searched = (self._newest[1], system.newest_pid()), time.monotonic()
        present = set(psutil.pids())
        for pid in self._members.keys() - present:
            del self._members[pid], self._parents[pid]
        new: dict[int, tuple[psutil.Process, int]] = {}
        for pid in present - self._seen:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                new[pid] = process, process.ppid()
        self._seen = present
        while found := [pid for pid, (_, up) in new.items() if up in self._members] or [
            pid
            for pid, (_, up) in new.items()
            if pid == self._leader or (system.session_of(pid) == self._leader and up not in new)
        ]:
            for pid in found:
                self._adopt(pid, *new.pop(pid))
        if self._program:
            self._program &= present

    def _adopt(self, pid: int, process: psutil.Process, parent: int) -> None:
        orphan = parent not in self._members and pid != self._leader
        if self._program is not None and (
            orphan
            or parent in self._program
            or (parent == self._starter and pid in orphans.adopted_by(parent))
        ):
            self._program.add(pid)
        self._members[pid], self._parents[pid] = process, parent

    def watch_program(self, pid: int, starter: int) -> None:
        """Count `pid`, its descendants, and the orphans that appear from now on, as a program."""
        self._program, self._program_pid, self._starter = {pid}, pid, starter
        for member, parent in self._parents.items():  # parents come before their children
            if parent in self._program:
                self._program.add(member)
        self._seen.discard(pid)  # its number may have been another's when we last looked

    @property
    def program_processes(self) -> int:
        return len(self._program or ())

    def end_program(self) -> int:
        """End what the program left running, and return how many processes that was."""
        if self._nothing_after(self._program_pid):
            self._program = None
        ended: set[int] = set()
        while self._program is not None:
            self.refresh()
            if not (left := self._kill(self._program - ended)):
                self._program = None
            ended |= left
        return len(ended)

    def resident_bytes(self) -> tuple[int, int]:
        """What all the members hold together, and what those of the program do."""
        sizes: dict[int, tuple[int, int]] = {}
        for pid, process in self._members.items():
            with contextlib.suppress(psutil.Error):
                memory = process.memory_info()
                sizes[pid] = memory.rss, memory.vms
        total = program = 0
        for pid, (resident, mapped) in sizes.items():
            # For a moment before exec, a new process shows its parent's memory as its own.
            if pid in self._sampled or mapped != sizes.get(self._parents[pid], (0, -1))[1]:
                total += resident
                program += resident if pid in (self._program or ()) else 0
        self._sampled = set(sizes)
        return total, program

    def cpu_seconds(self) -> float:
        seconds = 0.0
        for process in self._members.values():
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:2])
        return seconds

    def kill(self) -> None:
        self._seen = set(self._members)  # look at everything again, in case a number was reused
        self.refresh()
        system.kill_group(self._leader)
        ended: set[int] = set()
        while left := self._kill(self._members.keys() - ended):  # those that left the group
            ended |= left
            self.refresh()

    def _kill(self, pids: Iterable[int]) -> set[int]:
        killed = set()
        for pid in pids:
            with contextlib.suppress(psutil.Error, KeyError):
                if self._members[pid].status() != psutil.STATUS_ZOMBIE:
                    self._members[pid].kill()
                    killed.add(pid)
        return killed
