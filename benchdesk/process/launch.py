"""Run as a script: `python -P launch.py MODULE ARGUMENT...` calls `MODULE.main()`.

It makes benchdesk importable in any interpreter without exposing the packages installed beside
it, so that an engine in an environment of its own meets only its own libraries.
"""

import importlib
import importlib.util
import sys
from pathlib import Path


def command(module: str, *arguments: str, python: str = "") -> list[str]:
    return [python or sys.executable, "-P", __file__, module, *arguments]


if __name__ == "__main__":
    spec = importlib.util.spec_from_file_location(
        "benchdesk", Path(__file__).parent.parent / "__init__.py"
    )
    assert spec is not None and spec.loader is not None
    sys.modules["benchdesk"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["benchdesk"])
    importlib.import_module(sys.argv.pop(1)).main()
