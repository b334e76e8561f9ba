"""A real run to damage, and all that the terminal and the window do with a run once it is open."""

import contextlib
import shutil
import sqlite3

import pytest

from benchdesk.errors import BenchdeskError
from benchdesk.export.formats import FORMATS, export
from benchdesk.results.comparison import compare
from benchdesk.run.disputes import Question
from tests.support import SEEDLING, run


@pytest.fixture(scope="module")
def sound_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    steps = [{"load": SEEDLING}, "classify", {"query": "SELECT * { ?s ?p ?o }", "expect": 3}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHDESK_HOME", str(folder))
        return run(folder, ["oxigraph", "rustdl"], steps, repetitions=2).path


def edited(source, folder, script, *values):
    path = shutil.copyfile(source, folder / "edited.benrun")
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute(script, values) if values else database.executescript(script)
    return path


def refusal(path):
    """The message, or nothing if the run can be shown and exported. It must stay as it is."""
    before = path.read_bytes()
    try:
        comparison = compare([path])
        for name in FORMATS:
            export(comparison, name, path.with_name("exported"))
        for action in comparison.study.run.actions:
            for infers in (False, True):
                question = Question(comparison.study.run, action.id, infers)
                for side in question.sides.values():
                    question.describe(side)
                    question.differences(side, side)
    except BenchdeskError as error:
        return str(error)
    finally:
        assert path.read_bytes() == before
    return ""
