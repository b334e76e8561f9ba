"""A real Dask scheduler on loopback, and workers that each pass for a machine of their own."""

import os
import subprocess

import pytest

from tests.support import BENCHDESK


class Cluster:
    def __init__(self, folder):
        self.folder, self.file = folder, str(folder / "lab.bencluster")
        self.processes, self.workers = [], {}
        self.scheduler = self._start("start", self.file)
        assert "tls://127.0.0.1" in self.scheduler.stdout.readline()

    def _start(self, *words, **variables):
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [*BENCHDESK, "cluster", *words, "--attended"],
            stdin=pipe,
            stdout=pipe,
            text=True,
            env=os.environ | variables,
            cwd="/",
        )
        self.processes.append(process)
        return process

    def join(self, *names, **variables):
        """A name such as a/2 is a second worker on the machine a."""
        for name in names:
            machine = name.partition("/")[0]
            own = {"BENCHDESK_HOME": str(self.folder / machine), **variables}
            self.workers[name] = self._start("join", self.file, "--name", machine, **own)
        for name in names:
            assert "has joined" in self.workers[name].stdout.readline()

    def close(self):
        for process in self.processes:
            with process:
                process.kill()


@pytest.fixture
def cluster(tmp_path_factory, stand_in):
    made = Cluster(tmp_path_factory.mktemp("cluster"))
    yield made
    made.close()
