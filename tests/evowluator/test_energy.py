"""Energy, against stand-ins for RAPL's files, for powermetrics and for powertop."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchdesk.process import energy, energy_tools
from benchdesk.results import phases
from benchdesk.results.comparison import compare
from benchdesk.results.methods import methods
from benchdesk.results.plots.catalogue import chosen
from tests.engines.servers import http_stand_in
from tests.evowluator.made import RANGE, executable, figures, powercap
from tests.support import of, run, wait_until, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has none of the meters")
ASKED = '{"head": {}, "boolean": true}'
# Every domain takes 2 J, which sends it round its range.
SPENDING = f"""import pathlib, sys, time
for file in pathlib.Path(sys.argv[1]).glob('*/energy_uj'):
    file.write_text(str((int(file.read_text()) + 2_000_000) % {RANGE}))
time.sleep(0.03)"""
POWERMETRICS = """import signal, sys, time
assert sys.argv[1:] == "--samplers cpu_power -i 0 -b 1".split()
signal.pthread_sigmask(signal.SIG_BLOCK, [29])
print("Machine model: Mac14,2", flush=True)
while signal.sigwait([29]):
    print("*** Sampled system activity (Mon Nov 10 14:00:00 2025 +0100) (500.00ms elapsed) ***")
    print("CPU Power: 1 mW\\n{}\\nGPU Power: 2 mW", flush=True)
"""
POWERTOP = """import os, sys, time
options = dict(word.split("=", 1) for word in sys.argv[1:])
time.sleep({})
os.system(options["--workload"])
open(options["--csv"], "w").write(
    "The battery reports a discharge rate of:  9.10  W;\\n{}\\n"
    "The system baseline power is estimated at:  7.00  W;\\n"
)
"""


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv(energy.SYSFS_VARIABLE, str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("BENCHDESK_SCRATCH", str(tmp_path))
    monkeypatch.setattr(energy_tools, "notify", lambda message: None)


def measured(probe, wall):
    probe.begin()
    probe.end(wall)
    return probe.joules


def spending(root):
    return {"program": [sys.executable, "-S", "-c", SPENDING, root]}


def test_rapl_counts_each_joule_once_across_a_wrap_and_the_run_names_it(tmp_path):
    result = run(tmp_path, [], [spending(powercap(tmp_path))], repetitions=2)
    assert result.figure("energy_j").tolist() == [6, 6]  # two packages and their memory
    comparison = compare([result.path])
    assert "6.00 J" in phases.Table(comparison.study)[0]
    assert "energy was read from RAPL, for the processor packages" in methods(comparison)
    assert chosen(comparison, "energy")["energy"].series[0].x.tolist() == [6]


def test_nothing_is_read_when_it_is_off_or_the_server_is_anothers(tmp_path):
    step = spending(powercap(tmp_path))
    assert run(tmp_path, [], [step], energy="off").figure_names == []
    with http_stand_in(lambda request, body: (200, {}, ASKED)) as url:
        far = {"name": "far", "kind": "sparql", "url": url}
        result = run(tmp_path, [far, "oxigraph"], [step])
    assert [figures(result, of(result, name)[0]) for name in ("far", "oxigraph")] == [
        {},
        {"energy_j": 6},
    ]


def test_steps_that_are_too_brief_and_counters_that_stand_still_have_no_figure(tmp_path):
    counter = powercap(tmp_path, {"intel-rapl:0": "psys"}) / "intel-rapl:0" / "energy_uj"
    probe = energy.meter()()
    assert "whole platform" in energy.describe()
    assert measured(probe, 1) is None
    for wall, joules in ((0.001, None), (0.05, 1)):
        counter.write_text("0")
        probe.begin()
        counter.write_text("1000000")
        probe.end(wall)
        assert probe.joules == joules


def test_a_long_step_is_followed_round_the_range_or_else_has_no_figure(tmp_path):
    top = RANGE
    counter = powercap(tmp_path, {"intel-rapl:0": "package-0"}, top) / "intel-rapl:0" / "energy_uj"
    probe = energy.Rapl()

    @given(st.lists(st.integers(1, top - 1), min_size=1, max_size=5))
    def follows(spent):
        probe.begin()
        for each in spent:
            counter.write_text(str((int(counter.read_text()) + each) % top))
            probe._advance()
        probe.end(1)
        assert probe.joules == sum(spent) / 1e6

    follows()
    probe.begin()
    counter.write_text("77")
    probe._at -= 300  # as if native code had held the process for longer than one turn might take
    probe.end(2)
    assert probe.joules is None


def test_the_counters_are_watched_during_a_step(tmp_path):
    counter = (
        powercap(tmp_path, {"intel-rapl:0": "package-0"}, 10**8) / "intel-rapl:0" / "energy_uj"
    )
    probe = energy.Rapl()
    probe.begin()
    with counter.open("r+") as stream:
        stream.write("00000001")
    wait_until(lambda: probe._microjoules == 6)
    probe.end(0)


def test_a_machine_without_a_meter_that_we_may_read_has_none(tmp_path, monkeypatch):
    (powercap(tmp_path) / "intel-rapl:1" / "energy_uj").unlink()
    executable(tmp_path / "bin" / "powermetrics", "")
    monkeypatch.setattr(os, "geteuid", lambda: 501)
    assert energy.meter() is None
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert (energy.meter(), energy.meter(tools=False)) == (energy_tools.Powermetrics, None)


@pytest.mark.parametrize(
    "line",
    [
        "Combined Power (CPU + GPU + ANE): 8000 mW",
        "Intel energy model derived package power (CPUs+GT+SA): 8.00W",
    ],
)
def test_powermetrics_gives_a_figure_only_if_its_sample_is_the_step(tmp_path, line):
    executable(tmp_path / "bin" / "powermetrics", POWERMETRICS.format(line))
    probe = energy_tools.Powermetrics()
    try:
        assert [measured(probe, wall) for wall in (0.49, 0.2, 0.01, 0.5)] == [4, None, None, 4]
    finally:
        probe._process.kill()
        probe._process.wait()
    assert measured(probe, 0.5) is None


@pytest.mark.parametrize(
    ("line", "joules"), [("The energy consumed was :  1.25 k J;", 1250), ("", None)]
)
def test_of_powertop_only_the_batterys_figure_is_taken(tmp_path, line, joules):
    executable(tmp_path / "bin" / "powertop", POWERTOP.format(0, line))
    probe = energy_tools.Powertop()
    assert [measured(probe, wall) for wall in (120, 2)] == [joules, None]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="powertop needs root")
def test_the_start_of_a_meter_is_in_neither_the_time_nor_the_limit(tmp_path):
    executable(tmp_path / "bin" / "powertop", POWERTOP.format(1, ""))
    write(tmp_path, {"class/power_supply/BAT0/status": "Discharging\n"})
    result = run(tmp_path, [], [{"program": "true"}], energy="on", timeout="0.7 s")
    assert [(m.status, m.wall_s < 0.7) for m in result.measurements] == [("ok", True)]
    assert "no step had a reading from powertop" in phases.Table(compare([result.path]).study).key
