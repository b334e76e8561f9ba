import pytest

from benchdesk.engines import catalogue
from benchdesk.engines.profiles import is_for_el
from benchdesk.plan.model import EngineRef
from tests.stand_in import START, python
from tests.support import SEEDLING, of, run, statuses, write

WRAPPER = """#!/bin/sh
echo "Started $3 on $4"; sleep {sleep}; echo true > "$5"
echo "Operation time: {reported}"; echo "Completed $3 on $4"
"""


def test_the_steps_of_a_sequence_share_the_total_limit(tmp_path, stand_in):
    nap = python("import time; time.sleep(1)")
    steps = [START, nap, nap, python("pass"), "reset", START, nap]
    result = run(tmp_path, [stand_in("a")], steps, timeout="60 s", total_timeout="1.9 s")
    assert statuses(result, "a") == ["ok", "ok", "timeout", "timeout", "ok", "ok"]
    assert of(result, "a")[2].message == "Stopped at the total limit of 1.90 s."


def test_a_step_keeps_its_own_limit_within_the_total(tmp_path, stand_in):
    steps = [START, python("import time; time.sleep(30)", timeout="0.2 s")]
    result = run(tmp_path, [stand_in("a")], steps, total_timeout="60 s")
    assert of(result, "a")[1].message == "Stopped at the limit of 200 ms."


def test_a_wrapper_may_load_for_longer_than_it_may_reason(tmp_path):
    engines = []
    for name, reported in (("parses", 100), ("reasons", 400)):
        write(tmp_path, {name: WRAPPER.format(sleep=0.5, reported=reported)})
        engines.append({"name": name, "kind": "program", "protocol": "ore"})
        engines[-1] |= {"command": [tmp_path / name]}
        (tmp_path / name).chmod(0o755)
    steps = [{"load": SEEDLING}, "consistency"]
    result = run(tmp_path, engines, steps, timeout="0.2 s", total_timeout="60 s")
    assert statuses(result, "parses") == ["ok", "ok"]
    assert statuses(result, "reasons") == ["ok", "timeout"]


@pytest.mark.parametrize(("profiles", "el"), [("EL", True), ("DL\tEL", False)])
def test_a_reasoner_dat_names_the_profile(tmp_path, profiles, el):
    lines = "ReasonerName\tr", "StarterScript\tr.sh", "WorkingDirectory\t.", "InterfaceType\tOREv2"
    write(tmp_path, {"reasoner.dat": "\n".join([*lines, f"ProfileSupport\t{profiles}"])})
    ref = EngineRef("r", {"kind": "program", "reasoner-dat": "reasoner.dat"})
    assert is_for_el(catalogue.resolve(ref, {}, tmp_path)) == el


def test_of_the_presets_only_elk_is_for_el():
    assert [name for name, each in catalogue.presets().items() if is_for_el(each)] == ["elk"]
