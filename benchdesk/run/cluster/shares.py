"""A job cut into shares, each of which one machine does whole, and who has which."""

import threading
from collections import deque
from dataclasses import dataclass, field

from benchdesk.process.child import POLL_SECONDS
from benchdesk.run.job import Job
from benchdesk.run.past import Past


@dataclass
class Share:
    name: str
    sequences: list[int] = field(default_factory=list)
    begun_on: str = ""  # the machine that did some of it before the run was cut short
    losses: int = 0


def shares(job: Job, past: Past | None) -> list[Share]:
    """Those that are still to do. All sequences that load the same files are in one."""
    found: dict[object, Share] = {}
    for number, sequence in enumerate(job.sequences):
        loads = frozenset(action.argument for action in sequence if action.task == "load")
        name = sequence[-1].input or f"step {sequence[0].step}"
        found.setdefault(loads or number, Share(name)).sequences.append(number)
    if not past:
        return list(found.values())
    left = []
    for share in found.values():
        own = [job.sequences[number] for number in share.sequences]
        done = sum(past.count(each[0].index, each[-1].index) for each in own)
        if done < sum(map(len, own)) * job.rounds * len(job.engines):
            share.begun_on = past.run.places.get(share.sequences[0], "") if done else ""
            left.append(share)
    return sorted(left, key=lambda share: not share.begun_on)


class Pile:
    def __init__(self, waiting: list[Share], stop: threading.Event) -> None:
        self._waiting, self._stop = deque(waiting), stop
        self.left = len(waiting)  # those that wait, and those that are being done
        self.present: set[str] = set()  # the names of the machines at work
        self._changed = threading.Condition()

    def take(self, machine: str) -> Share | None:
        """Waits while others are at work, since they may be lost. None once all is done."""
        with self._changed:
            while self.left and not self._stop.is_set():
                for place, share in enumerate(self._waiting):
                    if share.begun_on == machine or share.begun_on not in self.present:
                        del self._waiting[place]
                        return share
                self._changed.wait(POLL_SECONDS * 4)
        return None

    def put_back(self, share: Share) -> None:
        with self._changed:
            self._waiting.appendleft(share)
            self._changed.notify_all()

    def finish(self) -> None:
        with self._changed:
            self.left -= 1
            self._changed.notify_all()
