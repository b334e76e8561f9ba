"""Sent as text to the host's Python, where it fetches this version of the code and runs the agent.

It imports nothing of benchdesk, and gets as far as its complaint on any Python 3.
"""

import base64
import io
import json
import os
import shutil
import signal
import sys
import tempfile
import zipfile
from pathlib import Path

_PATIENCE_SECONDS = 300  # until the agent takes over, nothing else notices a silent link


def main(mark: str, code: str, environment: str, silence: float) -> None:
    if sys.hexversion < 0x030B0000:
        found = sys.version.split()[0]
        sys.exit("Python there is " + found + ". Name 3.11 or later as remote-python.")
    if sys.platform != "win32":
        signal.alarm(_PATIENCE_SECONDS)
    root = Path(os.environ.get("BENCHDESK_HOME") or Path.home() / ".benchdesk").absolute()
    root = root / "remote"
    root.mkdir(0o700, parents=True, exist_ok=True)
    package = root / "code" / code
    print(mark + json.dumps({"needs_code": not package.is_dir()}), flush=True)
    for line in sys.stdin.buffer:
        if line.strip():
            archive = json.loads(line[len(mark) :].decode())["code"]
            break
    else:
        return
    if archive:
        package.parent.mkdir(exist_ok=True)
        unpacked = Path(tempfile.mkdtemp(dir=package.parent))
        zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(unpacked)
        try:
            unpacked.rename(package)
        except OSError:  # another session got there first
            shutil.rmtree(unpacked)
    folder = root / "environments" / environment
    python = str(folder / "bin" / "python") if (folder / "ready").exists() else sys.executable
    launch = str(package / "process" / "launch.py")
    agent = ["benchdesk.engines.remote.agent", str(root), str(folder), str(silence)]
    if sys.platform != "win32":
        signal.alarm(0)
    os.execv(python, [python, "-P", launch, *agent])
