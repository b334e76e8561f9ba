import re

from benchdesk.results import footprint
from benchdesk.results.comparison import compare
from benchdesk.results.findings import findings
from benchdesk.results.methods import methods
from benchdesk.results.summary import Cell, cells
from benchdesk.units import format_bytes
from tests.engines.test_programs import needs_konclude
from tests.hold import holding
from tests.support import SEEDLING, run

MIB = 1 << 20


def test_the_worker_and_the_idle_jvm_are_told_apart_from_a_step(tmp_path):
    result = run(tmp_path, ["hermit"], [{"load": SEEDLING}])
    sizes = result.facts["footprints"]["hermit"]
    worker, idle = sizes["worker_bytes"], sizes["idle_bytes"]
    assert 5 * MIB < worker < 40 * MIB < idle < 1.5 * result.measurements[0].base_bytes
    comparison = compare([result.path])
    for text in (" ".join(findings(comparison).notes), methods(comparison)):
        assert "the kernel's high-water mark" in text and footprint.PROGRAM_METHOD not in text
        assert f"{format_bytes(idle)} (benchdesk's worker: {format_bytes(worker)})" in text


def test_a_program_below_the_floor_is_shown_so_and_adds_nothing_to_a_total(tmp_path):
    result = run(tmp_path, [], [{"program": ["true"]}, {"program": holding(60, 0)}])
    (column,) = cells(result).columns
    null, large, total = (Cell(column, row) for row in range(3))
    if result.measurements[0].peak_bytes is None:  # on a busy machine it may last to be sampled
        assert null.memory_text == f"< {format_bytes(result.measurements[0].base_bytes)}"
    assert total.memory == large.memory and total.memory[1] is None
    (note,) = findings(compare([result.path])).notes
    assert note.startswith(footprint.PROGRAM_METHOD)


@needs_konclude
def test_the_methods_say_whose_times_include_a_start_and_which_steps_had_which_limit(tmp_path):
    steps = [{"load": SEEDLING, "timeout": "1 h"}, "consistency", "classify"]

    def said(engines, steps, **settings):
        return methods(compare([run(tmp_path, engines, steps, **settings).path]))

    cold = said(["konclude", "rustdl"], steps, mode="cold")
    assert re.search(r"Each time of konclude \S+ includes starting a process", cold)
    assert "Starting the other engines, converting" in cold
    assert "each load step to 3600 s and each consistency or classify step to 60 s." in cold
    warm = said(["rustdl"], [{"load": SEEDLING}, "classify"])
    assert "includes starting" not in warm and "each step to 60 s. Starting engines," in warm
    assert "its end. Converting inputs" in said([], [{"program": ["true"]}])
