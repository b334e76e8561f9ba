import os
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

import benchdesk.gui  # noqa: F401 (sets PySide up, before pytest-qt imports that)
from benchdesk.engines.kinds import registry
from benchdesk.engines.model import Abilities, EngineKind

pytest_plugins = ["tests.engines.installed", "tests.sshd", "tests.cluster"]

os.environ["QT_QPA_PLATFORM"] = os.environ.get("BENCHDESK_TEST_PLATFORM", "offscreen")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
_CORPUS = (
    Path(os.environ["BENCHDESK_CORPUS"]).resolve() if os.environ.get("BENCHDESK_CORPUS") else None
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has settings of its own, and leaves no process behind."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BENCHDESK_HOME", str(folder))
    before = set(psutil.Process().children(recursive=True))
    yield folder
    started = set(psutil.Process().children(recursive=True)) - before
    _, alive = psutil.wait_procs(started, timeout=3)
    assert not [process.cmdline() for process in alive]


@pytest.fixture(scope="session")
def corpus():
    if _CORPUS is None:
        pytest.skip("BENCHDESK_CORPUS does not name the folder of public test data")
    return _CORPUS


@pytest.fixture
def stand_in(monkeypatch):
    abilities = Abilities(frozenset({"query", "update"}))
    kind = EngineKind("stand-in", "Stand-in", "", "tests.stand_in:StandIn", lambda _: abilities)
    monkeypatch.setitem(registry.KINDS, kind.name, kind)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    return lambda name, **values: {"name": name, "kind": kind.name, "family": name, **values}
