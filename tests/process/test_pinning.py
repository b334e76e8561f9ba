import os

import pytest

from benchdesk.plan.pinning import PIN
from benchdesk.results.comparison import compare
from benchdesk.results.methods import methods
from benchdesk.results.run import open_run
from tests.sshd import THERE
from tests.stand_in import START, python
from tests.support import SEEDLING, command, of, run

FIRST, LAST = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))


@pytest.mark.parametrize("typed", ["0-2,5", " 5, 0 - 2 ", "0 1 2 5", "0–2,5,", ("0-2", "5", "1")])
def test_cores_as_people_type_them(typed):
    assert PIN.read({"pin": typed}) == [0, 1, 2, 5]


@pytest.mark.parametrize("typed", ["all", "3-1", "-1", "1-", "1.5", "0-99999999"])
def test_what_names_no_cores_is_refused(typed):
    with pytest.raises(ValueError, match="numbers of cores"):
        PIN.read({"pin": typed})


def test_an_engine_is_kept_to_its_own_cores_or_else_the_benchmarks(tmp_path, stand_in):
    where = (
        "answer = {n for t in os.listdir('/proc/self/task') for n in os.sched_getaffinity(int(t))}"
    )
    engines = [stand_in("a"), stand_in("b") | {"pin": FIRST}, stand_in("c") | {"pin": 9999}]
    result = run(tmp_path, engines, [START, python(where)], pin=LAST)
    assert [of(result, name)[1].answer for name in "ab"] == [str({LAST}), str({FIRST})]
    assert "There is no core 9999" in of(result, "c")[0].message


def test_a_program_is_pinned_from_the_terminal(tmp_path):
    out = tmp_path / "pinned.benrun"
    words = ("grep", "Cpus_allowed_list", "/proc/self/status")
    assert command("time", "--runs", 1, "--pin", LAST, "--out", out, "--", *words).returncode == 0
    assert open_run(out).logs(0, 0)[0].split()[1] == str(LAST)
    assert f"program was pinned to core {LAST}." in methods(compare([out]))
    refused = command("time", "--pin", "all", "--", "true")
    assert refused.returncode == 2 and "numbers of cores" in refused.stderr


def test_pinning_and_the_footprint_travel_over_ssh(tmp_path, lab):
    far = {"name": "far", "preset": "oxigraph", **THERE}
    steps = [{"load": SEEDLING}, {"program": "grep Cpus_allowed_list /proc/self/status"}]
    result = run(tmp_path, [far], steps, pin=LAST, warmup=1)
    assert {log.split()[1] for log in result.logs(0, 1)} == {str(LAST)}
    sizes = result.facts["footprints"]["far"]
    assert 0 < sizes["worker_bytes"] < sizes["idle_bytes"]
