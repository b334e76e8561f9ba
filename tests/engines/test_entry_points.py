"""A kind of engine that another package adds, as docs/versions.md shows it."""

import re
from pathlib import Path

from tests.support import SEEDLING, benchmark, command, write

MANUAL = Path(__file__).parents[2] / "docs" / "versions.md"


def test_the_manuals_kind_runs_and_faulty_ones_beside_it_are_only_reported(tmp_path, monkeypatch):
    examples = dict(re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", MANUAL.read_text()))
    entries = (
        "[benchdesk.engine_kinds]\n"
        "broken = no_such_module:KIND\n"
        "odd = os:getcwd\n"
        "mystore = mystore_kind:KIND\n"
    )
    package = {"METADATA": "Name: mystore\nVersion: 1\n", "entry_points.txt": entries}
    write(tmp_path / "site", examples)
    write(tmp_path / "site" / "mystore-1.dist-info", package)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    engines = [{"name": "mine", "kind": "mystore"}, "oxigraph"]
    done = command("run", benchmark(tmp_path, engines, [{"load": SEEDLING}]))
    assert done.returncode == 0, done.stderr
    assert "mine 1.0" in done.stdout
    assert "agree on every answer" in done.stdout
    assert "broken cannot be loaded" in done.stderr
    assert "os:getcwd is not an EngineKind" in done.stderr
