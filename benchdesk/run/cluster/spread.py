"""Keep every machine of a cluster at work on one share, and make up for those that are lost."""

import threading
import time
from collections import Counter
from contextlib import closing
from itertools import count

from benchdesk.engines.protocol import Outcome, Status
from benchdesk.errors import BenchdeskError
from benchdesk.process.child import StoppedError
from benchdesk.run.bench import Bench, UnfitError, Work, turns
from benchdesk.run.cluster.connection import Cluster, Worker
from benchdesk.run.cluster.link import LostError
from benchdesk.run.cluster.shares import Pile, Share, shares

ALONE_SECONDS = 60.0  # how long a run waits for a worker once it has lost them all
_LOOK_SECONDS = 2.0  # between two looks for new workers
_MOST_GOES = 3  # a link can be lost while its worker lives on
_UNEQUAL = (
    "The cluster's machines are unequal. Ratios on one input hold, but times on different inputs, "
    "and their sums, depend on the machines too."
)


class Spread:
    def __init__(self, work: Work, cluster: Cluster, launches: list[int]) -> None:
        self._work, self._recorder = work, work.recorder
        self._cluster, self._launches = cluster, launches
        self._pile = Pile(shares(work.job, work.past), work.stop)
        self._names: dict[str, str] = {}  # by machine
        self._threads: dict[str, threading.Thread] = {}
        self._goes: Counter[str] = Counter()  # by worker, since it last finished a share
        self._unfit: dict[str, str] = {}  # by machine, why
        self._failure: BaseException | None = None
        self._wake = threading.Event()

    def run(self) -> None:
        try:
            self._oversee()
        except BaseException:
            self._work.stop.set()
            raise
        finally:
            for thread in self._threads.values():
                thread.join()
            if self._failure:
                raise self._failure

    def _oversee(self) -> None:
        staffed = time.monotonic()
        while self._pile.left:
            if self._work.stop.is_set():
                raise StoppedError
            workers = self._cluster.workers()
            self._hire(workers)
            if self._pile.present:
                staffed = time.monotonic()
            elif self._pile.left:
                self._bear_absence(workers, time.monotonic() - staffed)
            self._wake.wait(_LOOK_SECONDS)
            self._wake.clear()

    def _bear_absence(self, workers: list[Worker], seconds: float) -> None:
        all_unfit = workers and all(each.machine in self._unfit for each in workers)
        if all_unfit or seconds > ALONE_SECONDS:
            opening = "No machine of the cluster is left to do this run. It can be resumed."
            raise BenchdeskError("\n".join([opening, *self._unfit.values()]))
        self._recorder.say("Waiting for a machine to join the cluster")

    def _hire(self, workers: list[Worker]) -> None:
        """One worker of each machine. Any other stands by."""
        new = []
        for worker in sorted(workers, key=lambda each: self._goes[each.address]):
            name = self._name(worker)
            busy = name in self._pile.present or worker.machine in self._unfit
            if not busy and self._goes[worker.address] < _MOST_GOES:
                self._goes[worker.address] += 1
                self._pile.present.add(name)
                new.append(worker)
        for worker in new:  # once all are present, so that each keeps the share that it had begun
            self._threads[worker.address] = threading.Thread(target=self._employ, args=[worker])
            self._threads[worker.address].start()

    def _name(self, worker: Worker) -> str:
        names = (f"{worker.name} ({n})" if n > 1 else worker.name for n in count(1))
        unused = (name for name in names if name not in self._names.values())
        return self._names.get(worker.machine) or self._names.setdefault(
            worker.machine, next(unused)
        )

    def _employ(self, worker: Worker) -> None:
        name = self._names[worker.machine]
        try:
            self._work_on(worker, name)
        except UnfitError as error:
            self._unfit[worker.machine] = text = f"{name} was left out. {error}"
            self._recorder.caution(text)
        except LostError as error:
            self._recorder.event("", str(error), 0)
        except StoppedError:
            pass
        except BaseException as error:
            self._failure = self._failure or error
            self._work.stop.set()
        finally:
            self._pile.present.discard(name)
            self._wake.set()

    def _work_on(self, worker: Worker, name: str) -> None:
        connect, stop = self._cluster.engage(worker, name), self._work.stop
        with closing(connect(stop)) as hold, closing(Bench(self._work, connect, name)) as bench:
            while not (reply := hold.call({"do": "claim"}))["claimed"]:
                if self._pile.present == {name}:
                    self._recorder.say(f"Waiting for another run on {name} to end")
                if stop.wait(_LOOK_SECONDS):
                    return
                if not self._pile.left:
                    self._recorder.caution(f"{name} did nothing: other measuring held its machine.")
                    return
            while share := self._pile.take(name):
                try:
                    hold.call(
                        {"do": "claim"}
                    )  # a machine that was lost while idle has no part in it
                except LostError:
                    self._pile.put_back(share)
                    raise
                self._describe(name, reply["machine"])
                self._do(share, bench, name)
                self._goes[worker.address] = 0

    def _describe(self, name: str, description: dict[str, object]) -> None:
        machines = self._recorder.enter("machines", name, description).values()
        if len({(each["processor"], each["cores"]) for each in machines}) > 1:
            self._recorder.caution(_UNEQUAL)

    def _do(self, share: Share, bench: Bench, name: str) -> None:
        past = self._work.past if share.begun_on == name else None
        if share.begun_on and not past:
            self._take_back(share)
        self._recorder.writer.place(share.sequences, name)
        try:
            bench.take(share.sequences, iter(self._launches), past)
        except (LostError, UnfitError) as error:
            self._take_back(share)
            share.losses += isinstance(error, LostError)
            if share.losses > 1:
                self._give_up(share)
            else:
                if isinstance(error, LostError):
                    self._recorder.caution(f"A worker on {name} was lost, and {share.name} redone.")
                self._pile.put_back(share)
            raise
        self._pile.finish()

    def _take_back(self, share: Share) -> None:
        """All engines must meet an input on the same machine, so a part of a share is no use."""
        self._recorder.take_back(share.sequences)
        share.begun_on = ""

    def _give_up(self, share: Share) -> None:
        """An input that brings down one worker after another must not be given a third."""
        job = self._work.job
        message = f"Two workers were lost on {share.name}, so it was not tried again."
        self._recorder.caution(message)
        for turn in turns(job, share.sequences, sum(self._launches), 0, 0):
            for action in job.sequences[turn.sequence]:
                self._recorder.record(turn, action, Outcome(Status.SKIPPED, message), 0)
        self._pile.finish()
